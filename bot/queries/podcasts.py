"""The podcasts that a server follows. Their addresses can be secrets, so only admins get them."""

from dataclasses import dataclass

from bot.domain.podcasts import Episode, Podcast
from bot.domain.servers import Actor, Rank
from bot.store import podcasts
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Followed:
    podcast: Podcast
    taken: list[Episode]


async def followed(db: Database, viewer: Actor) -> list[Podcast]:
    if viewer.rank < Rank.ADMIN:
        return []
    async with db.read() as conn:
        return await podcasts.of(conn, viewer.server)


async def with_episodes(db: Database, viewer: Actor) -> list[Followed]:
    every = await followed(db, viewer)
    async with db.read() as conn:
        return [
            Followed(one, await podcasts.episodes_of(conn, one, taken_only=True)) for one in every
        ]
