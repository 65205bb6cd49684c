"""Calling actions directly, for what simcord cannot do: two things at the same moment."""

import asyncio

from bot.domain.servers import Actor, Rank
from bot.store import servers


async def acting(world, person):
    async with world.db.read() as conn:
        return Actor(await servers.find(conn, world.guild.id), person.id, Rank.ADMIN, world.clock())


def gathered(*work):
    return asyncio.gather(*work, return_exceptions=True)
