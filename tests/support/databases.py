"""A fresh, migrated database for each test: SQLite, and PostgreSQL if TEST_POSTGRES_URL is set."""

import os
import secrets
import shutil
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager

import pytest
from sqlalchemy import Engine, event, make_url, select

from bot.store.migrate import open_database
from bot.store.tables import metadata

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
BACKENDS = ["sqlite", "postgres"] if POSTGRES else ["sqlite"]
_if_postgres = pytest.mark.skipif(not POSTGRES, reason="TEST_POSTGRES_URL is not set")
sqlite_only = pytest.mark.parametrize("backend", ["sqlite"])
postgres_only = pytest.mark.parametrize("backend", [pytest.param("postgres", marks=_if_postgres)])


class _ByDialectName(dict):
    """SQLAlchemy keeps compiled SQL for each engine, and every test has engines of its own."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


COMPILED = _ByDialectName()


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
async def templates(folder):
    """One for each backend: migrated once, then copied for each test."""
    async with AsyncExitStack() as stack:
        urls = {"sqlite": f"sqlite:///{folder / 'template.db'}"}
        if POSTGRES:
            urls["postgres"] = await stack.enter_async_context(empty_postgres())
        for url in urls.values():
            async with open_database(url):
                pass
        yield {backend: make_url(url).database for backend, url in urls.items()}


@asynccontextmanager
async def copy_of(original, backend, folder):
    if backend == "postgres":
        async with empty_postgres(original) as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copy(original, folder / 'ledger.db')}"


async def dump(db):
    if db.file:  # The same, many times faster.
        with closing(sqlite3.connect(db.file)) as raw:
            return repr(
                [raw.execute(f"SELECT * FROM {name}").fetchall() for name in metadata.tables]
            )
    async with db.read() as conn:
        rows = [(await conn.execute(select(table))).all() for table in metadata.sorted_tables]
    return repr([[tuple(row) for row in table] for table in rows])


@contextmanager
def recorded():
    queries = []

    def record(conn, cursor, sql, parameters, context, many):
        queries.append((sql, parameters))

    event.listen(Engine, "before_cursor_execute", record)
    try:
        yield queries
    finally:
        event.remove(Engine, "before_cursor_execute", record)
