"""Moving statements between speakers, as sets, and finding the way back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sqlalchemy import JSON, BigInteger, delete, exists, func, insert, literal, select, update

from bot.domain.servers import Actor, Server
from bot.domain.statements import State
from bot.domain.text import name_key
from bot.store.database import Connection, in_parts
from bot.store.speakers import Speaker
from bot.store.stretches import Stretch
from bot.store.tables import UtcDateTime, changes, forecasts, number_of, speakers, statements

MERGED, UNMERGED = "merged the speaker of", "unmerged the speaker of"
_KEYS_AT_ONCE = 5000
_c, _s = statements.c, speakers.c


@dataclass(frozen=True, slots=True)
class Alias:
    id: int
    name: str
    # The speaker it leads to, and the spelling that it passes on the way.
    into: int
    via: int | None


async def aliases(conn: Connection, server: Server) -> list[Alias]:
    query = select(_s.id, _s.name, _s.merged_into, _s.merged_via).order_by(_s.name_key)
    merged = query.where(_s.server_id == server.id, _s.merged_into.is_not(None))
    return [Alias(*row) for row in await conn.execute(merged)]


async def count(conn: Connection, speaker_id: int) -> int:
    return await conn.scalar(select(func.count()).where(_c.speaker_id == speaker_id)) or 0


async def repeats_between(conn: Connection, one: int, other: int) -> list[tuple[int, int]]:
    """Listed statements that two speakers share, each as the number to drop and the one to keep."""
    listed = (_c.speaker_id.in_([one, other]), _c.state == State.LISTED)
    shared = select(_c.fingerprint).where(*listed).group_by(_c.fingerprint)
    forecast = exists().where(forecasts.c.statement_key == _c.key)
    query = (
        select(_c.fingerprint, _c.due, _c.key)
        .where(*listed, _c.fingerprint.in_(shared.having(func.count() > 1).correlate(None)))
        .order_by(_c.verdict.is_(None), ~forecast, _c.key)
    )
    groups = defaultdict(list)
    for words, due, key in await conn.execute(query):
        groups[words, due].append(number_of(key))
    return sorted((later, kept) for kept, *rest in groups.values() for later in rest)


async def move(
    stretch: Stretch,
    actor: Actor,
    old: Speaker,
    new_id: int,
    action: str,
    keys: list[int] | None = None,
) -> int:
    """Give a speaker's statements, or some of them, to another. Each one's history says so."""
    conn, theirs = stretch.conn, _c.speaker_id == old.id
    keys = list(await conn.scalars(select(_c.key).where(theirs))) if keys is None else keys
    before = {"speaker": old.name} | ({"speaker_member": old.member} if old.member else {})
    line = (
        literal(actor.now, UtcDateTime),
        literal(actor.member, BigInteger),
        literal(action),
        literal(before, JSON),
    )
    columns, moved = ["statement_key", "at", "member_id", "action", "before"], 0
    for at in range(0, len(keys), _KEYS_AT_ONCE):
        # As an expression, the speaker does not draw the database to its index.
        some = (_c.key.in_(keys[at : at + _KEYS_AT_ONCE]), _c.speaker_id + 0 == old.id)
        await conn.execute(insert(changes).from_select(columns, select(_c.key, *line).where(*some)))
        moving = update(statements).where(*some).values(speaker_id=new_id, typed_speaker=None)
        moved += (await conn.execute(moving)).rowcount
        await stretch.breathe()
    return moved


def passing(alias: Alias, every: Collection[Alias]) -> list[Alias]:
    """The spelling, and those that were merged into it before it was merged itself."""
    found = [alias]
    for one in found:
        found += [other for other in every if other.via == one.id and other not in found]
    return found


async def came_from(conn: Connection, speaker_id: int, names: Collection[str]) -> list[int]:
    """The keys of the speaker's statements that a merge took from one of these spellings."""
    earlier = changes.c.before["speaker"].as_string()
    query = (
        select(changes.c.statement_key, changes.c.action, earlier)
        .join(statements)
        .where(_c.speaker_id == speaker_id, earlier.is_not(None))
        .order_by(changes.c.id)
    )
    holder = await conn.scalar(select(_s.name_key).where(_s.id == speaker_id)) or ""
    # The spellings that each has passed through, and not come back to.
    trails: dict[int, list[str]] = defaultdict(list)
    async for rows in in_parts(conn, query):
        for key, action, name in rows:
            if action == MERGED:
                trails[key] = [*takewhile(name_key(name).__ne__, trails[key]), name_key(name)]
            elif action != UNMERGED:  # An edit gave it a speaker afresh.
                trails[key] = []
    wanted = set(map(name_key, names))
    return sorted(
        key
        for key, trail in trails.items()
        if wanted & set(trail if holder in wanted else takewhile(holder.__ne__, trail))
    )


async def separate(conn: Connection, alias: Alias, passing_it: Collection[Alias]) -> None:
    """Make a merged spelling a speaker again, with the spellings that led through it."""
    await conn.execute(
        update(speakers)
        .where(_s.id.in_([one.id for one in passing_it]))
        .values(merged_into=alias.id, merged_via=func.nullif(_s.merged_via, alias.id))
    )
    free = {"merged_into": None, "merged_via": None, "batch_id": None}
    await conn.execute(update(speakers).where(_s.id == alias.id).values(free))


async def add_alias(conn: Connection, server: Server, name: str, into: int) -> None:
    row = {"name": name, "name_key": name_key(name), "merged_into": into}
    await conn.execute(insert(speakers).values(server_id=server.id, **row))


async def set_via(conn: Connection, alias_id: int, via: int) -> None:
    await conn.execute(update(speakers).where(_s.id == alias_id).values(merged_via=via))


async def absorb(conn: Connection, server: Server, name: str, into: int) -> None:
    """Free a name held by an alias, or by submissions that were never listed."""
    held = (_s.server_id == server.id, _s.name_key == name_key(name), _s.member_id.is_(None))
    for other in await conn.scalars(select(_s.id).where(*held, _s.id != into)):
        await conn.execute(update(statements).where(_c.speaker_id == other).values(speaker_id=into))
        await _drop(conn, _s.id == other)


async def targets_of(conn: Connection, server: Server, batch_id: int) -> set[int]:
    brought = (_s.server_id == server.id, _s.batch_id == batch_id)
    return set(await conn.scalars(select(_s.merged_into).where(*brought)))


async def take_back(conn: Connection, server: Server, batch_id: int) -> int:
    """Delete the merges that an import brought."""
    return await _drop(conn, (_s.server_id == server.id) & (_s.batch_id == batch_id))


async def _drop(conn: Connection, which: Any) -> int:
    going = select(_s.id).where(which).correlate(None)
    await conn.execute(update(speakers).where(_s.merged_via.in_(going)).values(merged_via=None))
    return (await conn.execute(delete(speakers).where(which))).rowcount
