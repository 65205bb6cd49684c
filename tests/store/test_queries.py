"""Speed is guarded by what the queries are, never by how long they take."""

import itertools
import re
from collections import Counter
from datetime import date

import pytest

from bot.actions import starter
from bot.domain.filters import Filter, Place
from bot.domain.statements import VERDICTS, Kind, State, Statement, Status
from bot.store import browse, servers, statements
from tests.support.databases import recorded, sqlite_only
from tests.support.world import START

pytestmark = pytest.mark.sql

TODAY = START.date()


async def plan_of(db, queries):
    async with db.read() as conn:
        return [
            row[3]
            for sql, values in list(queries)
            for row in await conn.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
        ]


@sqlite_only
async def test_pages_come_from_covering_indexes_with_no_sort(world):
    await world.member.run("help")
    ratings = [{}, {"certainty": 4}, {"debate": 3}, {"certainty": 4, "debate": 3}]
    for options, sort in itertools.product(
        ratings, ("newest", "oldest", "most-certain", "most-debatable")
    ):
        with recorded() as queries:
            await world.member.run("ledger", sort=sort, **options)
        assert len(queries) <= 5
        count, keys = await plan_of(world.db, queries[1:3])
        assert "COVERING INDEX" in count
        assert "COVERING INDEX" in keys


@sqlite_only
async def test_no_command_scans_a_table(world):
    await world.member.run("help")
    for command, options in [
        ("quote", {}),
        ("quote", {"search": "model"}),
        ("ledger", {"search": "the", "certainty": 4}),
        ("ledger", {"speaker": "Nathan Lambert", "status": "unassessed"}),
        ("ledger", {"source": "RLHF"}),
        ("predictions", {}),
        ("speaker", {"name": "Will"}),
        ("statement", {"id": 20}),
        ("leaderboard", {}),
        ("add", {"quote": "New", "speaker": "Ana"}),
    ]:
        with recorded() as queries:
            await world.member.run(command, **options)
        steps = await plan_of(
            world.db, [query for query in queries if query[0].startswith("SELECT")]
        )
        assert [step for step in steps if re.match(r"SCAN [a-z_]+\b(?! VIRTUAL)", step)] == [], (
            command
        )


async def test_an_idle_sweep_is_one_indexed_query(world):
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep()
    with recorded() as queries:
        await world.sweep(minutes=1)
    assert len(queries) == 1
    if world.db.file:
        assert not [step for step in await plan_of(world.db, queries) if step.startswith("SCAN")]


async def test_random_quotes_are_uniform_after_withdrawals(db):
    server = await starter.welcome(db, 1, START)
    async with db.write(server) as conn:
        await conn.exec_driver_sql(
            "UPDATE statements SET state = 'withdrawn' WHERE starter_key BETWEEN 2 AND 15"
        )
    async with db.read() as conn:
        drawn = Counter(
            [
                (await browse.random_quote(conn, server, Filter(Place.WALL), TODAY)).number
                for _ in range(400)
            ]
        )
    assert drawn.keys() == {1, 16, 17, 18}
    assert all(50 < count < 150 for count in drawn.values())  # Nearly six standard deviations.


async def test_the_sql_for_each_status_agrees_with_the_rule(db):
    every = [
        Statement(
            quote="Q",
            speaker="A",
            kind=kind,
            due=due,
            verdict=verdict,
            in_ledger=True,
            state=State.LISTED,
            created_at=START,
        )
        for kind in (None, *Kind)
        for due in (
            [None, date(2027, 1, 3), TODAY, date(2027, 1, 5)] if kind is Kind.PREDICTION else [None]
        )
        for verdict in (None, *VERDICTS.get(kind, ()))
    ]
    server = await servers.find_or_create(db, 1)
    async with db.write(server) as conn:
        await statements.add(conn, server, every)
        counts = {
            status: await browse.count(conn, server, Filter(status=status), TODAY)
            for status in Status
        }
        assert (
            counts
            == Counter(one.status(TODAY) for one in every)
            == await browse.statuses(conn, server, Filter(), TODAY)
        )
