"""Members' votes, reminders and guesses."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import delete, func, insert, select

from bot.domain.reactions import Gesture, Reaction, Tally
from bot.domain.servers import Server
from bot.store.database import Connection
from bot.store.tables import key_of, number_of, reactions, within

_c = reactions.c
_COUNTS = (func.count().filter(_c.yes), func.count().filter(~_c.yes))


async def add(conn: Connection, server: Server, entries: Iterable[tuple[int, Reaction]]) -> None:
    rows = [
        {"statement_key": key_of(server, number), "member_id": one.member}
        | {"kind": one.kind, "round": one.round, "yes": one.yes, "at": one.at}
        for number, one in entries
    ]
    if rows:
        await conn.execute(insert(reactions), rows)


def _same(server: Server, number: int, one: Reaction) -> tuple[Any, ...]:
    return (
        _c.statement_key == key_of(server, number),
        _c.kind == one.kind,
        _c.member_id == one.member,
        _c.round == one.round,
    )


async def earlier(conn: Connection, server: Server, number: int, one: Reaction) -> bool | None:
    """The `yes` of the same member's reaction of that kind, if there is one."""
    yes: bool | None = await conn.scalar(select(_c.yes).where(*_same(server, number, one)))
    return yes


async def remove(conn: Connection, server: Server, number: int, one: Reaction) -> None:
    await conn.execute(delete(reactions).where(*_same(server, number, one)))


async def drop_votes(conn: Connection, server: Server, number: int) -> None:
    await conn.execute(
        delete(reactions).where(_c.statement_key == key_of(server, number), _c.kind == Gesture.VOTE)
    )


async def votes(conn: Connection, server: Server, numbers: Iterable[int]) -> dict[int, Tally]:
    theirs = _c.statement_key.in_([key_of(server, number) for number in numbers])
    query = select(_c.statement_key, *_COUNTS).where(theirs, _c.kind == Gesture.VOTE)
    rows = await conn.execute(query.group_by(_c.statement_key))
    return defaultdict(Tally, {number_of(key): Tally(yes, no) for key, yes, no in rows})


async def score(conn: Connection, server: Server, member: int) -> Tally:
    theirs = (_c.member_id == member, within(_c.statement_key, server), _c.kind == Gesture.GUESS)
    return Tally(*(await conn.execute(select(*_COUNTS).where(*theirs))).one())


async def to_remind(conn: Connection, subjects: Any) -> list[int]:
    """Those who asked to hear of any of the statements whose keys this query gives."""
    asked = select(_c.member_id).where(_c.statement_key.in_(subjects), _c.kind == Gesture.REMINDER)
    return list(await conn.scalars(asked.distinct().order_by(_c.member_id)))


async def in_range(
    conn: Connection, server: Server, first: int, last: int
) -> dict[int, list[Reaction]]:
    span = _c.statement_key.between(key_of(server, first), key_of(server, last))
    found: dict[int, list[Reaction]] = defaultdict(list)
    for row in await conn.execute(
        select(reactions).where(span).order_by(_c.at, _c.member_id, _c.kind, _c.round)
    ):
        found[number_of(row.statement_key)].append(
            Reaction(Gesture(row.kind), row.member_id, row.at, row.yes, row.round)
        )
    return found
