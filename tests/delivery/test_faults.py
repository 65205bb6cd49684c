"""The real process against the loopback Discord. Each fault meets a daily quote and a notice."""

import asyncio

import discord
import pytest
from sqlalchemy import func, select

from bot.store import servers, tables
from tests.loopback import payloads, processes
from tests.loopback.rig import eventually
from tests.loopback.server import DM_CHANNEL

NO_HISTORY = discord.Permissions(read_message_history=True).value


@pytest.fixture(autouse=True)
def warm_starts(rig):
    rig.start_process = processes.warm


async def both_kinds(rig, *faults, **options):
    guilds = [await rig.server(kind, **options) for kind in ("daily", "notice")]
    for guild in guilds:
        rig.discord.faults[guild.channel].extend(faults)
    rig.clock.advance(hours=1)
    return guilds


def posted(rig, guilds):
    return [len(rig.discord.texts(guild.channel)) for guild in guilds]


async def all_tried(rig, guilds):
    await eventually(lambda: all(rig.discord.sends[guild.channel] for guild in guilds))


async def failures_recorded(rig, count):
    async def recorded():
        async with rig.db.read() as conn:
            return await conn.scalar(select(func.sum(tables.posts.c.failures))) == count

    await eventually(recorded)


@pytest.mark.parametrize("fault", ["429", "500", "stored-500"])
async def test_faults_that_the_library_retries(rig, fault):
    guilds = await both_kinds(rig, fault)
    await rig.start()
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]


@pytest.mark.parametrize("fault", ["503", "stored-503", "drop", "stored-drop"])
async def test_an_unknown_outcome_after_the_nonce_has_expired(rig, fault):
    guilds = await both_kinds(rig, fault)
    for guild in guilds:
        rig.discord.chatter(guild.channel, 150)  # More than one page of history.
    await rig.start()
    await failures_recorded(rig, 2)
    rig.clock.advance(hours=2)
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]


@pytest.mark.parametrize("fault", ["hang", "stored-hang"], ids=["during", "after"])
async def test_kill_during_or_after_the_send(rig, fault):
    guilds = await both_kinds(rig, fault)
    bot = await rig.start()
    await all_tried(rig, guilds)
    await bot.kill()
    rig.clock.advance(minutes=4)
    await rig.start()
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]


async def test_kill_before_the_send(rig):
    guilds = await both_kinds(rig)
    bot = await rig.start()
    await rig.settled()
    rig.discord.latency = 600  # The post is recorded and claimed, but never reaches the channel.
    rig.clock.advance(days=1)
    await eventually(rig.owed)
    await bot.kill()
    rig.discord.latency = 0
    rig.clock.advance(minutes=4)
    await rig.start()
    await rig.settled()
    assert posted(rig, guilds) == [2, 1]


async def test_without_history_the_nonce_covers_a_short_outage(rig):
    guilds = await both_kinds(rig, "stored-drop", denied=NO_HISTORY)
    await rig.start()
    await failures_recorded(rig, 2)
    rig.clock.advance(seconds=30)
    await rig.settled()
    assert [rig.discord.sends[guild.channel] for guild in guilds] == [2, 2]
    assert posted(rig, guilds) == [1, 1]


async def test_without_history_a_long_outage_is_reported_and_not_resent(rig):
    guilds = await both_kinds(rig, "stored-drop", denied=NO_HISTORY)
    await rig.start()
    await failures_recorded(rig, 2)
    rig.clock.advance(hours=1)
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]
    assert ["Read Message History" in alert for alert in rig.discord.texts(DM_CHANNEL)] == [
        True,
        True,
    ]


@pytest.mark.parametrize("status", [403, 404])
async def test_a_refusal_is_not_hammered(rig, status):
    guilds = await both_kinds(rig, status)
    await rig.start()
    await eventually(lambda: len(rig.discord.texts(DM_CHANNEL)) == 2)
    rig.clock.advance(minutes=2)
    await asyncio.sleep(0.6)
    assert [rig.discord.sends[guild.channel] for guild in guilds] == [1, 1]
    for guild in guilds:
        await rig.discord.dispatch(guild, "CHANNEL_UPDATE", payloads.channel(guild))
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]


