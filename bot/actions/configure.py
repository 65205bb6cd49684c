"""An admin's settings for the daily quote, due notices and curators."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.domain.posts import FeedName, Feeds, PostKind
from bot.domain.servers import Actor, Server
from bot.store import feeds, posts, servers
from bot.store.database import Connection, Database


async def set_feed(
    db: Database, actor: Actor, name: FeedName, zone: ZoneInfo | None, **given: Any
) -> tuple[Server, Feeds]:
    """Start or change a feed. A setting that is not given stays as it was."""
    values = {setting: value for setting, value in given.items() if value is not None}
    async with db.write(actor.server) as conn:
        server = await servers.reload(conn, actor.server)
        for feed in (await feeds.load(conn, server)).values():
            if feed.is_ahead_of(actor.now):
                await feeds.rewind(conn, server, feed, actor.now)
        before = await feeds.load(conn, server)
        rezoned = zone is not None and zone.key != server.timezone
        if zone and rezoned:
            server = await servers.change(conn, server, timezone=zone.key)
            await _carry_last_day(conn, server, before, actor.now)
        await feeds.change(conn, server, name, paused=False, alerted=False, **values)
        current = await feeds.load(conn, server)
        daily = current[FeedName.DAILY]
        awaits_sweep = daily.next_at is not None and daily.next_at <= actor.now
        moved = rezoned or name is FeedName.DAILY
        if daily.channel_id and not daily.paused and moved and not awaits_sweep:
            next_at = daily.schedule(server).next_after(actor.now, daily.last_day)
            await feeds.change(conn, server, FeedName.DAILY, next_at=next_at)
        if current.notices_channel:
            await feeds.change(conn, server, FeedName.NOTICES, next_at=actor.now)
        await posts.retry_now(conn, server, actor.now)
        return server, await feeds.load(conn, server)


async def pause(db: Database, actor: Actor, names: list[FeedName]) -> None:
    async with db.write(actor.server) as conn:
        for name in names:
            await feeds.change(conn, actor.server, name, paused=True, next_at=None, alerted=False)
        await posts.retry_now(conn, actor.server, actor.now)


async def stop_pinging(db: Database, actor: Actor, name: FeedName) -> None:
    async with db.write(actor.server) as conn:
        await feeds.change(conn, actor.server, name, role_id=None)


async def set_curator_role(db: Database, actor: Actor, role_id: int | None) -> Server:
    async with db.write(actor.server) as conn:
        return await servers.change(conn, actor.server, curator_role_id=role_id)


async def set_members(
    db: Database, actor: Actor, review: bool | None, hourly: int | None
) -> Server:
    async with db.write(actor.server) as conn:
        old = await servers.reload(conn, actor.server)
        review = old.member_review if review is None else review
        return await servers.change(
            conn, old, member_review=review, member_hourly=hourly or old.member_hourly
        )


async def _carry_last_day(conn: Connection, server: Server, before: Feeds, now: datetime) -> None:
    """The last post counts for its date in the new zone too, so no day gets a second one."""
    daily = before[FeedName.DAILY]
    unsent = await posts.unsent(conn, server, [PostKind.DAILY])
    still_coming = any(post.expires_at and post.expires_at > now for post in unsent)
    if daily.last_day and (posted_at := now if still_coming else daily.last_success_at):
        last_day = max(daily.last_day, server.date_at(posted_at))
        await feeds.change(conn, server, FeedName.DAILY, last_day=last_day)
