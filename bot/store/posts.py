"""The outbox: one row for each post owed. A claim on a row is a lease that runs out."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import (
    Row,
    Update,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    union_all,
    update,
)

from bot.domain.posts import (
    FURTHEST_ATTEMPT,
    FURTHEST_DAILY,
    FURTHEST_NOTICES,
    FeedName,
    Post,
    PostKind,
    latest_date,
)
from bot.domain.servers import Server
from bot.domain.statements import Statement
from bot.store import reactions
from bot.store.database import Connection
from bot.store.statements import by_keys
from bot.store.tables import feeds, key_of, number_of, post_subjects, posts, servers, statements

_c = posts.c
_UNSENT = (_c.message_id.is_(None), _c.attempt_at.is_not(None))
_KEPT_FOR = timedelta(days=30)
_WITH_WORK = select(servers).where(
    servers.c.id.in_(
        union_all(
            select(feeds.c.server_id).where(feeds.c.next_at <= bindparam("now")),
            select(_c.server_id).where(_c.attempt_at <= bindparam("now")),
            select(_c.server_id).where(_c.attempt_at > bindparam("furthest_attempt")),
            select(feeds.c.server_id).where(
                # Implied by each case below, and lets the index pass over the everyday feeds.
                feeds.c.next_at > bindparam("after_tomorrow"),
                (feeds.c.next_at > bindparam("furthest_daily"))
                | (feeds.c.last_day > bindparam("latest_date"))
                | (
                    (feeds.c.name == FeedName.NOTICES)
                    & (feeds.c.next_at > bindparam("furthest_notices"))
                ),
            ),
        )
    ),
    servers.c.removed_at.is_(None),
    servers.c.busy_until.is_(None),
)
_NEXT_DUE = (
    select(_c.id)
    .where(_c.server_id == bindparam("server"), _c.attempt_at <= bindparam("now"))
    .order_by(_c.id)
    .limit(1)
)
_CLAIM = (
    update(posts)
    .where(_c.id == _NEXT_DUE.scalar_subquery())
    .values(attempt_at=bindparam("until"), leased=True, claims=_c.claims + 1)
    .returning(posts)
)
_OWE = insert(posts).returning(_c.id)
_DAILY_OF_DAY = select(_c.id).where(
    _c.server_id == bindparam("server"),
    _c.kind == PostKind.DAILY,
    _c.details["day"].as_string() == bindparam("day"),
)
_CLAIMS = select(_c.claims).where(_c.id == bindparam("post"))
_CHANGE_IF_HELD = update(posts).where(_c.id == bindparam("post"), _c.claims == bindparam("claim"))


def _post(row: Row[Any]) -> Post:
    return Post(**{**row._asdict(), "kind": PostKind(row.kind)})


async def servers_with_work(conn: Connection, now: datetime) -> list[Server]:
    """Those with something due, or with something that a wrong clock left in the future."""
    limits = {
        "now": now,
        "furthest_attempt": now + FURTHEST_ATTEMPT,
        "furthest_daily": now + FURTHEST_DAILY,
        "furthest_notices": now + FURTHEST_NOTICES,
        "after_tomorrow": now + timedelta(hours=30),
        "latest_date": latest_date(now),
    }
    return [Server(*row) for row in await conn.execute(_WITH_WORK, limits)]


async def has_daily(conn: Connection, server: Server, day: date) -> bool:
    found = await conn.scalar(_DAILY_OF_DAY, {"server": server.id, "day": day.isoformat()})
    return found is not None


async def bring_back(conn: Connection, server: Server, now: datetime, lease_end: datetime) -> bool:
    """Reschedule what a wrong clock left in the future. Whether any is now due."""
    stranded = update(posts).where(
        _c.server_id == server.id, _c.attempt_at > now + FURTHEST_ATTEMPT
    )
    # A claim keeps its time to finish.
    await conn.execute(stranded.where(_c.leased).values(attempt_at=lease_end))
    return bool((await conn.execute(stranded.values(attempt_at=now))).rowcount)


async def has_work(conn: Connection, server: Server, now: datetime) -> bool:
    return await conn.scalar(_NEXT_DUE, {"server": server.id, "now": now}) is not None


async def owe(
    conn: Connection,
    server: Server,
    kind: PostKind,
    now: datetime,
    *,
    about: Iterable[tuple[int, date | None]] = (),
    details: dict[str, Any] | None = None,
    expires_at: datetime | None = None,
    not_before: datetime | None = None,
    sent_as: tuple[int, int] | None = None,
) -> None:
    """Record a post. `about` gives the number and due date of each statement it concerns.

    `sent_as` is the channel and message of one that went out as a reply, and may need edits.
    """
    row = {
        "server_id": server.id,
        "kind": kind,
        "nonce": secrets.token_hex(12),
        "details": details or {},
        "owed_at": now,
        "expires_at": expires_at,
        "attempt_at": not_before or now,
    }
    if sent_as:
        row |= {"channel_id": sent_as[0], "message_id": sent_as[1], "attempt_at": None}
    post_id = await conn.scalar(_OWE, row)
    if subjects := [
        {"post_id": post_id, "statement_key": key_of(server, number), "due": due}
        for number, due in about
    ]:
        await conn.execute(insert(post_subjects), subjects)


async def claim(conn: Connection, server: Server, now: datetime, until: datetime) -> Post | None:
    row = (await conn.execute(_CLAIM, {"server": server.id, "now": now, "until": until})).first()
    return _post(row) if row else None


async def change(conn: Connection, post: Post, **values: Any) -> Post | None:
    """Update a claimed post. None means that the lease ran out and another claim took over."""
    held = {"post": post.id, "claim": post.claims}
    changed = (await conn.execute(_CHANGE_IF_HELD, held | values)).rowcount
    return replace(post, **values) if changed else None


async def holds(conn: Connection, post: Post) -> bool:
    claims: int | None = await conn.scalar(_CLAIMS, {"post": post.id})
    return claims == post.claims


async def release(conn: Connection, post: Post, retry_at: datetime | None, **values: Any) -> bool:
    return await change(conn, post, attempt_at=retry_at, leased=False, **values) is not None


async def unsent(conn: Connection, server: Server, kinds: Collection[PostKind]) -> list[Post]:
    query = select(posts).where(_c.server_id == server.id, _c.kind.in_(kinds), *_UNSENT)
    return [_post(row) for row in await conn.execute(query.order_by(_c.id))]


async def last_sent_at(conn: Connection, server: Server, kind: PostKind) -> datetime | None:
    latest = select(func.max(_c.unsure_until)).where(_c.server_id == server.id, _c.kind == kind)
    sent_at: datetime | None = await conn.scalar(latest)
    return sent_at


async def drop(conn: Connection, dropped: Iterable[Post]) -> None:
    if ids := [post.id for post in dropped]:
        await conn.execute(delete(posts).where(_c.id.in_(ids)))


async def postpone_feed(conn: Connection, server: Server, feed: FeedName, until: datetime) -> None:
    await postpone(conn, server, [kind for kind in PostKind if kind.feed is feed], until)


async def postpone(
    conn: Connection, server: Server, kinds: Collection[PostKind], until: datetime
) -> None:
    """One failure speaks for a feed's other posts, which need not each be tried."""
    waiting = (_c.server_id == server.id, _c.kind.in_(kinds), ~_c.leased, _c.attempt_at < until)
    await conn.execute(update(posts).where(*waiting, *_UNSENT).values(attempt_at=until))


