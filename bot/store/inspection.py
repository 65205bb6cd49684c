"""Looking at a database without creating, migrating or changing it."""

import asyncio
import os
from pathlib import Path

from bot.domain.errors import Refusal
from bot.domain.servers import Server
from bot.store import migrate, servers
from bot.store.database import Database


async def examine(db: Database) -> str:
    """What is there, or a `Refusal` with the reason why the bot could not use it."""
    with migrate.explaining(db):
        if db.file and not await asyncio.to_thread(_is_there, db.file):
            return f"{db} will be created at the first start."
        async with db.read() as conn:
            if db.file and (await conn.exec_driver_sql("PRAGMA quick_check(1)")).scalar() != "ok":
                raise Refusal(f"The database at {db} is damaged; restore a backup.")
            revision, is_behind = await migrate.standing(conn)
        if not revision:
            return f"{db} is empty, and will be set up at the first start."
        async with db.write() as conn:
            await conn.exec_driver_sql("DELETE FROM alembic_version WHERE 1 = 0")
    state = "will be upgraded at the next start" if is_behind else "is up to date"
    return f"{db} accepts writes and {state}."


async def servers_if_current(db: Database) -> list[Server]:
    if db.file and not await asyncio.to_thread(db.file.exists):
        return []
    with migrate.explaining(db):
        async with db.read() as conn:
            _, is_behind = await migrate.standing(conn)
            return [] if is_behind else await servers.every(conn)


def _is_there(file: Path) -> bool:
    folder = next(one for one in file.absolute().parents if one.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise Refusal(f"{folder} is not a folder that this user can write in; check DATABASE_URL.")
    return file.exists()
