import asyncio
from dataclasses import replace

import pytest

from bot.actions import checking, erasing, importing, naming, visiting
from bot.actions.progress import Progress
from bot.actions.workers import in_worker
from bot.checks.finding import Quotation, check
from bot.checks.transcript import Transcript
from bot.domain import quotas
from bot.domain.errors import Erased
from bot.domain.shares import Share, act_for
from bot.domain.transcripts import Segment
from bot.store import batches, servers, stretches
from tests.support import cards
from tests.support.actors import acting
from tests.support.curating import ANAS, add_talk, bring
from tests.support.databases import sqlite_only

TABLE = "quote,speaker\n" + "".join(f"Lighthouse {n} is lit,Ana Ruiz\n" for n in range(6))


@pytest.fixture
def in_slices(monkeypatch):
    monkeypatch.setattr(stretches, "SLICE_SECONDS", -1)
    monkeypatch.setattr(stretches, "REST_SECONDS", 0)
    monkeypatch.setattr(stretches, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(importing, "_ROWS_AT_ONCE", 2)


async def importing_table(world, actor):
    reading = await importing.read(TABLE.encode(), actor.today, Progress())
    return await importing.commit(
        world.db, actor, reading, "quotes.csv", Progress(), review=False, private_too=True
    )


async def lighthouses(world):
    exported = (await world.admin.export())["statements"]
    return [one["speaker"] for one in exported if "Lighthouse" in one["quote"]]


@sqlite_only
async def test_a_neighbour_writes_between_slices_and_members_wait(world, in_slices, monkeypatch):
    await world.member.run("quote")
    actor, breathe, visits = await acting(world, world.admin), stretches.Stretch.breathe, []

    async def interrupted(stretch):
        if not visits:
            async with stretch.aside():
                visits.append(
                    asyncio.create_task(
                        visiting.arrive(world.db, world.guild.id, 1, "Mia", actor.now)
                    )
                )
                await asyncio.create_task(servers.find_or_create(world.db, 5))
                assert not visits[0].done()
        await breathe(stretch)

    monkeypatch.setattr(stretches.Stretch, "breathe", interrupted)
    await importing_table(world, actor)
    assert (await visits[0]).busy_until is None
    assert len(await lighthouses(world)) == 6


@pytest.mark.parametrize("ending", [OSError, asyncio.CancelledError], ids=["fails", "dies"])
@pytest.mark.sql
async def test_an_import_cut_short_leaves_nothing(world, in_slices, monkeypatch, ending):
    await world.member.run("quote")
    insert, calls = batches.insert_rows, []

    async def until_the_third(conn, rows):
        calls.append(rows)
        if len(calls) == 3:
            raise ending
        await insert(conn, rows)

    monkeypatch.setattr(batches, "insert_rows", until_the_third)
    monkeypatch.setattr(stretches, "LEASE_SECONDS", -1)
    with pytest.raises(ending):
        await importing_table(world, await acting(world, world.admin))
    assert await lighthouses(world) == []
    await bring(world.admin, TABLE)
    assert len(await lighthouses(world)) == 6


@sqlite_only
async def test_a_merge_cut_short_is_finished_by_the_next_visitor(world, in_slices, monkeypatch):
    await bring(world.admin, TABLE + "The tide is out,Bo Lind\n")
    breathe = stretches.Stretch.breathe

    async def dying(stretch):
        await breathe(stretch)
        raise asyncio.CancelledError

    with monkeypatch.context() as patched:
        patched.setattr(stretches.Stretch, "breathe", dying)
        patched.setattr(stretches, "LEASE_SECONDS", -1)
        with pytest.raises(asyncio.CancelledError):
            await naming.merge(
                world.db, await acting(world, world.admin), "Ana Ruiz", ("Bo Lind", None)
            )
    assert await lighthouses(world) == ["Bo Lind"] * 6


async def test_an_import_into_an_erased_server_says_so(world):
    await world.member.run("quote")
    actor = await acting(world, world.admin)
    await erasing.erase_server(world.db, actor.server)
    with pytest.raises(Erased):
        await importing_table(world, actor)


async def test_a_server_and_a_member_queue_behind_their_own_work():
    share, inside, done = Share(member=1, server=2), [], asyncio.Event()

    async def work(guild_id, member):
        act_for(guild_id, member)
        async with share.held():
            inside.append((guild_id, member))
            await done.wait()

    tasks = asyncio.gather(work(1, 1), work(1, 1), work(1, 2), work(1, 3), work(2, 1))
    await in_worker(int)
    assert inside == [(1, 1), (1, 2), (2, 1)]
    done.set()
    await tasks
    assert len(inside) == 5


async def test_quotas_refuse_additions_and_delete_nothing(world, monkeypatch):
    monkeypatch.setattr(quotas, "TRANSCRIPTS", replace(quotas.TRANSCRIPTS, most=1))
    monkeypatch.setattr(quotas, "STATEMENTS", replace(quotas.STATEMENTS, most=3))
    await add_talk(world)
    assert "holds 1 transcripts" in cards.text(await add_talk(world, title="Another"))
    assert "holds 3 statements" in cards.text(
        await world.admin.upload("data import", "q.csv", TABLE)
    )
    assert "holds 3 statements" in await world.curator.says("add", quote="One more for the road")
    assert "Ana Ruiz" in await world.member.says("check", quote=ANAS)


async def test_among_many_transcripts_the_right_one_is_searched(world, monkeypatch):
    monkeypatch.setattr(checking, "_MOST_SEARCHED", 1)
    for title in ("Apples", "Zebras"):
        await add_talk(
            world, f"WEBVTT\n\n00:01.000 --> 00:02.000\n{title} open before noon.", title
        )
    await add_talk(world)
    assert "The Harbour Show" in await world.member.says("check", quote=ANAS)


def test_a_check_that_runs_out_of_steps_does_not_pass(monkeypatch):
    transcript = Transcript([Segment(None, None, "We go on and on until the tide is out.")])
    assert check(transcript, "We go on and on until the tide is out.").passed
    monkeypatch.setattr("bot.checks.align._MOST_STEPS", 3)
    assert (
        check(transcript, "We go on and on until the tide is out.").quotation
        is not Quotation.VERBATIM
    )
