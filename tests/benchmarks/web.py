"""The web site of a server of 100,000 public statements: python -m tests.benchmarks.web

Pages are timed from a loopback request to the last byte. The flood comes from another process.
"""

import asyncio
import multiprocessing
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp.test_utils import unused_port
from sqlalchemy import update

from bot.actions import publishing
from bot.domain.filters import Filter
from bot.store import tables
from bot.store.migrate import open_database
from bot.web import server
from tests.benchmarks import speed
from tests.benchmarks.neighbour import settled_neighbour
from tests.benchmarks.synthetic import VOCABULARY, fill
from tests.support.world import open_world

RUNS, FLOOD_SECONDS, FLOODERS = 40, 15, 200
QUERIES = {
    "No filter": "",
    "Last page": "page=9999",
    "Certainty and debate": "certainty=1&debate=5",
    "Status, by rating": "status=open&sort=most-certain",
    "Part of every speaker's name": "speaker=speak",
    "Rare word": f"search={VOCABULARY[5000]}",
    "Commonest word": "search=the",
    "Every filter": "search=the&certainty=2&debate=3&kind=opinion&status=not-checkable"
    "&speaker=1&source=1&sort=most-debatable",
}


def flood(address, posing):
    async def run():
        statuses, until, clients = Counter(), time.monotonic() + FLOOD_SECONDS, count()

        async def hammer(session):
            while time.monotonic() < until:
                headers = {"X-Forwarded-For": f"192.0.2.{next(clients) % 250}"} if posing else {}
                async with session.get(f"{address}?search=the", headers=headers) as response:
                    await response.read()
                    statuses[response.status] += 1

        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            await asyncio.gather(*(hammer(session) for _ in range(FLOODERS)))
        return dict(statuses)

    return asyncio.run(run())


async def time_pages(db, address):
    async def discord_page():
        await speed.product(
            db, speed.LARGE, Filter(sort=speed.any_sort()), speed.rng.randrange(31_000)
        )

    async with aiohttp.ClientSession() as session:

        async def get(query):
            async with session.get(f"{address}?{query}", raise_for_status=True) as response:
                sizes.append(len(await response.read()))

        sizes = []
        print(f"The first page after a change: {await speed.timed(lambda: get('')):.0f} ms")
        for name, query in QUERIES.items():
            pairs = [
                (await speed.timed(lambda: get(query)), await speed.timed(discord_page))
                for _ in range(RUNS)
            ]
            web, discord = map(statistics.median, zip(*pairs, strict=True))
            print(
                f"| {name} | {web:.0f} | {discord:.0f} | {web / discord:.1f}× | "
                f"{sizes[-1] / 1000:.0f} KB |",
                flush=True,
            )


async def main(folder):
    port = unused_port()
    address = f"http://127.0.0.1:{port}/large/ledger"
    async with (
        open_database(f"sqlite:///{folder}/ledger.db") as db,
        open_world(db, web_port=port) as world,
        server.serving(db, world.settings, world.clock),
    ):
        large = await fill(db, speed.LARGE, 100_000)
        async with db.write(large) as conn:
            await conn.execute(update(tables.speakers).values(on_web=True))
        await publishing.set_site(db, await speed.viewer(db, speed.LARGE), True, "large", "Large")
        await time_pages(db, address)
        neighbour = await settled_neighbour(world)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            for posing in (False, True):
                job = asyncio.wrap_future(pool.submit(flood, address, posing))
                waits = ", ".join(f"{one:.2f}" for one in await neighbour.slowest_during(job))
                print(
                    f"Flood from {250 if posing else 1}: {await job}; "
                    f"read, check, write, post: {waits} s"
                )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        asyncio.run(main(temporary))
