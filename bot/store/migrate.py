"""Opening a database: create it, or bring it up to this version."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Enum, TypeDecorator, event, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.errors import Refusal
from bot.store.backup import copy_sqlite, is_damage
from bot.store.database import Database

log = logging.getLogger(__name__)

MIGRATIONS = str(files("bot.migrations"))
_ADVISORY_LOCK = 0x57495344
_WAL_TRIES = 50


def _is_declared(name: str | None, *_: object) -> bool:
    """The search index is built by hand, and would otherwise be proposed for dropping."""
    return not (name or "").startswith("statement_words")


def _plain_type(what: str, item: object, _context: object) -> str | bool:
    """A migration must not depend on today's classes."""
    if what == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    return f"sa.String({item.length})" if what == "type" and isinstance(item, Enum) else False


AUTOGENERATE: dict[str, Any] = {
    "include_name": _is_declared,
    "render_item": _plain_type,
    "render_as_batch": True,
}


@contextmanager
def keeping_sqlite_whole(conn: Connection) -> Iterator[None]:
    """Put back the triggers that rebuilding a table drops, and refuse to leave orphaned rows."""
    if conn.dialect.name != "sqlite":
        yield
        return

    def triggers() -> dict[str, str]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
        return {row.name: row.sql for row in conn.exec_driver_sql(query)}

    known = triggers()

    def remember(*_: object) -> None:
        known.update(triggers())

    # A trigger may be made and lost within one run of several migrations.
    event.listen(conn, "before_execute", remember)
    try:
        yield
    finally:
        event.remove(conn, "before_execute", remember)
    for name in known.keys() - triggers().keys():
        conn.exec_driver_sql(known[name])
    if orphan := conn.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise RuntimeError(f"a migration would leave rows of {orphan[0]} without their {orphan[2]}")


@asynccontextmanager
async def open_database(address: str) -> AsyncIterator[Database]:
    db = Database(address)
    try:
        await migrate(db)
        yield db
    finally:
        await db.close()


async def migrate(db: Database) -> None:
    config = _config()
    with explaining(db):
        if db.file:
            await asyncio.to_thread(_prepare_file, db.file)
        async with db.read() as conn:
            if not await conn.run_sync(_is_behind, config):
                return
        async with db.alter() as conn:
            if not db.file:  # Shards start together, and only one may migrate.
                await conn.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            await conn.run_sync(_upgrade, config, db.file)


async def standing(conn: AsyncConnection) -> tuple[str | None, bool]:
    """The database's revision, and whether a start would migrate it."""
    return await conn.run_sync(_revision), await conn.run_sync(_is_behind, _config())


@contextmanager
def explaining(db: Database) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception as error:  # Drivers raise their own types while connecting.
        lines = str(getattr(error, "orig", None) or error).splitlines()
        cause = lines[0].rstrip(".") if lines else type(error).__name__
        cure = "check DATABASE_URL" + (", or restore a backup" if is_damage(error) else "")
        raise Refusal(f"The database at {db} cannot be used ({cause}); {cure}.") from error


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    return config


def _prepare_file(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)  # SQLite gives its other files the same mode.
    with closing(sqlite3.connect(file)) as conn:
        for tries_left in reversed(range(_WAL_TRIES)):
            try:
                conn.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                # This pragma ignores the busy timeout when two processes start together.
                if not tries_left or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.1)


def _revision(conn: Connection) -> str | None:
    return MigrationContext.configure(conn).get_current_revision()


def _is_behind(conn: Connection, config: Config) -> bool:
    scripts = ScriptDirectory.from_config(config)
    current = _revision(conn)
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise Refusal(
            "The database was written by a newer version of Wisdom Ledger; upgrade the program, "
            "or restore a backup made by this version."
        )
    return current != scripts.get_current_head()


def _upgrade(conn: Connection, config: Config, file: Path | None) -> None:
    if not _is_behind(conn, config):
        return
    if file and (current := _revision(conn)):
        copy = file.with_name(f"{file.name}.revision-{current}.bak")
        copy_sqlite(file, copy)
        log.info("Backed up the database to %s before migrating", copy)
    config.attributes["connection"] = conn
    command.upgrade(config, "head")
