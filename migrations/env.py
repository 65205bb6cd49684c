"""Runs migrations for the bot, which hands over a connection, and for the `alembic` command."""

import asyncio

from alembic import context
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, create_engine

from bot.settings import Settings
from bot.store.database import Database
from bot.store.migrate import AUTOGENERATE, keeping_sqlite_whole
from bot.store.tables import metadata


def run(conn: Connection) -> None:
    context.configure(
        connection=conn, target_metadata=metadata, transactional_ddl=True, **AUTOGENERATE
    )
    with context.begin_transaction(), keeping_sqlite_whole(conn):
        context.run_migrations()


def compare_with_the_migrations() -> None:
    """Autogenerate looks at what the migrations build, never at anyone's data."""
    with create_engine("sqlite://").begin() as conn:
        scratch = MigrationContext.configure(conn)
        with Operations.context(scratch):
            for script in reversed(list(context.script.walk_revisions())):
                script.module.upgrade()
        scratch.stamp(context.script, "head")
        run(conn)


async def run_on_the_hosts_database() -> None:
    db = Database(Settings.load().database_url)
    try:
        async with db.alter() as conn:
            await conn.run_sync(run)
    finally:
        await db.close()


options = context.config.cmd_opts
if given := context.config.attributes.get("connection"):
    run(given)
elif options and options.cmd[0].__name__ in ("revision", "check"):
    compare_with_the_migrations()
else:
    asyncio.run(run_on_the_hosts_database())
