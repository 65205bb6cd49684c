"""Imports: many statements stored at once, and taken back together."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import delete, exists, func, insert, or_, select, update

from bot.domain.servers import Actor, Server
from bot.domain.statements import State, Statement
from bot.store import statements as statement_store
from bot.store.database import Connection
from bot.store.tables import batches, changes, forecasts, key_of, post_subjects, statements

_c = statements.c
_LATEST = 25

# What makes two statements repeats of each other: words, speaker and due date.
Sameness = tuple[int, int | str | None, date | None]


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    number: int
    name: str
    created_at: datetime


async def stored_sameness(conn: Connection, server: Server) -> set[Sameness]:
    query = select(_c.fingerprint, _c.speaker_id, _c.due).where(
        _c.server_id == server.id, _c.state != State.SHELVED
    )
    found: set[Sameness] = set()
    async with conn.stream(query) as result:
        async for rows in result.partitions(5000):
            found.update((words, speaker, due) for words, speaker, due in rows)
    return found


async def create(conn: Connection, actor: Actor, name: str) -> Batch:
    last = await conn.scalar(
        select(func.max(batches.c.number)).where(batches.c.server_id == actor.server.id)
    )
    row = {"number": (last or 0) + 1, "name": name, "created_at": actor.now}
    add = insert(batches).values(server_id=actor.server.id, member_id=actor.member, **row)
    return Batch(
        (await conn.execute(add.returning(batches.c.id))).scalar_one(),
        (last or 0) + 1,
        name,
        actor.now,
    )


async def insert_rows(conn: Connection, rows: Sequence[dict[str, Any]]) -> None:
    # RETURNING makes SQLAlchemy send multi-row statements, which SQLite's search index takes
    # several times faster than single rows.
    await conn.execute(insert(statements).returning(_c.key), rows)


async def latest(conn: Connection, server: Server, number: int | None = None) -> list[Batch]:
    """Imports that can still be undone, newest first."""
    b = batches.c
    query = select(b.id, b.number, b.name, b.created_at).where(b.server_id == server.id, ~b.undone)
    if number is not None:
        query = query.where(b.number == number)
    return [
        Batch(*row) for row in await conn.execute(query.order_by(b.number.desc()).limit(_LATEST))
    ]


def _built_upon(batch: Batch) -> Any:
    """A member has forecast it, or a curator has worked on it, since the import."""
    return or_(
        exists().where(forecasts.c.statement_key == _c.key, forecasts.c.at > batch.created_at),
        exists().where(
            changes.c.statement_key == _c.key,
            changes.c.at > batch.created_at,
            changes.c.action.in_(["edited", "resolved"]),
        ),
    )


async def built_upon(conn: Connection, batch: Batch) -> list[Statement]:
    return await statement_store.where(conn, _c.batch_id == batch.id, _built_upon(batch))


async def announced(conn: Connection, batch: Batch) -> list[Statement]:
    return await statement_store.where(
        conn, _c.batch_id == batch.id, exists().where(post_subjects.c.statement_key == _c.key)
    )


async def take_back(conn: Connection, batch: Batch) -> int:
    """Delete the batch's statements, except those built upon. Returns how many went."""
    await conn.execute(update(batches).where(batches.c.id == batch.id).values(undone=True))
    return (
        await conn.execute(delete(statements).where(_c.batch_id == batch.id, ~_built_upon(batch)))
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
