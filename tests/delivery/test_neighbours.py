"""A server that is busy with its own large change holds up no other server's posts."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.delivery.courier import CLAIMS_AT_ONCE
from bot.store import servers
from bot.store.database import Database
from bot.store.stretches import long_write
from tests.delivery.test_schedule import dailies
from tests.loopback.rig import eventually

pytestmark = pytest.mark.sql


async def test_busy_servers_wait_alone(world):
    # Enough to take every place, both in this process and in another.
    crowd = [await world.neighbour() for _ in range(2 * CLAIMS_AT_ONCE)]
    for community in [*crowd, world]:
        await community.admin.run("setup daily", channel=community.channel)
    async with world.db.read() as conn:
        busy = [await servers.find(conn, community.guild.id) for community in crowd]
    elsewhere = Database(world.db.url.render_as_string(hide_password=False))

    async with changing(world.db, busy[::2]), changing(elsewhere, busy[1::2]):
        world.clock.advance(hours=1)
        for server in busy:
            world.bot.courier.wake(server)
        await world.bot.courier.sweep()
        await eventually(lambda: dailies(world), 10)
        assert not any(map(dailies, crowd))
    await elsewhere.close()
    await world.bot.courier.drain()
    await world.sweep()
    assert [len(dailies(community)) for community in crowd] == [1] * len(crowd)


@asynccontextmanager
async def changing(db, busy):
    begun, done = asyncio.Semaphore(0), asyncio.Event()

    async def change(server):
        async with long_write(db, server) as stretch, stretch.aside():
            begun.release()
            await done.wait()

    tasks = [asyncio.create_task(change(server)) for server in busy]
    for _ in busy:
        await begun.acquire()
    try:
        yield
    finally:
        done.set()
        await asyncio.gather(*tasks)
