"""Deleting data for good: a member's, a server's, and what has simply grown old."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from bot.actions.guards import HOUR
from bot.actions.saving import settle_calls
from bot.domain.errors import Erased
from bot.domain.forgetting import name_digest
from bot.domain.servers import Actor, Server
from bot.domain.text import digest
from bot.store import clearing, drafts, posts, privacy, search, servers
from bot.store.database import Database
from bot.store.stretches import Busy, Stretch, long_write

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL = timedelta(days=30)


async def opt_out(db: Database, actor: Actor, member: int, names: Iterable[str]) -> None:
    async with db.write(actor.server) as conn:
        await privacy.opt_out(conn, actor.server, [member])
        await privacy.remember_names(conn, actor.server, member, map(name_digest, names))


async def opt_in(db: Database, actor: Actor, member: int) -> None:
    async with db.write(actor.server) as conn:
        await privacy.opt_in(conn, actor.server, member)


async def forget_member(db: Database, server: Server, member: int, now: datetime) -> int:
    """Returns how many statements were deleted."""
    async with long_write(db, server) as stretch:
        deleted = await forget_within(stretch, server, member, now)
    await search.scrub(db)
    return deleted


async def forget_within(stretch: Stretch, server: Server, member: int, now: datetime) -> int:
    conn = stretch.conn
    stretch.if_cut_short(job="forget", member=member)
    await privacy.redraw_posts(conn, server, member, now)
    names = (await privacy.opted_out_names(conn, server)).get(member, ())
    await privacy.remember_names(conn, server, member, names)
    recent = await privacy.submitted_since(conn, server, member, now - HOUR)
    await privacy.record_forgotten(conn, server, digest(member), now, len(recent))
    deleted = await clearing.words_of(stretch, server, member)
    deleted += await privacy.forget(conn, server, member)
    await settle_calls(conn, server, now)
    return deleted


async def erase_within(stretch: Stretch, server: Server) -> None:
    stretch.if_cut_short(job="erase")
    await clearing.everything_large(stretch, server)
    await servers.erase(stretch.conn, server)


async def erase_server(db: Database, server: Server) -> None:
    async with long_write(db, server) as stretch:
        await erase_within(stretch, server)
    log.warning("Deleted the data of server %s, as its admin asked", server.guild_id)
    await search.scrub(db)


async def tidy(
    db: Database, now: datetime, is_ours: Callable[[int], bool], application_id: int | None = None
) -> None:
    """Erase our servers that removed the bot long enough ago, and old drafts and posts."""
    async with db.read() as conn:
        left = [
            one
            for one in await servers.every(conn)
            if _is_lapsed(one, now, application_id) and is_ours(one.guild_id)
        ]
    for server in left:
        with suppress(Busy, Erased):
            async with long_write(db, server) as stretch:
                if not _is_lapsed(await servers.reload(stretch.conn, server), now, application_id):
                    continue
                await erase_within(stretch, server)
            log.warning(
                "Deleted the data of server %s, which removed the bot at %s",
                server.guild_id,
                server.removed_at,
            )
    async with db.write() as conn:
        await drafts.expire(conn, now)
        await posts.prune(conn, now)
    if left:
        await search.scrub(db)


def _is_lapsed(server: Server, now: datetime, application_id: int | None) -> bool:
    if application_id is not None and server.application_id != application_id:
        return False
    return server.removed_at is not None and now - server.removed_at >= KEPT_AFTER_REMOVAL