async def test_a_refused_retry_does_not_hide_a_stored_message(rig):
    guilds = await both_kinds(rig, "stored-500", 403)
    await rig.start()
    await eventually(lambda: len(rig.discord.texts(DM_CHANNEL)) == 2)
    rig.clock.advance(hours=1)
    await rig.settled()
    assert posted(rig, guilds) == [1, 1]


async def test_gateway_reconnects(rig):
    guilds = await both_kinds(rig, "stored-slow")
    left = await rig.server()
    await rig.start()
    await all_tried(rig, guilds)
    await rig.discord.disconnect(resumable=True)
    await eventually(lambda: rig.discord.resumes == 1)
    del rig.discord.guilds[left.id]  # Removed with no event, between two logins.
    await rig.discord.disconnect(resumable=False)

    async def noticed():
        async with rig.db.read() as conn:
            return (await servers.find(conn, left.id)).removed_at

    await eventually(noticed)
    await rig.settled()
    rig.clock.advance(days=1)
    await rig.settled()
    assert posted(rig, [*guilds, left]) == [2, 1, 1]


async def test_two_copies_on_one_database(rig):
    guilds = [await rig.server(kind) for kind in ("daily", "notice") * 8]
    for bot in [await rig.launch(), await rig.launch()]:
        await bot.ready()
    for day in range(3):
        rig.clock.advance(days=bool(day), hours=not day)
        await rig.settled()
    assert posted(rig, guilds) == [3, 1] * 8
    assert rig.discord.sends.total() == 32


async def test_one_slow_server_delays_no_other(rig):
    stuck = await both_kinds(rig, "hang")
    healthy = [await rig.server() for _ in range(3)]
    await rig.start()
    await eventually(lambda: posted(rig, healthy) == [1, 1, 1])
    assert posted(rig, stuck) == [0, 0]


async def test_an_outage_is_waited_for_and_a_removal_is_not_tried(rig):
    in_outage, removed, witness = (
        await rig.server(unavailable=True),
        await rig.server(),
        await rig.server(),
    )
    await rig.start()

    async def recorded_as_ours():
        async with rig.db.read() as conn:
            return (await servers.find(conn, removed.id)).application_id

    await eventually(recorded_as_ours)
    await rig.discord.dispatch(removed, "GUILD_DELETE", {"id": str(removed.id)})
    await rig.discord.command(witness, "help")
    rig.clock.advance(hours=1)
    await eventually(lambda: posted(rig, [witness]) == [1])
    assert rig.discord.sends.total() == 1
    await rig.discord.dispatch(in_outage, "GUILD_CREATE", payloads.guild(in_outage))
    await rig.settled()
    assert posted(rig, [in_outage, removed]) == [1, 0]


@pytest.mark.thorough
async def test_two_shard_processes_with_one_killed(rig):
    guilds = [await rig.server(kind) for kind in ("daily", "daily", "notice", "notice") * 15]
    even, odd = guilds[::2], guilds[1::2]
    rig.discord.enforces_limit = True
    rig.discord.faults[odd[10].channel].append("stored-hang")
    bots = [await rig.launch(SHARD_COUNT="2", SHARD_IDS=shard) for shard in "01"]
    assert ["Ready in 30 servers" in (await bot.ready()).log for bot in bots] == [True, True]
    rig.clock.advance(hours=1)
    await all_tried(rig, [odd[10]])
    await bots[1].kill()
    await eventually(lambda: all(posted(rig, even)))
    assert not all(posted(rig, odd))
    rig.clock.advance(minutes=4)
    await rig.start(SHARD_COUNT="2", SHARD_IDS="1")
    await rig.settled()
    assert posted(rig, guilds) == [1] * 60
    assert rig.discord.over_limit == 0
