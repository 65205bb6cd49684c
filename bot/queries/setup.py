"""A server's settings, its deliveries and its imports."""

from dataclasses import dataclass
from datetime import datetime

from bot.domain.posts import FeedName, Feeds
from bot.domain.servers import Actor
from bot.store import backlog, batches, feeds
from bot.store.batches import Batch
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Progress:
    # What is left for the daily post in this round, all that it draws on, and posts yet to go.
    remaining: int
    wall: int
    owed: int
    overdue_since: datetime | None = None


async def settings(db: Database, viewer: Actor) -> Feeds:
    async with db.read() as conn:
        return await feeds.load(conn, viewer.server)


async def progress(db: Database, viewer: Actor) -> Progress:
    async with db.read() as conn:
        pool = (await feeds.load(conn, viewer.server))[FeedName.DAILY].pool
        return Progress(
            await feeds.quotes_remaining(conn, viewer.server, pool),
            await feeds.pool_size(conn, viewer.server, pool),
            await backlog.owed(conn, viewer.now, viewer.server),
            (await backlog.overdue(conn, viewer.now, viewer.server)).get(viewer.server.guild_id),
        )


async def imports(db: Database, viewer: Actor) -> list[Batch]:
    async with db.read() as conn:
        return await batches.latest(conn, viewer.server)
