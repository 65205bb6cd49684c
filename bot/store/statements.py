"""Reading and writing single statements, with their history."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from datetime import date, datetime
from operator import attrgetter
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Text, bindparam, case, func, insert, select, union_all, update

from bot.domain.errors import NoSuchStatement, Refusal
from bot.domain.servers import Actor, Server
from bot.domain.statements import LARGEST_NUMBER, NO_PROMPT, Change, State, Statement
from bot.domain.text import fingerprint
from bot.store import sources, speakers
from bot.store import tables as t
from bot.store.database import Connection, in_parts
from bot.store.tables import key_of, number_of, statements, within

_FIELDS = [field.name for field in fields(Statement)]
_PLAIN = [name for name in _FIELDS if name in statements.c and not name.endswith("_id")]
_plain_values = attrgetter(*_PLAIN)
# A spelling that leads to a member gives way to the member's own name.
_TYPED_SPEAKER = case((t.speakers.c.member_id.is_(None), statements.c.typed_speaker))
_COLUMNS = {
    "number": statements.c.key,
    "speaker": func.coalesce(_TYPED_SPEAKER, t.speakers.c.name),
    "speaker_member": t.speakers.c.member_id,
    "source": func.coalesce(statements.c.typed_source, t.sources.c.title),
    "source_link": t.sources.c.link,
    "source_date": t.sources.c.published,
}
WHOLE = select(
    *(_COLUMNS.get(name, statements.c.get(name)).label(name) for name in _FIELDS)  # type: ignore[union-attr]
).select_from(statements.outerjoin(t.speakers).outerjoin(t.sources))
_BY_KEYS = WHOLE.where(statements.c.key.in_(bindparam("keys", expanding=True)))
# A history line says who acted and when, so it need not repeat these.
_UNTRACKED = {"speaker_id", "source_id", "source_link", "source_date", "listed_at", "vouched_by"}
_UNTRACKED |= {
    "shown_whole",
    "machine_filled",
    "machine_transcribed",
    "from_message",
    "unreviewed",
    *NO_PROMPT,
}
_KEYS_AT_ONCE = 1000


def from_row(row: Sequence[Any]) -> Statement:
    values = dict(zip(_FIELDS, row, strict=True))
    values["number"] = number_of(values["number"])
    values["certainty"] = values["certainty"] or None
    values["debate"] = values["debate"] or None
    return Statement(**values)


def to_row(
    server: Server,
    statement: Statement,
    speaker_ids: dict[speakers.Person, int],
    source_ids: dict[str, int],
    *,
    number: int,
) -> dict[str, Any]:
    row = dict(zip(_PLAIN, _plain_values(statement), strict=True))
    row["key"] = key_of(server, number)
    row["server_id"] = server.id
    row["certainty"] = statement.certainty or 0
    row["debate"] = statement.debate or 0
    row["speaker_id"] = speaker_ids.get((statement.speaker or "", statement.speaker_member))
    row["source_id"] = source_ids.get(statement.source or "")
    unlisted = statement.listed_at is None and statement.state is not State.LISTED
    row["typed_speaker"] = statement.speaker if unlisted and not statement.speaker_member else None
    row["typed_source"] = statement.source if unlisted else None
    row["fingerprint"] = fingerprint(statement.quote)
    row["words"] = statement.index_entries
    return row


async def references(
    conn: Connection, server: Server, batch: Sequence[Statement]
) -> tuple[dict[speakers.Person, int], dict[str, int]]:
    """The ids of the speakers and sources that these statements name, added if new."""
    listed = [one for one in batch if one.listed_at or one.state is State.LISTED]
    await speakers.respell_hidden(
        conn, server, (one.speaker for one in listed if one.speaker and not one.speaker_member)
    )
    await sources.respell_hidden(conn, server, (one.source for one in listed if one.source))
    batch = [*listed, *batch]  # The first spelling of a new name is the one that is kept.
    people = ((one.speaker, one.speaker_member) for one in batch if one.speaker)
    cited = ((one.source, one.source_link, one.source_date) for one in batch if one.source)
    return await speakers.ensure(conn, server, people), await sources.ensure(conn, server, cited)


async def by_keys(conn: Connection, keys: Sequence[int]) -> list[Statement]:
    """In the order of the keys."""
    found: dict[int, Statement] = {}
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        rows = await conn.execute(_BY_KEYS, {"keys": keys[start : start + _KEYS_AT_ONCE]})
        found |= {row[0]: from_row(row) for row in rows}
    return [found[key] for key in keys if key in found]


async def by_numbers(conn: Connection, server: Server, numbers: Iterable[int]) -> list[Statement]:
    return await by_keys(conn, [key_of(server, number) for number in numbers])


async def get(
    conn: Connection, server: Server, number: int, *, hidden_too: bool = False
) -> Statement:
    found = await by_keys(conn, [key_of(server, number)] if 0 < number <= LARGEST_NUMBER else [])
    visible = (State.LISTED, State.PENDING, State.WITHDRAWN) if hidden_too else (State.LISTED,)
    if not found or found[0].state not in visible:
        raise NoSuchStatement(number)
    return found[0]


async def where(conn: Connection, *conditions: Any) -> list[Statement]:
    query = WHOLE.where(*conditions).order_by(statements.c.key)
    return [from_row(row) async for rows in in_parts(conn, query) for row in rows]


async def of_speaker(conn: Connection, speaker_id: int) -> list[Statement]:
    return await where(conn, statements.c.speaker_id == speaker_id)


async def of_source(
    conn: Connection, source_id: int, *, shelved_too: bool = False
) -> list[Statement]:
    shown = [] if shelved_too else [statements.c.state != State.SHELVED]
    return await where(conn, statements.c.source_id == source_id, *shown)


async def from_starter(conn: Connection, server: Server) -> list[Statement]:
    return await where(
        conn, within(statements.c.key, server), statements.c.starter_key.is_not(None)
    )


async def add(conn: Connection, server: Server, batch: Sequence[Statement]) -> list[Statement]:
    """Store new statements under the server's next numbers."""
    if not batch:
        return []
    reserve = (
        update(t.servers)
        .where(t.servers.c.id == server.id, t.servers.c.busy_until.is_(None))
        .values(next_number=t.servers.c.next_number + len(batch))
        .returning(t.servers.c.next_number)
    )
    if not (following := await conn.scalar(reserve)):
        raise Refusal("This server's data is being imported or erased. Try again in a minute.")
    first = following - len(batch)
    ids = await references(conn, server, batch)
    rows = [to_row(server, one, *ids, number=n) for n, one in enumerate(batch, first)]
    await conn.execute(insert(statements), rows)
    return await by_keys(conn, [row["key"] for row in rows])


