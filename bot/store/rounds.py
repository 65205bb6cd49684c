"""Rounds of /guess, and the statements and speakers that they can be made of."""

import secrets

from sqlalchemy import exists, func, insert, select

from bot.domain import quotas
from bot.domain.servers import Server
from bot.domain.statements import State, Statement
from bot.store import statements as statement_store
from bot.store.database import Connection
from bot.store.speakers import Speaker
from bot.store.tables import key_of, number_of, rounds, speakers, statements

_c = statements.c
_ASKABLE = (_c.state == State.LISTED, _c.doubt.is_(None))


async def some_speakers(conn: Connection, server: Server, limit: int) -> list[Speaker]:
    s = speakers.c
    query = select(s.id, s.name, s.member_id).where(
        s.server_id == server.id, exists().where(_c.speaker_id == s.id, *_ASKABLE)
    )
    return [Speaker(*row) for row in await conn.execute(query.order_by(func.random()).limit(limit))]


async def least_asked(conn: Connection, speaker_id: int, limit: int) -> list[tuple[int, Statement]]:
    """Each with how many rounds it has been in."""
    asked = select(func.count()).where(rounds.c.statement_key == _c.key).scalar_subquery()
    query = select(_c.key, asked).where(_c.speaker_id == speaker_id, *_ASKABLE)
    rows = await conn.execute(query.order_by(asked, func.random()).limit(limit))
    counts = {row[0]: row[1] for row in rows}
    return list(
        zip(counts.values(), await statement_store.by_keys(conn, list(counts)), strict=False)
    )


async def add(conn: Connection, server: Server, number: int, speaker_ids: list[int]) -> int:
    """Its id is random, so that no old button and no imported guess is taken for this round's."""
    held = select(func.count()).where(rounds.c.server_id == server.id)
    quotas.ROUNDS.check((await conn.scalar(held) or 0) + 1)
    while await get(conn, server, round_id := secrets.randbelow(10**9) + 1):
        pass
    row = {"server_id": server.id, "id": round_id, "statement_key": key_of(server, number)}
    await conn.execute(insert(rounds), row | {"speaker_ids": speaker_ids})
    return round_id


async def get(conn: Connection, server: Server, round_id: int) -> tuple[int, list[int]] | None:
    """Its statement's number, and its speakers."""
    row = (
        await conn.execute(
            select(rounds).where(rounds.c.server_id == server.id, rounds.c.id == round_id)
        )
    ).first()
    return (number_of(row.statement_key), row.speaker_ids) if row else None
