"""Turning the passage of time into posts owed."""

import logging
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from bot.domain.posts import (
    DUE_KINDS,
    MOST_SINGLE_NOTICES,
    Feed,
    FeedName,
    Feeds,
    Post,
    PostKind,
    latest_date,
)
from bot.domain.servers import Server
from bot.store import announcements, feeds, posts
from bot.store.announcements import Unresolved
from bot.store.database import Connection

log = logging.getLogger(__name__)

REMINDER_AFTER = timedelta(days=7)
DIGEST_EVERY = timedelta(days=30)


async def plan(conn: Connection, server: Server, settings: Feeds, now: datetime) -> None:
    """Call under the server's lock: a feed moves on in the transaction that records its post."""
    for name, plan_feed in ((FeedName.DAILY, _plan_daily), (FeedName.NOTICES, _plan_notices)):
        feed = settings[name]
        if feed.next_at and feed.is_ahead_of(now):
            log.warning("The clock went back: replanning %s in server %s", name, server.guild_id)
            await feeds.rewind(conn, server, feed, now)
        elif feed.next_at and feed.next_at <= now:
            await plan_feed(conn, server, feed, now)


async def _plan_daily(conn: Connection, server: Server, feed: Feed, now: datetime) -> None:
    schedule, last_day = feed.schedule(server), feed.last_day
    day = schedule.latest_day(now)
    if (last_day is None or day > last_day) and now < (expiry := schedule.expiry(day)):
        last_day = day
        if not await posts.has_daily(conn, server, day):  # A clock can pass a day twice.
            details = {"day": day.isoformat()}
            await posts.owe(
                conn, server, PostKind.DAILY, schedule.slot(day), details=details, expires_at=expiry
            )
    await feeds.change(
        conn, server, feed.name, last_day=last_day, next_at=schedule.next_after(now, last_day)
    )


async def _plan_notices(conn: Connection, server: Server, feed: Feed, now: datetime) -> None:
    schedule = feed.schedule(server)
    await feeds.change(conn, server, feed.name, next_at=schedule.next_after(now))
    day = schedule.latest_day(now)
    if not (unresolved := await announcements.unresolved(conn, server, day)):
        return
    if any(one.raised_on and one.raised_on > latest_date(now) for one in unresolved):
        await announcements.redate(conn, server, day)
    # Posts that certainly have not gone out are planned afresh, so a backlog becomes a digest.
    waiting: list[Post] = []
    in_flight: set[tuple[int, date | None]] = set()
    for post in await posts.unsent(conn, server, DUE_KINDS):
        if post.leased or post.unsure_from:
            in_flight.update((await posts.subject_dues(conn, post)).items())
        else:
            waiting.append(post)
    await posts.drop(conn, waiting)
    retry_at = max((post.attempt_at or now for post in waiting), default=now)
    free = [one for one in unresolved if (one.number, one.due) not in in_flight]
    for kind, group in _groups(free, day, backlog=len(in_flight)):
        about = [(one.number, one.due) for one in group]
        await posts.owe(conn, server, kind, now, about=about, not_before=max(retry_at, now))


def _groups(
    unresolved: Sequence[Unresolved], day: date, backlog: int
) -> list[tuple[PostKind, list[Unresolved]]]:
    def quiet_for(one: Unresolved, span: timedelta) -> bool:
        return one.raised_on is not None and one.raised_on + span <= day

    fresh = [one for one in unresolved if one.raised_on is None]
    notices = [fresh] if len(fresh) + backlog > MOST_SINGLE_NOTICES else [[one] for one in fresh]
    a_week_old = [one for one in unresolved if not one.reminded and quiet_for(one, REMINDER_AFTER)]
    reminded = [one for one in unresolved if one.reminded]
    monthly = reminded if any(quiet_for(one, DIGEST_EVERY) for one in reminded) else []
    groups = [(PostKind.NOTICE, group) for group in notices]
    groups += [(PostKind.REMINDER, a_week_old), (PostKind.MONTHLY, monthly)]
    return [(kind, group) for kind, group in groups if group]