async def overwrite(conn: Connection, server: Server, statement: Statement) -> Statement:
    row = to_row(
        server, statement, *await references(conn, server, [statement]), number=statement.number
    )
    key = row.pop("key")
    await conn.execute(update(statements).where(statements.c.key == key), row)
    return (await by_keys(conn, [key]))[0]


async def revise(
    conn: Connection, actor: Actor, old: Statement, new: Statement, action: str
) -> Statement:
    """Store a change, with who made it and what stood before."""
    saved = await overwrite(conn, actor.server, new)
    before = {
        name: getattr(old, name)
        for name in _FIELDS
        if name not in _UNTRACKED and getattr(old, name) != getattr(saved, name)
    }
    if before:
        change = Change(actor.now, actor.member, action, to_jsonable_python(before))
        await add_changes(conn, actor.server, [(old.number, change)])
    return saved


async def was_imported(conn: Connection, server: Server, number: int) -> bool:
    its = statements.c.key == key_of(server, number)
    return await conn.scalar(select(statements.c.batch_id).where(its)) is not None


async def mark_touched(conn: Connection, server: Server, number: int) -> None:
    mine = statements.c.key == key_of(server, number)
    await conn.execute(update(statements).where(mine, ~statements.c.touched).values(touched=True))


async def add_changes(
    conn: Connection, server: Server, entries: Iterable[tuple[int, Change]]
) -> None:
    rows = [
        {
            "statement_key": key_of(server, number),
            "at": change.at,
            "member_id": change.by,
            "action": change.action,
            "before": change.before,
        }
        for number, change in entries
    ]
    if rows:
        await conn.execute(insert(t.changes), rows)


