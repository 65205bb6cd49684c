"""Waiting for a server's large change to end, and ending one that was cut short."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from bot.actions import erasing, naming, undoing
from bot.domain.errors import Erased
from bot.domain.servers import Actor, Rank, Server
from bot.store import batches, servers, stretches
from bot.store.database import Database
from bot.store.speakers import Speaker
from bot.store.stretches import Busy, Stretch, long_write

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
# Well within the fifteen minutes in which a command can be answered.
_LONGEST_WAIT_SECONDS = 600


async def until_free(db: Database, server: Server, now: datetime) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        async with db.read() as conn:
            current = await servers.find(conn, server.guild_id)
        if not (current and current.busy_until):
            return
        if not await resume(db, current, now):
            await asyncio.sleep(_POLL_SECONDS)
    raise Busy


async def resume_all(db: Database, now: datetime) -> None:
    async with db.read() as conn:
        marked = await servers.busy(conn)
    for server in marked:
        await resume(db, server, now)


async def resume(db: Database, server: Server, now: datetime) -> bool:
    """An import is taken back, and other work finished. False if there is none to take over."""
    if not server.busy_until or server.busy_until >= time.time():
        return False
    with suppress(Busy, Erased):
        async with long_write(db, server, resuming=True) as stretch:
            note = await stretches.note_of(stretch.conn, server)
            log.warning("Resuming an unfinished %s in server %s", note.get("job"), server.guild_id)
            await _follow(stretch, Actor(server, note.get("by"), Rank.ADMIN, now), note)
        return True
    return False


async def _follow(stretch: Stretch, actor: Actor, note: dict[str, Any]) -> None:
    conn = stretch.conn
    match note.get("job"):
        case "import" | "undo":
            await undoing.remove(stretch, actor, await batches.get(conn, note["batch_id"]))
            if number := note.get("next_number"):  # Nobody saw the numbers, so they are free.
                await servers.rewind(conn, actor.server, number)
        case "move":
            old = Speaker(*note["old"])
            await naming.move(stretch, actor, old, note["new_id"], note["action"], note["keys"])
        case "forget":
            await erasing.forget_within(stretch, actor.server, note["member"], actor.now)
        case "erase":
            await erasing.erase_within(stretch, actor.server)
