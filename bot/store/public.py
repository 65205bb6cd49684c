"""Which statements the public may see. Every query here starts from `_PUBLIC`."""

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Integer, Select, Text, and_, case, cast, exists, func, or_, select, union

from bot.domain.filters import Filter
from bot.domain.servers import Server
from bot.domain.statements import Basis, Kind, State, Statement, Status
from bot.store import search
from bot.store import tables as t
from bot.store.browse import status_condition
from bot.store.database import Connection, in_parts
from bot.store.statements import WHOLE, from_row
from bot.store.tables import key_of, within

_c, _speaker, _source = t.statements.c, t.speakers.c, t.sources.c


def _links_to_a_message(link: Any) -> Any:
    return func.lower(func.coalesce(link, "")).like("%discord%.com/channels/%")


_IS_PUBLIC_SOURCE = or_(_source.on_web, exists().where(t.episodes.c.source_id == _source.id))
_WAS_NO_MESSAGE = and_(
    ~_c.from_message,
    _c.quotation_basis.is_distinct_from(Basis.MESSAGE),
    _c.attribution_basis.is_distinct_from(Basis.MESSAGE),
    ~_links_to_a_message(_c.link),
    ~_links_to_a_message(_source.link),
)
# A starter statement that a curator gave another speaker is the server's own.
_IS_STARTER = and_(
    _c.starter_key.is_not(None), _c.attribution_basis.is_distinct_from(Basis.CURATOR)
)
_HAS_CONSENT = exists().where(
    t.consents.c.server_id == _c.server_id, t.consents.c.member_id == _speaker.member_id
)
_PUBLIC = WHOLE.where(
    _c.state == State.LISTED,
    or_(
        and_(
            _speaker.member_id.is_(None),
            or_(_speaker.on_web, _IS_STARTER, _IS_PUBLIC_SOURCE),
            _WAS_NO_MESSAGE,
        ),
        and_(
            _speaker.member_id.is_not(None),
            _HAS_CONSENT,
            or_(_WAS_NO_MESSAGE, _c.attribution_basis == Basis.MESSAGE),
        ),
    ),
)


def _of(server: Server, *columns: Any) -> Select[Any]:
    ours = _PUBLIC.where(within(_c.key, server))
    return ours.with_only_columns(*columns) if columns else ours


async def _fetch(conn: Connection, query: Select[Any]) -> list[Statement]:
    return [from_row(row) async for rows in in_parts(conn, query) for row in rows]


async def by_numbers(conn: Connection, server: Server, numbers: Sequence[int]) -> list[Statement]:
    """In the order given, less any that is not public."""
    keys = [key_of(server, number) for number in numbers]
    found = {one.number: one for one in await _fetch(conn, _PUBLIC.where(_c.key.in_(keys)))}
    return [found[number] for number in numbers if number in found]


async def count(conn: Connection, server: Server, **equal: int) -> int:
    """Of all, or of those with this `speaker_id`, `source_id` or `member_id`."""
    where = (
        (_speaker if name == "member_id" else _c)[name] == value for name, value in equal.items()
    )
    return await conn.scalar(_of(server, func.count()).where(*where)) or 0


async def listed_count(conn: Connection, server: Server) -> int:
    listed = (_c.server_id == server.id, _c.state == State.LISTED)
    return await conn.scalar(select(func.count()).where(*listed)) or 0


async def latest(conn: Connection, server: Server, moment: str, limit: int) -> list[Statement]:
    """By `listed_at` or `resolved_at`."""
    query = _of(server).where(_c[moment].is_not(None)).order_by(_c[moment].desc(), _c.key.desc())
    return await _fetch(conn, query.limit(limit))


async def is_public_source(conn: Connection, source_id: int) -> bool:
    return bool(await conn.scalar(select(_IS_PUBLIC_SOURCE).where(_source.id == source_id)))


async def private_names(conn: Connection, server: Server) -> list[str]:
    """The names on file of members who have not allowed their words on the web."""
    allowed = select(t.consents.c.member_id).where(t.consents.c.server_id == server.id)
    each = (
        select(c.name).where(
            c.server_id == server.id, c.member_id.is_not(None), c.member_id.not_in(allowed)
        )
        for c in (_speaker, t.member_names.c)
    )
    return list(await conn.scalars(union(*each)))


def outline_columns(server: Server, today: date) -> dict[str, Any]:
    """What a site filters and sorts by. A kind or status is its place in its enum, from 1."""
    return {
        "number": _c.key - key_of(server, 0),
        "on_wall": _c.on_wall,
        "in_ledger": _c.in_ledger,
        "certainty": _c.certainty,
        "debate": _c.debate,
        "kind": case(*((_c.kind == kind, n) for n, kind in enumerate(Kind, 1)), else_=0),
        "status": case(
            *((status_condition(one, today), n) for n, one in enumerate(Status, 1)), else_=0
        ),
        "speaker": func.coalesce(_c.speaker_id, 0),
        "source": func.coalesce(_c.source_id, 0),
        "at_seconds": func.coalesce(_c.at_seconds, 2**31 - 1),
        "due": cast(func.replace(func.coalesce(cast(_c.due, Text), "99991231"), "-", ""), Integer),
    }


async def outline(
    conn: Connection, server: Server, columns: dict[str, Any]
) -> AsyncIterator[Sequence[Any]]:
    async for rows in in_parts(conn, _of(server, *columns.values()).order_by(_c.key)):
        yield rows


async def names(conn: Connection, server: Server) -> tuple[dict[int, str], dict[int, str]]:
    """Of every speaker and source, by id. The caller keeps those that have a public statement."""
    found = []
    for c, name in ((_speaker, _speaker.name), (_source, _source.title)):
        query = select(c.id, name).where(c.server_id == server.id)
        found.append({row[0]: row[1] async for rows in in_parts(conn, query) for row in rows})
    return found[0], found[1]


async def numbers_matching(
    conn: Connection, server: Server, wanted: Filter, terms: list[str]
) -> str:
    """With commas between, as that is many times faster than rows. Not all of them are public."""
    if search.uses_fts5(conn):
        keys = search.fts5_keys(server, Filter(wanted.place), terms, notes=False).subquery().c.key
    else:
        keys = (
            select(_c.key)
            .where(within(_c.key, server), search.postgres_condition(terms, notes=False))
            .subquery()
            .c.key
        )
    return (
        await conn.scalar(select(func.aggregate_strings(cast(keys - key_of(server, 0), Text), ",")))
        or ""
    )
