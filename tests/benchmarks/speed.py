"""Read speed on a million statements: python -m tests.benchmarks.speed [--keep FOLDER]

Product: from options to the finished card's JSON, the lookup of the server included.
Floor: the very SQL that the product sent, replayed on raw sqlite3.
Baseline: how quote bots usually do it, on raw sqlite3: load everything and page, LIKE, or
ORDER BY RANDOM(). "Helped" is that baseline with its filters in SQL, on the product's indexes.
"""

import argparse
import asyncio
import random
import shutil
import sqlite3
import statistics
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.actions import configure, visiting
from bot.domain.filters import Filter, Place, Sort
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.domain.statements import Kind, Status
from bot.queries import pages
from bot.store import posts
from bot.store.migrate import open_database
from bot.ui.pages import page_card
from bot.ui.statements import quote_card
from tests.benchmarks.synthetic import VOCABULARY, fill
from tests.support import databases
from tests.support.databases import recorded
from tests.support.world import START, open_world

LARGE, SMALL, RUNS, POSTGRES_RUNS, BASELINE_RUNS = 1, 2, 200, 50, 11
ORDERS = {
    Sort.NEWEST: "key DESC",
    Sort.OLDEST: "key",
    Sort.MOST_CERTAIN: "certainty DESC, key DESC",
    Sort.MOST_DEBATABLE: "debate DESC, key DESC",
}
STATUS_SQL = {
    Status.OPEN: "kind = 'prediction' AND verdict IS NULL",
    Status.UNASSESSED: "kind = 'assertion' AND verdict IS NULL",
    Status.SUPPORTED: "verdict = 'supported'",
    Status.NOT_CHECKABLE: "kind IN ('opinion', 'what-if')",
}
rng = random.Random(1)


def rating():
    return rng.randint(1, 5)


def any_sort():
    return rng.choice(list(Sort))


# A name, the least speed-up over the baseline, and a maker of filters. Pages are at any depth.
CASES = [
    ("page, no filter", 20, lambda: Filter(sort=any_sort())),
    ("page, certainty", 20, lambda: Filter(sort=any_sort(), certainty=rating())),
    (
        "page, certainty and debate",
        20,
        lambda: Filter(sort=any_sort(), certainty=rating(), debate=rating()),
    ),
    ("page, kind", 20, lambda: Filter(sort=any_sort(), kind=rng.choice(list(Kind)))),
    ("page, status", 20, lambda: Filter(sort=any_sort(), status=rng.choice(list(STATUS_SQL)))),
    ("page, speaker", 20, lambda: Filter(sort=any_sort(), speaker=f"Speaker {rng.randrange(200)}")),
    (
        "search, rare word",
        10,
        lambda: Filter(sort=any_sort(), search=rng.choice(VOCABULARY[1000:])),
    ),
    ("search, common word", 10, lambda: Filter(search=rng.choice(VOCABULARY[1:100]))),
    ("search, commonest word", 10, lambda: Filter(search="the")),
    (
        "commonest word, two filters",
        3,
        lambda: Filter(search="the", certainty=rating(), debate=rating()),
    ),
    ("commonest word, by rating", 10, lambda: Filter(search="the", sort=Sort.MOST_CERTAIN)),
    ("/quote", 5, lambda: Filter(Place.WALL)),
]


async def viewer(db, guild_id):
    return Actor(await visiting.arrive(db, guild_id, 1, "Mia", START), 1, Rank.MEMBER, START)


async def product(db, guild_id, wanted, index):
    actor = await viewer(db, guild_id)
    if wanted.place is Place.WALL:
        return quote_card(await pages.random_quote(db, actor, wanted)).to_components()
    shown = await pages.page(db, actor, wanted, index)
    return page_card(shown.page, actor.today, shown.forecasts).to_components()


def baseline(raw, wanted, index):
    """For a page, loading is all that is timed: filtering and sorting in Python would add more."""
    return helped(raw, wanted if wanted.search else Filter(wanted.place), index, unindexed="+")


def helped(raw, wanted, index, unindexed=""):
    """Loads every matching statement, then counts and pages in Python."""
    listed = "SELECT * FROM statements WHERE server_id = 1 AND state = 'listed'"
    if wanted.place is Place.WALL:
        return raw.execute(
            f"{listed} AND {unindexed}on_wall = 1 ORDER BY RANDOM() LIMIT 1"
        ).fetchall()
    where = [
        f"{unindexed}{name} = {value if isinstance(value, int) else repr(str(value))}"
        for name, value in wanted.conditions.items()
        if name in ("certainty", "debate", "kind")
    ]
    where += [STATUS_SQL[wanted.status]] if wanted.status else []
    where += (
        [
            "speaker_id IN (SELECT id FROM speakers WHERE server_id = 1 AND name LIKE "
            f"'{wanted.speaker}')"
        ]
        if wanted.speaker
        else []
    )
    where += (
        [f"(quote LIKE '%{wanted.search}%' OR headline LIKE '%{wanted.search}%')"]
        if wanted.search
        else []
    )
    rows = raw.execute(
        f"{listed} AND {' AND '.join(['in_ledger = 1', *where])} ORDER BY {ORDERS[wanted.sort]}"
    ).fetchall()
    return len(rows), rows[index * 3 : index * 3 + 3]


