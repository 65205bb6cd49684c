"""One filter in, one page out. Only listed statements are ever selected here."""

import hashlib
import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlalchemy import Select, and_, bindparam, exists, false, func, insert, or_, select

from bot.domain import quotas
from bot.domain.filters import Filter, Place, Sort
from bot.domain.reactions import Gesture
from bot.domain.servers import Server
from bot.domain.statements import (
    UNCHECKABLE,
    VERDICTS,
    Kind,
    State,
    Statement,
    Status,
    Verdict,
    status_of,
)
from bot.domain.text import search_terms, typed_words
from bot.store import search, sources, speakers
from bot.store import tables as t
from bot.store.database import Connection
from bot.store.statements import WHOLE, by_keys, from_row
from bot.store.tables import key_of, saved_filters, statements

# As many cards as fit a laptop screen. A wall quote has no ratings or status.
PAGE_SIZES = {Place.LEDGER: 3, Place.PREDICTIONS: 3, Place.WALL: 4}
MANY_MATCHES = 5000
_RATING_SORTS = {Sort.MOST_CERTAIN: "certainty", Sort.MOST_DEBATABLE: "debate"}
_DRAWS = 24
_c = statements.c
_ONE_OF_DRAWS = WHOLE.where(
    _c.key
    == select(_c.key)
    .where(_c.key.in_(bindparam("draws", expanding=True)), _c.state == State.LISTED, _c.on_wall)
    .order_by(func.random())
    .limit(1)
    .correlate(None)
    .scalar_subquery()
)


