"""What should have gone out by now, and whether the database takes writes."""

from datetime import datetime, timedelta

from sqlalchemy import and_, delete, exists, func, insert, select, union_all

from bot.domain.posts import FeedName
from bot.domain.servers import Server
from bot.domain.statements import State, Status
from bot.store import posts as outbox
from bot.store.browse import status_condition
from bot.store.database import Connection
from bot.store.tables import announcements, feeds, posts, registrations, servers, statements

# Long enough for the posts of 20,000 servers that chose the same minute.
OVERDUE_AFTER = timedelta(minutes=10)
_NO_APPLICATION = -1


async def owed(conn: Connection, now: datetime, server: Server | None = None) -> int:
    """Posts waiting, and one for each feed whose post is due but is not even recorded."""
    c, a = statements.c, announcements.c
    unannounced = exists().where(
        c.server_id == feeds.c.server_id,
        c.state == State.LISTED,
        c.in_ledger,
        status_condition(Status.DUE, now.date()),
        ~exists().where(a.statement_key == c.key, a.due == c.due),
    )
    unrecorded = (
        select(func.count())
        .select_from(feeds.join(servers))
        .where(feeds.c.next_at <= now, (feeds.c.name == FeedName.DAILY) | unannounced)
        .where(servers.c.id == server.id if server else servers.c.removed_at.is_(None))
    )
    return await outbox.owed_count(conn, server) + (await conn.scalar(unrecorded) or 0)


async def overdue(
    conn: Connection, now: datetime, server: Server | None = None
) -> dict[int, datetime]:
    """By guild, since when work has waited on the host.

    A post that waits on its server or on Discord is tried on time, and so is never here.
    """
    p, limit = posts.c, now - OVERDUE_AFTER
    failing = and_(p.attempt_at > limit, p.details["host_fault"].as_boolean(), p.owed_at <= limit)
    late = union_all(
        select(feeds.c.server_id, feeds.c.next_at.label("since")).where(feeds.c.next_at <= limit),
        select(p.server_id, p.attempt_at).where(p.attempt_at <= limit),
        select(p.server_id, p.owed_at).where(failing, p.message_id.is_(None)),
    ).subquery()
    query = (
        select(servers.c.guild_id, func.min(late.c.since))
        .join(late, late.c.server_id == servers.c.id)
        .where(servers.c.id == server.id if server else servers.c.removed_at.is_(None))
        .group_by(servers.c.guild_id)
    )
    return {row[0]: row[1] for row in await conn.execute(query)}


async def try_writing(conn: Connection) -> None:
    """Leaves nothing behind, but gives the commit something to put on disk."""
    await conn.execute(insert(registrations).values(application_id=_NO_APPLICATION, digest=""))
    await conn.execute(
        delete(registrations).where(registrations.c.application_id == _NO_APPLICATION)
    )
