"""Members' odds on predictions. Points are never stored, so reopening needs no undoing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import time
from typing import Any

from sqlalchemy import bindparam, func, insert, select

from bot.domain.schedule import local_moment
from bot.domain.scores import Forecast, Outcome
from bot.domain.servers import Server
from bot.domain.statements import Kind, State, Statement, Verdict
from bot.store.database import Connection, in_parts
from bot.store.tables import forecasts, key_of, number_of, speakers, statements, within

_c = forecasts.c
_OLDEST_FIRST = select(_c.statement_key, _c.member_id, _c.percent, _c.at).order_by(_c.at, _c.id)
_ON_KEYS = _OLDEST_FIRST.where(_c.statement_key.in_(bindparam("keys", expanding=True)))


async def add(conn: Connection, server: Server, entries: Iterable[tuple[int, Forecast]]) -> None:
    rows = [
        {
            "statement_key": key_of(server, number),
            "member_id": forecast.member,
            "percent": forecast.percent,
            "at": forecast.at,
        }
        for number, forecast in entries
    ]
    if rows:
        await conn.execute(insert(forecasts), rows)


async def forecasters(conn: Connection, server: Server, number: int) -> int:
    members = select(func.count(_c.member_id.distinct()))
    return await conn.scalar(members.where(_c.statement_key == key_of(server, number))) or 0


async def made_by(conn: Connection, server: Server, number: int, member: int) -> int:
    theirs = (_c.statement_key == key_of(server, number), _c.member_id == member)
    return await conn.scalar(select(func.count()).where(*theirs)) or 0


def _by_number(rows: Iterable[Sequence[Any]]) -> dict[int, list[Forecast]]:
    found: dict[int, list[Forecast]] = defaultdict(list)
    for key, *forecast in rows:
        found[number_of(key)].append(Forecast(*forecast))
    return found


async def on(
    conn: Connection, server: Server, shown: Sequence[Statement]
) -> dict[int, list[Forecast]]:
    """The forecasts on these statements, oldest first, by number."""
    keys = [key_of(server, one.number) for one in shown if one.kind is Kind.PREDICTION]
    return _by_number(await conn.execute(_ON_KEYS, {"keys": keys}) if keys else [])


async def in_range(
    conn: Connection, server: Server, first: int, last: int
) -> dict[int, list[Forecast]]:
    span = forecasts.c.statement_key.between(key_of(server, first), key_of(server, last))
    return _by_number(await conn.execute(_OLDEST_FIRST.where(span)))


async def outcomes(conn: Connection, server: Server, number: int | None = None) -> list[Outcome]:
    """The listed predictions that were forecast and decided: all of them, or one."""
    c, subject = statements.c, forecasts.c.statement_key
    scope = within(subject, server) if number is None else subject == key_of(server, number)
    query = (
        select(c.key, c.verdict, c.listed_at, c.due, c.resolved_at, speakers.c.member_id)
        .select_from(statements.outerjoin(speakers))
        .where(
            c.key.in_(select(subject).where(scope)),
            c.state == State.LISTED,
            c.verdict.in_([Verdict.HELD_UP, Verdict.DID_NOT_HOLD]),
            c.listed_at.is_not(None),
            c.resolved_at.is_not(None),
        )
    )
    made: dict[int, list[Forecast]] = defaultdict(list)
    async for rows in in_parts(conn, _OLDEST_FIRST.where(scope)):
        for key, *forecast in rows:
            made[number_of(key)].append(Forecast(*forecast))
    return [
        Outcome(
            held_up=verdict is Verdict.HELD_UP,
            listed_at=listed_at,
            due_at=local_moment(due, time(0), server.zone) if due else resolved_at,
            resolved_at=resolved_at,
            speaker_member=speaker_member,
            forecasts=made[number_of(key)],
        )
        async for decided in in_parts(conn, query)
        for key, verdict, listed_at, due, resolved_at, speaker_member in decided
    ]
