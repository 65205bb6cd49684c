"""Counting the transactions that may change what a site shows, so that no action has to."""

from typing import Any

from sqlalchemy import bindparam, event, update
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.domain.servers import Server
from bot.store import tables as t

_WATCHED = {t.servers, t.statements, t.speakers, t.sources, t.consents, t.podcasts, t.episodes}
_CHANGED = "changed"
_ADVANCE = (
    update(t.sites)
    .where(t.sites.c.server_id == bindparam("server"))
    .values(revision=t.sites.c.revision + 1)
)


def watch(engine: AsyncEngine) -> None:
    def note(conn: Any, statement: Any, *_rest: object) -> None:
        if getattr(statement, "table", None) in _WATCHED:
            conn.info[_CHANGED] = True

    event.listen(engine.sync_engine, "before_execute", note)


async def advance_if_changed(conn: AsyncConnection, server: Server) -> None:
    if conn.info.pop(_CHANGED, False):
        await conn.execute(_ADVANCE, {"server": server.id})