async def is_stalled(conn: Connection, server: Server, now: datetime) -> bool:
    return bool(await conn.scalar(select(exists().where(*_stalled(server, now)))))


async def retry_now(conn: Connection, server: Server, now: datetime) -> None:
    await conn.execute(update(posts).where(*_stalled(server, now)).values(attempt_at=now))


def _stalled(server: Server, now: datetime) -> tuple[Any, ...]:
    held_back = (_c.kind != PostKind.REVIEW) | (_c.failures > 0)
    return (_c.server_id == server.id, _c.attempt_at > now, ~_c.leased, held_back)


async def redraw(conn: Connection, server: Server, number: int, now: datetime) -> None:
    """Owe an edit to every post that shows this statement."""
    await _redraw(conn, post_subjects.c.statement_key == key_of(server, number), now)


async def redraw_speaker(conn: Connection, speaker_id: int, now: datetime) -> None:
    await redraw_where(conn, statements.c.speaker_id == speaker_id, now)


async def redraw_batch(conn: Connection, batch_id: int, now: datetime) -> None:
    await redraw_where(conn, statements.c.batch_id == batch_id, now)


async def redraw_where(conn: Connection, condition: Any, now: datetime) -> None:
    keys = select(statements.c.key).where(condition)
    await _redraw(conn, post_subjects.c.statement_key.in_(keys), now)


