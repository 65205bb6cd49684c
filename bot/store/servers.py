"""Servers: finding them, their settings, and their departure."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import and_, bindparam, delete, func, insert, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import IntegrityError

from bot.domain.servers import Server
from bot.store.database import Connection, Database
from bot.store.tables import (
    member_names,
    number_of,
    registrations,
    servers,
    speakers,
    statements,
    within,
)

_WITH_MEMBER = (
    select(servers, speakers.c.name, member_names.c.name)
    .outerjoin(
        speakers,
        and_(speakers.c.server_id == servers.c.id, speakers.c.member_id == bindparam("member")),
    )
    .outerjoin(
        member_names,
        and_(
            member_names.c.server_id == servers.c.id,
            member_names.c.member_id == bindparam("member"),
        ),
    )
    .where(servers.c.guild_id == bindparam("guild"))
)
_BY_GUILD = select(servers).where(servers.c.guild_id == bindparam("guild"))


async def find(conn: Connection, guild_id: int) -> Server | None:
    row = (await conn.execute(_BY_GUILD, {"guild": guild_id})).first()
    return Server(*row) if row else None


async def find_with_member(
    conn: Connection, guild_id: int, member: int
) -> tuple[Server | None, str | None]:
    """The server, and the name it has on file for the member if they are a speaker."""
    return (await find_with_names(conn, guild_id, member))[:2]


async def find_with_names(
    conn: Connection, guild_id: int, member: int
) -> tuple[Server | None, str | None, str | None]:
    """The server, and the member's names on file: as a speaker, and as anything else."""
    row = (await conn.execute(_WITH_MEMBER, {"guild": guild_id, "member": member})).first()
    if not row:
        return None, None, None
    *columns, as_speaker, otherwise = row
    return Server(*columns), as_speaker, otherwise


async def find_or_create(db: Database, guild_id: int) -> Server:
    try:
        async with db.write() as conn:
            if server := await find(conn, guild_id):
                return server
            created = await conn.execute(
                insert(servers).values(guild_id=guild_id).returning(servers)
            )
            return Server(**created.mappings().one())
    except IntegrityError:  # Another process created it first.
        async with db.read() as conn:
            return Server(*(await conn.execute(_BY_GUILD, {"guild": guild_id})).one())


async def reload(conn: Connection, server: Server) -> Server:
    return await find(conn, server.guild_id) or server


async def change(conn: Connection, server: Server, **values: Any) -> Server:
    query = update(servers).where(servers.c.id == server.id).values(values).returning(servers)
    return Server(**(await conn.execute(query)).mappings().one())


async def rewind(conn: Connection, server: Server, number: int) -> None:
    """Go on from this number again, or from after the last one that is in use."""
    last = await conn.scalar(
        select(func.max(statements.c.key)).where(within(statements.c.key, server))
    )
    await change(conn, server, next_number=max(number, number_of(last or 0) + 1))


async def busy(conn: Connection) -> list[Server]:
    marked = select(servers).where(servers.c.busy_until.is_not(None))
    return [Server(*row) for row in await conn.execute(marked)]


async def every(conn: Connection) -> list[Server]:
    return [Server(*row) for row in await conn.execute(select(servers))]


async def mark_removed(
    conn: Connection,
    guild_ids: Collection[int],
    at: datetime | None,
    application_id: int | None = None,
) -> list[int]:
    """Record that the bot left these servers or, with None, that it is back.

    Given an application, only its own are touched. Returns those that changed.
    """
    differs = servers.c.removed_at.is_(None) if at else servers.c.removed_at.is_not(None)
    query = update(servers).where(differs).values(removed_at=at).returning(servers.c.guild_id)
    if application_id is not None:
        query = query.where(servers.c.application_id == application_id)
    changed: list[int] = []
    for some in _in_slices(guild_ids):
        changed += await conn.scalars(query.where(servers.c.guild_id.in_(some)))
    return changed


async def claim(conn: Connection, guild_ids: Collection[int], application_id: int) -> None:
    """The application's bot is in these servers, and gets those that have no other."""
    unclaimed = or_(servers.c.application_id.is_(None), servers.c.removed_at.is_not(None))
    query = update(servers).where(unclaimed).values(application_id=application_id, removed_at=None)
    for some in _in_slices(guild_ids):
        await conn.execute(query.where(servers.c.guild_id.in_(some)))


def _in_slices(guild_ids: Collection[int], size: int = 1000) -> list[list[int]]:
    ordered = sorted(guild_ids)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


async def erase(conn: Connection, server: Server) -> None:
    # Statements go first, as they refer to speakers, sources and batches.
    await conn.execute(delete(statements).where(statements.c.server_id == server.id))
    await conn.execute(delete(servers).where(servers.c.id == server.id))


async def registered_digest(conn: Connection, application_id: int) -> str | None:
    mine = registrations.c.application_id == application_id
    digest: str | None = await conn.scalar(select(registrations.c.digest).where(mine))
    return digest


async def record_registration(conn: Connection, application_id: int, digest: str) -> None:
    # Shards start together, and no server's lock orders this write.
    upsert = sqlite.insert if conn.dialect.name == "sqlite" else postgresql.insert
    await conn.execute(
        upsert(registrations)
        .values(application_id=application_id, digest=digest)
        .on_conflict_do_update(index_elements=["application_id"], set_={"digest": digest})
    )


async def book_login(
    conn: Connection, application_id: int, now: datetime, gap: timedelta, longest: timedelta
) -> datetime:
    """The next free turn at the gateway. One further off than `longest` is a wrong clock's."""
    mine = registrations.c.application_id == application_id
    free = await conn.scalar(select(registrations.c.next_login_at).where(mine).with_for_update())
    turn: datetime = free if free and now < free <= now + longest else now
    await conn.execute(update(registrations).where(mine).values(next_login_at=turn + gap))
    return turn
