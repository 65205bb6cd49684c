"""What is kept up to date on any interaction, and what a card's buttons will need later."""

from datetime import datetime

from bot.actions import guards, resuming, starter
from bot.domain.errors import Refusal
from bot.domain.filters import Filter
from bot.domain.servers import Actor, Server
from bot.store import browse, drafts, member_names, servers
from bot.store.database import Database


async def arrive(db: Database, guild_id: int, member: int, name: str, now: datetime) -> Server:
    return (await enter(db, guild_id, member, name, now))[0]


async def enter(
    db: Database,
    guild_id: int,
    member: int,
    name: str,
    now: datetime,
    application_id: int | None = None,
) -> tuple[Server, str | None]:
    """Also returns the name if it is not on file: looking around stores nothing of a member's."""
    async with db.read() as conn:
        server, as_speaker, on_file = await servers.find_with_names(conn, guild_id, member)
    if server and application_id and server.is_foreign_to(application_id):
        raise Refusal(
            "This server's quotes belong to another bot that shares my database. Use that one, "
            "or ask whoever hosts me to run wisdom-ledger adopt."
        )
    if server and server.busy_until:
        await resuming.until_free(db, server, now)
        return await enter(db, guild_id, member, name, now, application_id)
    if not server or server.starter is None:
        server = await starter.welcome(db, guild_id, now)
    if application_id and server.is_unclaimed:
        async with db.write(server) as conn:
            await servers.claim(conn, [guild_id], application_id)
            server = await servers.reload(conn, server)
    if server.removed_at or {as_speaker, on_file} - {None, name}:
        async with db.write(server) as conn:
            await servers.mark_removed(conn, [guild_id], None)
            await guards.follow_member(conn, server, member, name)
            await member_names.rename(conn, server, member, name)
    return server, None if on_file else name


async def remember_filter(db: Database, server: Server, wanted: Filter) -> None:
    code = wanted.encode()
    async with db.read() as conn:
        if await browse.saved_filter(conn, server, browse.filter_digest(code)):
            return
    async with db.write(server) as conn:
        await browse.save_filter(conn, server, code)


async def hold(db: Database, actor: Actor, purpose: str, heading: str, data: bytes) -> str:
    """Keep a line of text and a file until the member confirms. Returns the token for `held`."""
    async with db.write(actor.server) as conn:
        return await drafts.create(conn, actor, purpose, heading.encode() + b"\n" + data)


async def held(db: Database, actor: Actor, purpose: str, token: str) -> tuple[str, bytes]:
    async with db.read() as conn:
        heading, _, data = (await drafts.load(conn, actor, purpose, token)).partition(b"\n")
    return heading.decode(), data