async def settle(conn: Connection, server: Server, kind: PostKind, now: datetime) -> None:
    """Owe one last edit to the posts of a kind."""
    unsettled = (
        _c.server_id == server.id,
        _c.kind == kind,
        _c.details["settled"].as_string().is_(None),
    )
    await conn.execute(_owing_an_edit(now).where(*unsettled).values(details={"settled": "yes"}))


async def _redraw(conn: Connection, subject: Any, now: datetime) -> None:
    showing = _c.id.in_(select(post_subjects.c.post_id).where(subject))
    await conn.execute(_owing_an_edit(now).where(showing))


def _owing_an_edit(now: datetime) -> Update:
    # Taking the claim keeps an edit in flight from marking this newer change as shown.
    sent = update(posts).where(_c.message_id.is_not(None))
    return sent.values(attempt_at=now, leased=False, claims=_c.claims + 1, failures=0)


async def add_subject(conn: Connection, server: Server, post: Post, number: int) -> None:
    """Unless the statement has been deleted meanwhile."""
    row = select(literal(post.id), statements.c.key).where(
        statements.c.key == key_of(server, number)
    )
    await conn.execute(insert(post_subjects).from_select(["post_id", "statement_key"], row))


async def members_to_remind(conn: Connection, post: Post) -> list[int]:
    return await reactions.to_remind(
        conn, select(post_subjects.c.statement_key).where(post_subjects.c.post_id == post.id)
    )


async def subject_dues(conn: Connection, post: Post) -> dict[int, date | None]:
    """The due date that each statement had when the post was planned, soonest first."""
    s = post_subjects.c
    query = (
        select(s.statement_key, s.due).where(s.post_id == post.id).order_by(s.due, s.statement_key)
    )
    return {number_of(key): due for key, due in await conn.execute(query)}


async def subjects(conn: Connection, server: Server, numbers: Iterable[int]) -> list[Statement]:
    return await by_keys(conn, [key_of(server, number) for number in numbers])


async def owed_count(conn: Connection, server: Server | None = None) -> int:
    query = select(func.count()).select_from(posts.join(servers)).where(*_UNSENT)
    scope = _c.server_id == server.id if server else servers.c.removed_at.is_(None)
    return await conn.scalar(query.where(scope)) or 0


async def prune(conn: Connection, now: datetime) -> None:
    """Forget finished posts, except those that may yet have a verdict to show or take back."""
    unresolved = exists().where(
        post_subjects.c.post_id == _c.id,
        statements.c.key == post_subjects.c.statement_key,
        statements.c.verdict.is_(None) | _c.kind.in_([PostKind.NOTICE, PostKind.VERDICT]),
    )
    finished = (_c.attempt_at.is_(None), _c.owed_at < now - _KEPT_FOR)
    await conn.execute(
        delete(posts).where(*finished, ~unresolved | _c.kind.in_([PostKind.DAILY, PostKind.NUDGE]))
    )
