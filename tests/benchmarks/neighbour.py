"""One server's heaviest jobs, and how long its neighbour waits meanwhile.

python -m tests.benchmarks.neighbour, with TEST_POSTGRES_URL set for PostgreSQL's rows.
"""

import asyncio
import gzip
import itertools
import random
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from tempfile import TemporaryDirectory

from bot.actions import (
    checking,
    erasing,
    exporting,
    importing,
    naming,
    sourcing,
    submit,
    undoing,
    visiting,
)
from bot.actions.progress import Progress
from bot.domain.errors import Refusal
from bot.domain.filters import Filter
from bot.domain.servers import Actor, Rank
from bot.domain.shares import act_for
from bot.formats.export import ExportFormat
from bot.queries import pages
from bot.store.migrate import open_database
from bot.ui.pages import page_card
from tests.benchmarks.synthetic import sentence
from tests.support import databases
from tests.support.world import open_world

HEAVY, ROWS = 77, 100_000
rng = random.Random(1)


class Neighbour:
    """Reads, checks, writes and is posted to, each in a loop of its own."""

    def __init__(self, world):
        self.world, self.db, self.count = world, world.db, itertools.count()

    async def arrive(self):
        member, now = 1000 + next(self.count), self.world.clock()
        act_for(self.world.guild.id, member)
        server = await visiting.arrive(self.db, self.world.guild.id, member, "Mia", now)
        return Actor(server, member, Rank.CURATOR, now)

    async def read(self):
        actor = await self.arrive()
        shown = await pages.page(self.db, actor, Filter(certainty=rng.randint(3, 5)))
        page_card(shown.page, actor.today, shown.forecasts).to_components()

    async def check(self):
        actor = await self.arrive()
        await checking.check_quote(self.db, actor.server, "The pier will close.", None, None)

    async def write(self):
        actor = await self.arrive()
        due = actor.today + timedelta(days=9000)
        await submit.predict(self.db, actor, "Mia", sentence(rng, 8), due, 70)

    async def post(self):
        courier, before = self.world.bot.courier, len(self.world.channel.history())
        self.world.clock.advance(days=1)
        await courier.sweep()
        await courier.drain()
        assert len(self.world.channel.history()) > before

    async def slowest_during(self, job):
        async def repeat(step, rest):
            slowest = 0
            while not job.done():
                # Counted from when it should have begun, so that a stalled loop shows.
                due = time.perf_counter() + rest
                await asyncio.sleep(rest)
                await step()
                slowest = max(slowest, time.perf_counter() - due)
            return slowest

        steps = [(self.read, 0.1), (self.check, 0.5), (self.write, 0.3), (self.post, 1)]
        return await asyncio.gather(*itertools.starmap(repeat, steps))


def heavy_jobs(world):
    db = world.db

    async def admin(member=1):
        act_for(HEAVY, member)
        server = await visiting.arrive(db, HEAVY, member, "Ada", world.clock())
        return Actor(server, member, Rank.ADMIN, world.clock())

    async def by_many(count, work):
        async def one(member):
            await work(await admin(member))

        await asyncio.gather(*map(one, range(1, count + 1)))

    rows = (f"{n} {sentence(rng, 10)},{'Ana' if n % 2 else 'Bo'} Lind\n" for n in range(ROWS))
    table = ("quote,speaker\n" + "".join(rows)).encode()
    talk = "".join(f"{'Cy' if n % 2 else 'Di'} Ray: {sentence(rng, 30)}.\n" for n in range(9900))
    stammer = "Cy Ray: Hello there.\nDi Ray: " + "um " * 60_000 + "\nCy Ray: Yes we do."

    async def bring():
        actor, progress = await admin(), Progress()
        reading = await importing.read(table, actor.today, progress)
        await importing.preview(db, actor.server, reading, private_too=True)
        report = await importing.commit(
            db, actor, reading, "quotes.csv", progress, review=False, private_too=True
        )
        assert len(report.new) == ROWS

    bomb = gzip.compress(b"quote,speaker\n" + b"a b,c\n" * 15_000_000)

    async def too_long():
        with suppress(Refusal):
            await importing.read(bomb, (await admin()).today, Progress())
            raise AssertionError("It was not refused")

    async def export(actor):
        await exporting.export_server(db, actor.server, ExportFormat.JSON, len, Progress())

    async def search(actor):
        await pages.page(db, actor, replace(Filter(search="the"), speaker="Lind"), 9000)

    async def add_talks():
        for title, text in (("Long", talk), ("Stammer", stammer)):
            await sourcing.add(db, await admin(), text.encode(), title, None, None, None)

    async def stammering(actor):
        await checking.check_quote(db, actor.server, "um " * 660, None, None)

    async def merge():
        await naming.merge(db, await admin(), "Ana Lind", ("Bo Lind", None))

    async def undo():
        await undoing.undo(db, await admin(), None)

    async def erase():
        await erasing.erase_server(db, (await admin()).server)

    yield "Import 100,000 rows", bring
    yield "Refuse 15 million rows", too_long
    yield "Four exports", lambda: by_many(4, export)
    yield "200 deep searches at once", lambda: by_many(200, search)
    yield "Add a transcript of 300,000 words", add_talks
    yield "Six checks of “um” × 660", lambda: by_many(6, stammering)
    yield "Merge 50,000 statements", merge
    yield "Undo the import", undo
    yield "Import it again", bring
    yield "Erase the server", erase


@asynccontextmanager
async def address_of(backend):
    if backend == "postgres":
        async with databases.empty_postgres() as url:
            yield url
    else:
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/ledger.db"


async def settled_neighbour(world):
    await world.admin.run("setup daily", channel=world.channel, time="07:00")
    talk = "Ana Ruiz: The pier will close.\nBo Lind: It will not.\nAna Ruiz: We shall see."
    await world.curator.upload("source add", "talk.txt", talk, title="Talk")
    return Neighbour(world)


async def main():
    print("| Database | Job | Took | Read | Check | Write | Post |\n" + "|---" * 7 + "|")
    for backend in databases.BACKENDS:
        async with address_of(backend) as url, open_database(url) as db, open_world(db) as world:
            neighbour = await settled_neighbour(world)
            for name, work in heavy_jobs(world):
                began, job = time.perf_counter(), asyncio.create_task(work())
                waits = await neighbour.slowest_during(job)
                await job
                figures = " | ".join(f"{one:.2f}" for one in waits)
                print(
                    f"| {backend} | {name} | {time.perf_counter() - began:.0f} | {figures} |",
                    flush=True,
                )


if __name__ == "__main__":
    asyncio.run(main())
