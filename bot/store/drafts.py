"""A member's unfinished work, kept so that its buttons survive a restart."""

import secrets
from datetime import datetime, timedelta

from sqlalchemy import delete, func, insert, select, update

from bot.domain import quotas
from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE
from bot.domain.servers import Actor, Server
from bot.store.database import Connection
from bot.store.tables import drafts

LIFETIME = timedelta(days=7)
_LARGEST_CARD = 100_000


async def create(
    conn: Connection, actor: Actor, purpose: str, body: bytes, about_member: int | None = None
) -> str:
    theirs = func.count().filter(drafts.c.member_id == actor.member)
    size = func.coalesce(func.sum(func.length(drafts.c.body)), 0)
    here = select(theirs, size).where(drafts.c.server_id == actor.server.id)
    open_cards, stored = (await conn.execute(here)).one()
    quotas.DRAFTS.check(open_cards + 1)
    if len(body) > _LARGEST_CARD:  # Waiting files must not keep anyone from saving a quote.
        quotas.DRAFT_MEGABYTES.check((stored + len(body)) // MEGABYTE)
    token = secrets.token_hex(8)
    await conn.execute(
        insert(drafts).values(
            token=token,
            server_id=actor.server.id,
            member_id=actor.member,
            about_member=about_member,
            created_at=actor.now,
            purpose=purpose,
            body=body,
        )
    )
    return token


async def load(conn: Connection, actor: Actor, purpose: str, token: str) -> bytes:
    """Only the member who began a draft can open it, and only in that server."""
    body: bytes | None = await conn.scalar(
        select(drafts.c.body).where(
            drafts.c.token == token,
            drafts.c.server_id == actor.server.id,
            drafts.c.member_id == actor.member,
            drafts.c.purpose == purpose,
        )
    )
    if body is None:
        raise Refusal("This card is finished or has expired. Start again from the command.")
    return body


async def latest(conn: Connection, actor: Actor, purpose: str, limit: int) -> list[bytes]:
    c = drafts.c
    theirs = (c.server_id == actor.server.id, c.member_id == actor.member, c.purpose == purpose)
    return list(
        await conn.scalars(select(c.body).where(*theirs).order_by(c.created_at.desc()).limit(limit))
    )


async def save(conn: Connection, token: str, body: bytes) -> None:
    await conn.execute(update(drafts).where(drafts.c.token == token).values(body=body))


async def discard(conn: Connection, actor: Actor, token: str) -> None:
    mine = (drafts.c.server_id == actor.server.id, drafts.c.member_id == actor.member)
    await conn.execute(delete(drafts).where(drafts.c.token == token, *mine))


async def discard_naming(conn: Connection, server: Server, member: int) -> None:
    """Anyone's drafts that hold this member's id, or a packed file that might."""
    mine = drafts.c.server_id == server.id
    for token in await conn.scalars(select(drafts.c.token).where(mine)):
        one = drafts.c.token == token
        body = await conn.scalar(select(drafts.c.body).where(one)) or b""
        if str(member).encode() in body or b"\0" in body:
            await conn.execute(delete(drafts).where(one))


async def expire(conn: Connection, now: datetime) -> None:
    await conn.execute(delete(drafts).where(drafts.c.created_at < now - LIFETIME))
