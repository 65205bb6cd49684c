"""Imports: many statements stored at once, and taken back together."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import delete, exists, func, insert, select, update

from bot.domain.servers import Actor, Server
from bot.domain.statements import State, Statement
from bot.domain.text import fingerprint
from bot.store import statements as statement_store
from bot.store.database import Connection, in_parts
from bot.store.tables import (
    batches,
    changes,
    forecasts,
    key_of,
    number_of,
    post_subjects,
    reactions,
    statements,
    within,
)

_c = statements.c
_LATEST = 25

# What makes two statements repeats of each other: words, speaker and due date.
Sameness = tuple[int, int | str | None, date | None]
# What stays of a statement through every edit: its number, its arrival and its first words.
Origin = tuple[int, datetime | None, int]


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    number: int
    name: str
    created_at: datetime
    restored: list[int] | None = None
    next_number: int | None = None


async def stored_sameness(
    conn: Connection, server: Server, apart: Collection[int] = ()
) -> set[Sameness]:
    """Of all statements but those with these numbers."""
    query = select(_c.fingerprint, _c.speaker_id, _c.due).where(
        _c.server_id == server.id,
        _c.state != State.SHELVED,
        _c.key.not_in([key_of(server, number) for number in apart]),
    )
    found: set[Sameness] = set()
    async for rows in in_parts(conn, query):
        found.update((words, speaker, due) for words, speaker, due in rows)
    return found


async def stored_origins(conn: Connection, server: Server) -> set[Origin]:
    mine = _c.server_id == server.id
    earlier = changes.c.before["quote"].as_string()
    reworded = select(changes.c.statement_key, earlier).join(statements)
    first_words = {
        key: fingerprint(quote)
        for key, quote in await conn.execute(
            reworded.where(mine, earlier.is_not(None)).order_by(changes.c.id.desc())
        )
    }
    found: set[Origin] = set()
    async for rows in in_parts(conn, select(_c.key, _c.created_at, _c.fingerprint).where(mine)):
        found.update((number_of(key), at, first_words.get(key, now)) for key, at, now in rows)
    return found


async def untouched_starter(conn: Connection, server: Server) -> list[Statement]:
    """Starter statements with no history, forecasts or reactions."""
    return await statement_store.where(
        conn,
        within(_c.key, server),
        _c.starter_key.is_not(None),
        ~exists().where(changes.c.statement_key == _c.key),
        ~exists().where(forecasts.c.statement_key == _c.key),
        ~exists().where(reactions.c.statement_key == _c.key),
    )


async def clear(conn: Connection, server: Server, numbers: Collection[int]) -> None:
    """Empty statements of their names, history and forecasts, to be written over."""
    keys = [key_of(server, number) for number in numbers]
    blank = {"speaker_id": None, "source_id": None, "touched": False}
    await conn.execute(update(statements).where(_c.key.in_(keys)).values(blank))
    for table in (changes, forecasts, reactions):
        await conn.execute(delete(table).where(table.c.statement_key.in_(keys)))


async def discard(conn: Connection, server: Server, numbers: Collection[int]) -> None:
    keys = [key_of(server, number) for number in numbers]
    await conn.execute(delete(statements).where(_c.key.in_(keys)))


async def still_as_restored(conn: Connection, server: Server, batch: Batch) -> list[Statement]:
    keys = [key_of(server, number) for number in batch.restored or ()]
    return await statement_store.where(conn, _c.key.in_(keys), ~_c.touched)


async def create(
    conn: Connection,
    actor: Actor,
    name: str,
    restored: list[int] | None = None,
    next_number: int | None = None,
) -> Batch:
    row: dict[str, Any] = {"name": name, "created_at": actor.now, "restored": restored}
    row |= {"number": await last_number(conn, actor.server) + 1, "next_number": next_number}
    add = insert(batches).values(server_id=actor.server.id, member_id=actor.member, **row)
    return Batch((await conn.execute(add.returning(batches.c.id))).scalar_one(), **row)


async def last_number(conn: Connection, server: Server) -> int:
    latest = select(func.max(batches.c.number)).where(batches.c.server_id == server.id)
    return await conn.scalar(latest) or 0


async def insert_rows(conn: Connection, rows: Sequence[dict[str, Any]]) -> None:
    # RETURNING makes SQLAlchemy send multi-row statements, which SQLite's search index takes
    # several times faster than single rows.
    await conn.execute(insert(statements).returning(_c.key), rows)


async def latest(conn: Connection, server: Server, number: int | None = None) -> list[Batch]:
    """Imports that can still be undone, newest first."""
    b = batches.c
    query = select(*(b[name] for name in Batch.__slots__)).where(
        b.server_id == server.id, ~b.undone
    )
    if number is not None:
        query = query.where(b.number == number)
    return [
        Batch(*row) for row in await conn.execute(query.order_by(b.number.desc()).limit(_LATEST))
    ]


async def size(conn: Connection, batch: Batch) -> int:
    return await conn.scalar(select(func.count()).where(_c.batch_id == batch.id)) or 0


async def built_upon(conn: Connection, batch: Batch) -> list[Statement]:
    """Those that a member has forecast, or a curator has worked on, since the import."""
    return await statement_store.where(conn, _c.batch_id == batch.id, _c.touched)


async def announced(conn: Connection, batch: Batch) -> list[Statement]:
    return await statement_store.where(
        conn, _c.batch_id == batch.id, exists().where(post_subjects.c.statement_key == _c.key)
    )


async def get(conn: Connection, batch_id: int) -> Batch:
    columns = (batches.c[name] for name in Batch.__slots__)
    return Batch(*(await conn.execute(select(*columns).where(batches.c.id == batch_id))).one())


async def mark_undone(conn: Connection, batch: Batch) -> None:
    await conn.execute(update(batches).where(batches.c.id == batch.id).values(undone=True))


async def take_back(conn: Connection, batch: Batch) -> int:
    """Delete the batch's statements, except those built upon. Returns how many went."""
    await mark_undone(conn, batch)
    return (
        await conn.execute(delete(statements).where(_c.batch_id == batch.id, ~_c.touched))
    ).rowcount


async def in_order(conn: Connection, server: Server, after: int, limit: int) -> list[Statement]:
    """The next statements by number, for an export."""
    query = (
        statement_store.WHOLE.where(
            _c.key > key_of(server, after), _c.key <= key_of(server, 2**32 - 1)
        )
        .where(_c.state != State.SHELVED)
        .order_by(_c.key)
        .limit(limit)
    )
    return [statement_store.from_row(row) for row in await conn.execute(query)]
