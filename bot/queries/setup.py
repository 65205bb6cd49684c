"""A server's settings, its deliveries and its imports."""

from dataclasses import dataclass
from datetime import datetime

from bot.domain.filters import Filter, Place
from bot.domain.posts import Feeds
from bot.domain.servers import Actor
from bot.store import backlog, batches, browse, feeds
from bot.store.batches import Batch
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Progress:
    # Wall quotes not yet posted in this round, all wall quotes, and posts waiting to be sent.
    remaining: int
    wall: int
    owed: int
    overdue_since: datetime | None = None


async def settings(db: Database, viewer: Actor) -> Feeds:
    async with db.read() as conn:
        return await feeds.load(conn, viewer.server)


async def progress(db: Database, viewer: Actor) -> Progress:
    async with db.read() as conn:
        return Progress(
            await feeds.quotes_remaining(conn, viewer.server),
            await browse.count(conn, viewer.server, Filter(Place.WALL), viewer.today),
            await backlog.owed(conn, viewer.now, viewer.server),
            (await backlog.overdue(conn, viewer.now, viewer.server)).get(viewer.server.guild_id),
        )


async def imports(db: Database, viewer: Actor) -> list[Batch]:
    async with db.read() as conn:
        return await batches.latest(conn, viewer.server)
