"""A server's settings, its deliveries and its imports."""

from dataclasses import dataclass

from bot.domain.filters import Filter, Place
from bot.domain.posts import Feeds
from bot.domain.servers import Actor
from bot.store import batches, browse, feeds, posts
from bot.store.batches import Batch
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Progress:
    # Wall quotes not yet posted in this round, all wall quotes, and posts waiting to be sent.
    remaining: int
    wall: int
    owed: int


async def settings(db: Database, viewer: Actor) -> Feeds:
    async with db.read() as conn:
        return await feeds.load(conn, viewer.server)


async def progress(db: Database, viewer: Actor) -> Progress:
    async with db.read() as conn:
        return Progress(
            await feeds.quotes_remaining(conn, viewer.server),
            await browse.count(conn, viewer.server, Filter(Place.WALL), viewer.today),
            await posts.owed_count(conn, viewer.server),
        )


async def imports(db: Database, viewer: Actor) -> list[Batch]:
    async with db.read() as conn:
        return await batches.latest(conn, viewer.server)