async def histories(
    conn: Connection, server: Server, first: int, last: int
) -> dict[int, list[Change]]:
    """The changes to a range of statements, oldest first, by number."""
    c = t.changes.c
    query = select(c.statement_key, c.at, c.member_id, c.action, c.before).where(
        c.statement_key.between(key_of(server, first), key_of(server, last))
    )
    found: dict[int, list[Change]] = defaultdict(list)
    for key, *change in await conn.execute(query.order_by(c.id)):
        found[number_of(key)].append(Change(*change))
    return found


async def repeats(
    conn: Connection, server: Server, statement: Statement, states: Collection[State]
) -> list[Statement]:
    """Other statements with the same words, speaker and due date."""
    speaker_id = None
    if statement.speaker:
        who = speakers.identity(statement.speaker, statement.speaker_member)
        if not (speaker := (await speakers.known(conn, server, [who])).get(who)):
            return []
        speaker_id = speaker.id
    same_words = await where(
        conn,
        statements.c.server_id == server.id,
        statements.c.fingerprint == fingerprint(statement.quote),
    )
    wanted: tuple[int | None, date | None] = (speaker_id, statement.due)
    return [
        other
        for other in same_words
        if (other.speaker_id, other.due) == wanted
        and other.state in states
        and other.number != statement.number
    ]


async def has_words(conn: Connection, server: Server, statement: Statement) -> bool:
    """Whether these words are on file in any state, whoever said them."""
    c = statements.c
    same = (c.server_id == server.id, c.fingerprint == fingerprint(statement.quote))
    return await conn.scalar(select(c.key).where(*same).limit(1)) is not None


async def total(conn: Connection, server: Server) -> int:
    return await conn.scalar(select(func.count()).where(statements.c.server_id == server.id)) or 0


async def history_length(conn: Connection, server: Server, number: int) -> int:
    its = t.changes.c.statement_key == key_of(server, number)
    return await conn.scalar(select(func.count()).where(its)) or 0


async def submitted_since(
    conn: Connection, server: Server, member: int | None, since: datetime
) -> list[datetime]:
    query = select(statements.c.created_at).where(
        statements.c.server_id == server.id,
        statements.c.submitted_by == member,
        statements.c.created_at > since,
        statements.c.batch_id.is_(None),
    )
    return sorted(await conn.scalars(query))


def _doubted(server: Server) -> Any:
    c = statements.c
    # The state is compared as an expression, so that the small index of doubts is the one used.
    listed = c.state.cast(Text) + "" == State.LISTED.value
    return select(c.key).where(c.server_id == server.id, c.doubt.is_not(None), listed)


def _for_review(server: Server) -> Any:
    """The keys of submissions, and of listed statements that failed a later check."""
    c = statements.c
    pending = select(c.key).where(c.server_id == server.id, c.state == State.PENDING)
    return union_all(pending, _doubted(server)).subquery().c.key


async def pending_count(conn: Connection, server: Server) -> int:
    """How many statements wait for a curator."""
    return await conn.scalar(select(func.count(_for_review(server)))) or 0


async def doubted_count(conn: Connection, server: Server) -> int:
    return await conn.scalar(select(func.count()).select_from(_doubted(server).subquery())) or 0


async def next_pending(conn: Connection, server: Server, after: int) -> Statement | None:
    """The next in the review queue, wrapping round to its start."""
    waiting = _for_review(server)
    key = await conn.scalar(
        select(waiting).order_by(waiting <= key_of(server, after), waiting).limit(1)
    )
    return (await by_keys(conn, [key]))[0] if key else None
