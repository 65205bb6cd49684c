"""Which due predictions have been raised in the channel, and when."""

from dataclasses import dataclass
from datetime import date
from typing import cast

from sqlalchemy import Select, and_, bindparam, delete, insert, literal, select, update

from bot.domain.posts import Post, PostKind
from bot.domain.servers import Server
from bot.domain.statements import State, Status
from bot.store.browse import status_condition
from bot.store.database import Connection
from bot.store.tables import announcements, number_of, post_subjects, statements, within

_a, _c, _s = announcements.c, statements.c, post_subjects.c


@dataclass(frozen=True, slots=True)
class Unresolved:
    number: int
    due: date
    # None until a notice has gone out for this due date.
    raised_on: date | None
    reminded: bool | None


_UNRESOLVED = (
    select(_c.key, _c.due, _a.raised_on, _a.reminded)
    .outerjoin(announcements, and_(_a.statement_key == _c.key, _a.due == _c.due))
    .where(_c.server_id == bindparam("server"), _c.state == State.LISTED, _c.in_ledger)
    .where(status_condition(Status.DUE, cast(date, bindparam("due_by"))))
    .order_by(_c.due, _c.key)
)


async def unresolved(conn: Connection, server: Server, due_by: date) -> list[Unresolved]:
    rows = await conn.execute(_UNRESOLVED, {"server": server.id, "due_by": due_by})
    return [Unresolved(number_of(key), *rest) for key, *rest in rows]


async def redate(conn: Connection, server: Server, today: date) -> None:
    """A due prediction that a wrong clock raised in the future counts as raised today."""
    future = (within(_a.statement_key, server), _a.due <= today, _a.raised_on > today)
    await conn.execute(update(announcements).where(*future).values(raised_on=today))


def _outdated(post: Post) -> Select[int]:
    """The post's predictions that have been resolved, withdrawn or moved since it was planned."""
    changed = (_c.state != State.LISTED) | _c.verdict.is_not(None) | _c.due.is_distinct_from(_s.due)
    return select(_s.statement_key).join(statements).where(_s.post_id == post.id, changed)


async def has_outdated_subjects(conn: Connection, post: Post) -> bool:
    return await conn.scalar(_outdated(post).limit(1)) is not None


async def drop_outdated_subjects(conn: Connection, post: Post) -> None:
    outdated = _s.statement_key.in_(_outdated(post).correlate(None))
    await conn.execute(delete(post_subjects).where(_s.post_id == post.id, outdated))


async def record(conn: Connection, post: Post, today: date) -> None:
    subjects = select(_s.statement_key).where(_s.post_id == post.id)
    if post.kind is not PostKind.NOTICE:
        raised = update(announcements).where(_a.statement_key.in_(subjects))
        await conn.execute(raised.values(raised_on=today, reminded=True))
        return
    await conn.execute(delete(announcements).where(_a.statement_key.in_(subjects)))
    rows = subjects.add_columns(_s.due, literal(today), literal(False))
    await conn.execute(insert(announcements).from_select(list(_a.keys()), rows))