async def timed(work):
    began = time.perf_counter()
    if asyncio.iscoroutine(result := work()):
        await result
    return (time.perf_counter() - began) * 1000


def p50(times):
    return statistics.median(times)


def p99(times):
    return statistics.quantiles(times, n=100)[98]


async def compare(db, postgres):
    raw = sqlite3.connect(db.file)
    print(
        "| Work | Bot | p99 | Helped | Speed-up | PostgreSQL | Floor | Naive | Speed-up | Target |"
    )
    for name, target, make in CASES:
        ours, theirs, floors, baselines, better = [], [], [], [], []
        for run in range(RUNS):
            wanted = make()
            index = rng.randrange(
                (await pages.page(db, await viewer(db, LARGE), wanted)).page.count or 1
            )
            ours.append(await timed(lambda: product(db, LARGE, wanted, index)))
            if postgres and run < POSTGRES_RUNS:
                theirs.append(await timed(lambda: product(postgres, LARGE, wanted, index)))
            with recorded() as queries:
                await product(db, LARGE, wanted, index)
            floors.append(
                await timed(lambda: [raw.execute(*query).fetchall() for query in queries])
            )
            if run < BASELINE_RUNS:
                baselines.append(await timed(lambda: baseline(raw, wanted, index)))
                better.append(await timed(lambda: helped(raw, wanted, index)))
        bot, floor = p50(ours), p50(floors)
        gain, near_floor = p50(baselines) / bot, bot <= max(4 * floor, floor + 5)
        verdict = f"{target}×" + " missed" * (gain < target) + ", far from floor" * (not near_floor)
        print(
            f"| {name} | {bot:.1f} | {p99(ours):.1f} | {p50(better):.0f} | "
            f"{p50(better) / bot:.1f}× | {p50(theirs or [0]):.1f} | {floor:.1f} | "
            f"{p50(baselines):.0f} | {gain:.1f}× | {verdict} |",
            flush=True,
        )


@asynccontextmanager
async def large_server_on_postgres():
    if not databases.POSTGRES:
        yield None
        return
    async with databases.empty_postgres() as url, open_database(url) as db:
        for guild_id in range(1, 202):
            await fill(db, guild_id, 100_000 if guild_id == LARGE else 450)
        async with db.read() as conn:
            await conn.exec_driver_sql("VACUUM ANALYZE")
        yield db


async def ratio(name, target, small, large):
    """Interleaved, so that drift in the machine's speed touches both alike."""
    pairs = [(await timed(small), await timed(large)) for _ in range(RUNS)]
    before, after = zip(*pairs, strict=True)
    print(
        f"{name}: p50 {p50(before):.2f} → {p50(after):.2f} ms (p99 {p99(before):.1f} → "
        f"{p99(after):.1f}), {p50(after) / p50(before):.2f}× (at most {target}×)",
        flush=True,
    )


async def build(folder):
    """Two files: one with 200 small servers, and the same with 2,000 and the large one."""
    for name, guild_ids in (("tenth.db", range(1, 202)), ("full.db", range(202, 2002))):
        if (folder / name).exists():
            continue
        if name == "full.db":
            shutil.copy(folder / "tenth.db", folder / name)
        async with open_database(f"sqlite:///{folder / name}") as db:
            for guild_id in guild_ids:
                server = await fill(db, guild_id, 100_000 if guild_id == LARGE else 450)
                await configure.set_feed(
                    db, Actor(server, None, Rank.ADMIN, START), FeedName.DAILY, None, channel_id=1
                )
            async with db.write() as conn:
                await conn.exec_driver_sql(
                    "UPDATE feeds SET next_at = '2027-01-04 09:00:00.000000'"
                )


async def main(folder):
    await build(folder)
    async with (
        open_database(f"sqlite:///{folder}/full.db") as full,
        open_database(f"sqlite:///{folder}/tenth.db") as tenth,
    ):
        async with large_server_on_postgres() as postgres:
            await compare(full, postgres)

        def small_server(db):
            async def commands():
                for wanted in (
                    Filter(certainty=rating()),
                    Filter(search=rng.choice(VOCABULARY[:50])),
                    Filter(Place.WALL),
                ):
                    await product(db, SMALL, wanted, 0)

            return commands

        def idle_sweep(db):
            async def sweep():
                async with db.read() as conn:
                    assert await posts.servers_with_work(conn, START) == []

            return sweep

        await ratio(
            "Three commands of a small server, 200 → 2,000 servers",
            1.3,
            small_server(tenth),
            small_server(full),
        )
        await ratio("Idle sweep, 200 → 2,000 servers", 2, idle_sweep(tenth), idle_sweep(full))
    with TemporaryDirectory() as scratch:
        async with open_database(f"sqlite:///{scratch}/two.db") as db, open_world(db) as world:
            other = await world.neighbour()
            await fill(db, world.guild.id, 500)
            await fill(db, other.guild.id, 50_000)

            def command(community):
                return lambda: community.member.actor.slash(
                    community.channel, "ledger", certainty=rating(), debate=rating()
                )

            await ratio(
                "Interaction to reply, 500 → 50,000 statements", 1.5, command(world), command(other)
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the databases for the next run"
    )
    with TemporaryDirectory() as temporary:
        asyncio.run(main(parser.parse_args().keep or Path(temporary)))
