"""Whole-installation copies: a SQLite backup, and the move to PostgreSQL."""

import os
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Table, func, insert, select, text, update

from bot.domain.errors import Refusal
from bot.store.database import Connection, Database
from bot.store.tables import metadata, registrations, servers, speakers

_ROWS_AT_ONCE = 2000


def copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even while the source is being written. It appears only once verified."""
    partial = None
    try:
        _check_replaceable(target)
        handle, name = tempfile.mkstemp(".partial", f"{target.name}.", target.parent)
        os.close(handle)
        partial = Path(name)
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(partial)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode=DELETE")
        _verify(partial, source, target)
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        if is_damage(error):
            raise _damaged(source, target) from error
        cause = getattr(error, "strerror", None) or error
        raise Refusal(
            f"Could not back up {source} to {target} ({cause}); check both paths and the free "
            "space."
        ) from error
    finally:
        if partial:
            partial.unlink(missing_ok=True)


def is_damage(error: BaseException) -> bool:
    cause = getattr(error, "orig", None) or error
    name = getattr(cause, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _check_replaceable(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise Refusal(f"{target} is not a plain file; give a file's name for the copy.")
    # SQLite would replay that log over the new copy.
    if (log := Path(f"{target}-wal")).exists() and log.stat().st_size:
        raise Refusal(f"{target} is in use, as {log.name} shows; give another file for the copy.")


def _verify(copy: Path, source: Path, target: Path) -> None:
    with closing(sqlite3.connect(copy)) as conn:
        if conn.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise _damaged(source, target)
    held = _servers_in(copy)
    if held is None:
        raise Refusal(
            f"{source} is empty or not Wisdom Ledger's, so {target} was left as it was; check "
            "DATABASE_URL."
        )
    if not held and _servers_in(target):
        raise Refusal(
            f"{source} holds no servers, so {target}, which does, was left as it was; check "
            "DATABASE_URL, or move that file away."
        )


def _servers_in(file: Path) -> int | None:
    """None for anything but one of our databases."""
    address = f"{file.absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as conn:
        return int(conn.execute("SELECT count(*) FROM servers, alembic_version").fetchone()[0])
    return None


def _damaged(source: Path, target: Path) -> Refusal:
    return Refusal(
        f"The database at {source} is damaged, so {target} was left as it was; stop the bot and "
        "restore a backup."
    )


async def move_to_postgres(
    source: Database, target: Database, report: Callable[[str, int], None]
) -> None:
    """Copy every row in one transaction. The source is left as it was."""
    if not source.file or target.file:
        raise Refusal(
            "The move goes from the SQLite file in DATABASE_URL to a postgresql:// address."
        )
    async with source.snapshot() as old, target.write() as new:
        if await new.scalar(select(func.count()).select_from(servers)):
            raise Refusal(
                f"The database at {target} already holds servers; move into an empty one."
            )
        await new.execute(registrations.delete())
        for table in metadata.sorted_tables:
            report(table.name, await _copy_table(old, new, table))
        merged = select(speakers.c.id, speakers.c.merged_into)
        for speaker, into in await old.execute(merged.where(speakers.c.merged_into.is_not(None))):
            await new.execute(
                update(speakers).where(speakers.c.id == speaker).values(merged_into=into)
            )
        await new.exec_driver_sql("ANALYZE")


async def _copy_table(old: Connection, new: Connection, table: Table) -> int:
    # A speaker can be merged into a later one, so that reference is filled in afterwards.
    columns = [column for column in table.c if column is not speakers.c.merged_into]
    copied = 0
    async with old.stream(select(*columns)) as result:
        async for rows in result.mappings().partitions(_ROWS_AT_ONCE):
            await new.execute(insert(table), [dict(row) for row in rows])
            copied += len(rows)
    if "id" in table.c:
        # Ids of deleted rows may sit in posted buttons, so the counter carries over too.
        issued = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        last = await old.scalar(issued, {"name": table.name})
        if last := last or await old.scalar(select(func.max(table.c.id))):
            await new.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last))
            )
    return copied