@dataclass(frozen=True, slots=True)
class Page:
    filter: Filter
    statements: list[Statement]
    index: int
    total: int
    # The filter's conditions, with a speaker or source spelled as it is on file.
    labels: dict[str, str]

    @property
    def count(self) -> int:
        return -(-self.total // PAGE_SIZES[self.filter.place])


@dataclass(frozen=True, slots=True)
class _Selection:
    """The keys that match a filter. `bare` is the same but faster, and has no other columns."""

    keys: Select[int]
    bare: Select[int]
    labels: dict[str, str]

    async def count(self, conn: Connection) -> int:
        query = self.bare.with_only_columns(func.count(), maintain_column_froms=True)
        return await conn.scalar(query) or 0


def status_condition(status: Status, today: date) -> Any:
    """The SQL form of `status_of`."""
    unresolved_prediction = and_(_c.kind == Kind.PREDICTION, _c.verdict.is_(None))
    match status:
        case Status.NOT_CHECKABLE:
            return _c.kind.in_(UNCHECKABLE)
        case Status.OPEN:
            return and_(unresolved_prediction, _c.due > today)
        case Status.DUE:
            return and_(unresolved_prediction, _c.due <= today)
        case Status.UNASSESSED:
            undated = and_(_c.verdict.is_(None), _c.due.is_(None))
            return or_(_c.kind.is_(None), *(and_(_c.kind == kind, undated) for kind in VERDICTS))
        case Status.VOID:
            kinds = [Kind.ASSERTION, Kind.PREDICTION]
        case Status.HELD_UP | Status.DID_NOT_HOLD:
            kinds = [Kind.PREDICTION]
        case Status.SUPPORTED | Status.CONTRADICTED:
            kinds = [Kind.ASSERTION]
    # The verdict implies the kind; naming it lets the status index be used.
    return and_(_c.kind.in_(kinds), _c.verdict == Verdict(status))


async def _select(
    conn: Connection, server: Server, wanted: Filter, today: date, up_to: int = 0
) -> _Selection:
    labels = {name: str(value) for name, value in wanted.conditions.items()}
    marked = [_c[name] == value for name in search.MARKED if (value := getattr(wanted, name))]
    where: list[Any] = []
    if wanted.place is Place.PREDICTIONS:
        where += [_c.kind == Kind.PREDICTION, _c.verdict.is_(None)]
    if wanted.status:
        where.append(status_condition(wanted.status, today))
    if wanted.speaker:
        people = await speakers.matching(conn, server, wanted.speaker, namesakes=False)
        where.append(_c.speaker_id.in_([person.id for person in people]))
        if len(people) == 1:
            labels["speaker"] = people[0].name
    if wanted.source:
        cited = await sources.matching(conn, server, wanted.source)
        where.append(_c.source_id.in_([source.id for source in cited]))
        if len(cited) == 1:
            labels["source"] = cited[0].title
        elif sources.referenced(wanted.source):
            labels["source"] = "(removed)"
    if wanted.member:
        where.append(_involves(wanted.member))

    listed = [_c.state == State.LISTED, _c.on_wall if wanted.place is Place.WALL else _c.in_ledger]
    # A speaker or source already belongs to the server, and has the narrower index.
    if not (wanted.speaker or wanted.source):
        listed.append(_c.server_id == server.id)
    if up_to:
        listed.append(_c.key <= key_of(server, up_to))
    keys = select(_c.key).where(*listed, *marked, *where)
    if wanted.search:
        if not (terms := search_terms(wanted.search)):
            keys = keys.where(false())
        elif search.uses_fts5(conn):
            matches = search.fts5_keys(server, wanted, terms)
            if up_to:
                matches = matches.where(matches.selected_columns.key <= key_of(server, up_to))
            keys = select(_c.key).where(_c.key.in_(matches), *where)
            return _Selection(keys, keys if where else matches, labels)
        else:
            keys = keys.where(search.postgres_condition(terms))
    return _Selection(keys, keys, labels)


def _involves(member: int) -> Any:
    odds, asked = t.forecasts.c, t.reactions.c
    return or_(
        exists().where(t.speakers.c.id == _c.speaker_id, t.speakers.c.member_id == member),
        exists().where(odds.statement_key == _c.key, odds.member_id == member),
        exists().where(
            asked.statement_key == _c.key, asked.member_id == member, asked.kind == Gesture.REMINDER
        ),
    )


def _ordered(selection: _Selection, wanted: Filter, *, backwards: bool) -> Select[int]:
    if wanted.place is Place.PREDICTIONS:
        if backwards:
            return selection.keys.order_by(_c.due.desc().nulls_first(), _c.key.desc())
        return selection.keys.order_by(_c.due.asc().nulls_last(), _c.key)
    rating = _RATING_SORTS.get(wanted.sort)
    columns: list[Any]
    if rating:
        query, columns = selection.keys, [_c[rating], _c.key]
    else:
        query, columns = selection.bare, [selection.bare.selected_columns.key]
    ascending = (wanted.sort is Sort.OLDEST) != backwards
    return query.order_by(*(column.asc() if ascending else column.desc() for column in columns))


async def page(
    conn: Connection, server: Server, wanted: Filter, index: int, today: date, up_to: int = 0
) -> Page:
    """A page past either end gives the nearest one. `up_to` leaves out any with a higher number."""
    selection = await _select(conn, server, wanted, today, up_to)
    total = await selection.count(conn)
    if not total:
        return Page(wanted, [], 0, 0, selection.labels)
    size = PAGE_SIZES[wanted.place]
    index = max(0, min(index, (total - 1) // size))
    start, end = index * size, min((index + 1) * size, total)
    if (
        wanted.sort in _RATING_SORTS
        and selection.bare is not selection.keys
        and total > MANY_MATCHES
    ):
        keys = await _keys_level_by_level(conn, server, wanted, range(start, end), today, up_to)
    else:
        # Skipping rows is the cost of a deep page, so approach it from the nearer end.
        backwards = start > total - end
        query = _ordered(selection, wanted, backwards=backwards)
        found = await conn.scalars(
            query.offset(total - end if backwards else start).limit(end - start)
        )
        keys = list(found)[:: -1 if backwards else 1]
    return Page(wanted, _listed(await by_keys(conn, keys)), index, total, selection.labels)


async def _keys_level_by_level(
    conn: Connection, server: Server, wanted: Filter, rows: range, today: date, up_to: int
) -> list[int]:
    """Sorting a common word's matches reads every one. Counting each rating level reads none."""
    rating, keys, passed = _RATING_SORTS[wanted.sort], list[int](), 0
    for level in [fixed] if (fixed := getattr(wanted, rating)) else range(5, -1, -1):
        changes: dict[str, Any] = {rating: level, "sort": Sort.NEWEST}
        one_level = replace(wanted, **changes)
        selection = await _select(conn, server, one_level, today, up_to)
        before, passed = passed, passed + await selection.count(conn)
        if passed > rows.start:
            query = _ordered(selection, one_level, backwards=False)
            keys += await conn.scalars(
                query.offset(max(rows.start - before, 0)).limit(len(rows) - len(keys))
            )
        if len(keys) == len(rows):
            break
    return keys


def _listed(found: list[Statement]) -> list[Statement]:
    return [statement for statement in found if statement.state is State.LISTED]


async def count(conn: Connection, server: Server, wanted: Filter, today: date) -> int:
    return await (await _select(conn, server, wanted, today)).count(conn)


async def has_unresolved(conn: Connection, server: Server, wanted: Filter, today: date) -> bool:
    keys = (await _select(conn, server, wanted, today)).keys
    return await conn.scalar(keys.where(_c.verdict.is_(None)).limit(1)) is not None


async def count_kindless(conn: Connection, server: Server, wanted: Filter, today: date) -> int:
    keys = (await _select(conn, server, wanted, today)).keys.where(_c.kind.is_(None))
    return await _Selection(keys, keys, {}).count(conn)


async def totals_without_each(
    conn: Connection, server: Server, wanted: Filter, today: date
) -> dict[str, int]:
    """How many statements each condition keeps from an empty page."""
    return {
        name: await count(conn, server, wanted.without(name), today) for name in wanted.conditions
    }


async def statuses(
    conn: Connection, server: Server, wanted: Filter, today: date
) -> Counter[Status]:
    keys = (await _select(conn, server, wanted, today)).keys
    groups = (_c.kind, _c.due, _c.verdict)
    totals: Counter[Status] = Counter()
    for kind, due, verdict, total in await conn.execute(
        keys.with_only_columns(*groups, func.count()).group_by(*groups)
    ):
        totals[status_of(kind, due, verdict, today)] += total
    return totals


async def random_quote(
    conn: Connection, server: Server, wanted: Filter, today: date, apart: int = 0
) -> Statement | None:
    """Every matching statement is equally likely, but for the one with the number `apart`."""
    if not wanted.conditions and server.next_number > _DRAWS:
        # Rejection sampling: of some random numbers, any one that is on the wall.
        numbers = set(random.sample(range(1, server.next_number), _DRAWS)) - {apart}
        if hit := (
            await conn.execute(_ONE_OF_DRAWS, {"draws": [key_of(server, n) for n in numbers]})
        ).first():
            return from_row(hit)
    selection = await _select(conn, server, wanted, today)
    others = selection.bare.where(selection.bare.selected_columns.key != key_of(server, apart))
    if not (total := await _Selection(others, others, {}).count(conn)):
        return None
    keys = list(await conn.scalars(others.offset(random.randrange(total)).limit(1)))
    return next(iter(_listed(await by_keys(conn, keys))), None)


async def has_several(conn: Connection, server: Server, wanted: Filter, today: date) -> bool:
    selection = await _select(conn, server, wanted, today)
    return await conn.scalar(selection.bare.offset(1).limit(1)) is not None


async def suggestions(
    conn: Connection,
    server: Server,
    typed: str,
    state: State,
    statuses: tuple[Status, ...],
    today: date,
) -> list[Statement]:
    """Statements to offer for an `id` option: by number, or by words among the latest."""
    query = select(_c.key).where(_c.server_id == server.id, _c.state == state)
    if statuses:
        wanted = or_(*(status_condition(status, today) for status in statuses))
        query = query.where(_c.in_ledger, _c.kind.is_not(None), wanted)
    digits = typed.strip().removeprefix("#")
    if digits.isdecimal() and len(digits) < 10:
        numbers = [int(digits), *range(int(digits) * 10, int(digits) * 10 + 10)]
        query = query.where(_c.key.in_([key_of(server, n) for n in numbers if n < 2**32]))
        return await by_keys(conn, list(await conn.scalars(query.order_by(_c.key))))
    query = query.where(*(_c.words.contains(term, autoescape=True) for term in typed_words(typed)))
    return await by_keys(conn, list(await conn.scalars(query.order_by(_c.key.desc()).limit(25))))


def filter_digest(code: str) -> str:
    return hashlib.blake2b(code.encode(), digest_size=10).hexdigest()


async def saved_filter(conn: Connection, server: Server, digest: str) -> str | None:
    mine = (saved_filters.c.server_id == server.id, saved_filters.c.digest == digest)
    code: str | None = await conn.scalar(select(saved_filters.c.code).where(*mine))
    return code


async def save_filter(conn: Connection, server: Server, code: str) -> None:
    digest = filter_digest(code)
    if not await saved_filter(conn, server, digest):
        stored = select(func.count()).where(saved_filters.c.server_id == server.id)
        quotas.FILTERS.check((await conn.scalar(stored) or 0) + 1)
        await conn.execute(
            insert(saved_filters).values(server_id=server.id, digest=digest, code=code)
        )
