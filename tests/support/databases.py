"""A fresh, migrated database for each test: SQLite, or PostgreSQL if TEST_POSTGRES_URL is set."""

import os
import secrets
import shutil
from contextlib import asynccontextmanager

from sqlalchemy import make_url

from bot.store.migrate import open_database

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


async def postgres_admin(sql, *arguments):
    import asyncpg

    conn = await asyncpg.connect(POSTGRES)
    try:
        return await conn.fetch(sql, *arguments)
    finally:
        await conn.close()


@asynccontextmanager
async def empty_postgres(template="template0"):
    name = f"ledger_test_{secrets.token_hex(6)}"
    await postgres_admin(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        await postgres_admin(f"DROP DATABASE {name} WITH (FORCE)")


@asynccontextmanager
async def template(folder):
    """Migrated once, then copied for each test."""
    if POSTGRES:
        async with empty_postgres() as url:
            async with open_database(url):
                pass
            yield make_url(url).database
    else:
        async with open_database(f"sqlite:///{folder / 'template.db'}"):
            pass
        yield folder / "template.db"


@asynccontextmanager
async def copy_of(original, folder):
    if POSTGRES:
        async with empty_postgres(original) as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copy(original, folder / 'ledger.db')}"
