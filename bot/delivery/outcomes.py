"""Recording how an attempt ended. Each function runs in its caller's transaction."""

from datetime import datetime, timedelta

from bot.delivery.kinds import KINDS
from bot.delivery.letters import Desk
from bot.domain.posts import FeedName, Post, PostKind, Problem
from bot.domain.servers import Server
from bot.store import feeds, posts
from bot.store.database import Connection

_ALERT_LIFETIME = timedelta(days=30)
# Discord's brief failures are not worth an admin's attention; this many in a row are.
_QUIET_FAILURES = 8
# Longer than the wait between weekly posts. A trouble that returns after this is news again.
_SAME_TROUBLE_WITHIN = timedelta(days=8)


async def delivered(
    conn: Connection, server: Server, post: Post, message_id: int, now: datetime, *, redraw: bool
) -> bool:
    """False if another claim has taken the post over; that one will find the message."""
    if not await posts.release(
        conn, post, now if redraw else None, message_id=message_id, failures=0, details=post.details
    ):
        return False
    await _count_as_posted(
        conn, server, post, now, last_success_at=post.unsure_until, alerted=False
    )
    return True


async def given_up(
    conn: Connection,
    server: Server,
    post: Post,
    now: datetime,
    problem: Problem = Problem.UNCONFIRMED,
) -> None:
    """The message may be there, and there is no way to look. Silence beats posting twice."""
    if await posts.release(conn, post, None):
        await _count_as_posted(conn, server, post, now)
        await report(conn, server, KINDS[post.kind].feed, problem, post.channel_id, now, alert=True)


async def failed(
    conn: Connection,
    server: Server,
    post: Post,
    problem: Problem,
    channel_id: int | None,
    now: datetime,
    retry_at: datetime,
) -> None:
    if not await posts.release(conn, post, retry_at, failures=post.failures + 1):
        return
    if (feed := KINDS[post.kind].feed) and not post.message_id:
        sharing = [kind.name for kind in KINDS.values() if kind.feed is feed]
        await posts.postpone(conn, server, sharing, retry_at)
        alert = problem is not Problem.UNREACHABLE or post.failures >= _QUIET_FAILURES
        await report(conn, server, feed, problem, channel_id, now, alert=alert)


async def report(
    conn: Connection,
    server: Server,
    name: FeedName | None,
    problem: Problem,
    channel_id: int | None,
    now: datetime,
    *,
    alert: bool,
) -> None:
    """Keep the problem for /setup status, and owe the admins one alert for each cause."""
    if name is None:
        return
    settings = await feeds.load(conn, server)
    if settings[name].alerted and not alert:
        return  # A passing trouble must not hide the one that needs an admin.
    told = any(
        feed.alerted
        and (feed.problem, feed.problem_channel_id) == (problem, channel_id)
        and now - (feed.problem_at or now) < _SAME_TROUBLE_WITHIN
        for feed in settings.values()
    )
    await feeds.change(
        conn,
        server,
        name,
        problem=problem,
        problem_channel_id=channel_id,
        problem_at=now,
        alerted=alert,
    )
    if alert and not told:
        await posts.owe(
            conn,
            server,
            PostKind.ALERT,
            now,
            details={"feed": name},
            expires_at=now + _ALERT_LIFETIME,
        )


async def _count_as_posted(
    conn: Connection, server: Server, post: Post, now: datetime, **feed_values: object
) -> None:
    kind = KINDS[post.kind]
    if kind.posted:
        await kind.posted(Desk(conn, server, post, now))
    if kind.feed and (values := kind.remembered(post) | feed_values):
        await feeds.change(conn, server, kind.feed, **values)
