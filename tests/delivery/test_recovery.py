"""Troubles that end by themselves, and what is said of them meanwhile."""

import asyncio
import socket
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import aiohttp
import discord
import pytest
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from sqlalchemy.exc import OperationalError

from bot import health
from bot.delivery.requests import bounded
from bot.delivery.timekeeping import keep_time
from tests.delivery.test_faults import failures_recorded
from tests.delivery.test_schedule import dailies, predict, titles
from tests.loopback import payloads, processes
from tests.loopback.redirect import redirect
from tests.loopback.rig import eventually
from tests.loopback.server import DM_CHANNEL
from tests.support.cards import text
from tests.support.databases import sqlite_only


@sqlite_only
async def test_a_failing_history_and_a_refusal(rig):
    rig.start_process = processes.warm
    blind, refused = await rig.server(), await rig.server()
    rig.discord.faults[blind.channel].append("stored-drop")
    rig.discord.faults[refused.channel].append("invalid")
    rig.discord.broken_history[blind.channel] = 503
    rig.clock.advance(hours=1)
    bot = await rig.start()
    await eventually(lambda: rig.discord.texts(DM_CHANNEL))
    await failures_recorded(rig, 2)
    assert "HTTP 400, code 50035, field content (BASE_TYPE_MAX_LENGTH)" in bot.log
    assert "member's words" not in bot.log
    assert "AutoMod" not in rig.discord.texts(DM_CHANNEL)[0]
    for failures in range(2, 7):
        rig.clock.advance(minutes=6)
        await eventually(lambda count=failures: bot.log.count("waits (unreachable)") == count)
        await eventually(lambda: rig.discord.texts(refused.channel))
        await failures_recorded(rig, failures)
    rig.discord.broken_history[blind.channel] = "drop"
    rig.clock.advance(minutes=6)
    await rig.settled()
    assert not any("is needed" in alert for alert in rig.discord.texts(DM_CHANNEL))
    assert "failing to show me the history" in rig.discord.texts(DM_CHANNEL)[1]
    assert rig.discord.sends[blind.channel] == 1
    rig.clock.advance(days=1)
    await rig.settled()
    assert len(rig.discord.texts(blind.channel)) == 2


@sqlite_only
async def test_a_request_abandoned_after_a_global_429_holds_up_no_other(rig, monkeypatch):
    redirect(monkeypatch.setattr, rig.discord.url, hurried=False)
    rig.discord.faults[1].append("global")
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(payloads.TOKEN)

        async def send():
            async with bounded(client):
                await client.get_partial_messageable(1).send("Hello", nonce="n")

        first = asyncio.create_task(send())
        await eventually(lambda: not client.http._global_over.is_set())
        first.cancel()
        await asyncio.wait_for(send(), 10)
    assert len(rig.discord.texts(1)) == 1


@pytest.mark.parametrize("days", [365, 4, -3, -365])
async def test_a_wrong_clock_ends_by_itself(world, days):
    await world.admin.run("setup daily", channel=world.channel)
    await predict(world, "2027-01-06")
    await world.sweep(hours=2)
    await world.sweep(days=days)
    await world.sweep(days=-days)
    before = len(dailies(world))
    await world.sweep()
    assert len(dailies(world)) == before == 1 + (days > 0)
    for _ in range(9):
        await world.sweep(days=1)
    headings = [title for title in titles(world) if "wisdom" in title]
    for day in range(4, 14):
        assert headings.count(f"**Today's wisdom** · {day} January 2027") == 1
    assert titles(world).count("Prediction #54 is due") == 1
    assert days == 4 or "Prediction #54 still needs a verdict" in titles(world)


@sqlite_only
async def test_a_retry_planned_by_a_wrong_clock_is_brought_back(world):
    await world.restrict_bot(world.channel, send_messages=True)
    await world.member.run("add", quote="First")
    await world.sweep(days=20)
    world.env.backend.get_channel(world.channel.id).overwrites.clear()
    await world.restart()
    await world.sweep(days=-20)
    assert "1 submission waiting" in text(world.posts()[0])


async def test_the_sweep_goes_on_when_the_clock_is_set_back():
    scheduler, swept = AsyncIOScheduler(timezone=UTC), asyncio.Event()

    async def sweep():
        swept.set()

    next_year = datetime.now(UTC) + timedelta(days=365)
    scheduler.add_job(
        sweep, "interval", seconds=10, next_run_time=next_year, misfire_grace_time=None
    )
    scheduler.start()
    keep_time(scheduler, 10)
    assert await asyncio.wait_for(swept.wait(), 10)
    scheduler.shutdown(wait=False)


@sqlite_only
async def test_a_thread_that_is_not_cached_is_not_called_deleted(world):
    room = world.guild.create_text_channel("room")
    home = world.bot.get_guild(world.guild.id)
    await world.env.settle()
    home._remove_channel(home.get_channel(room.id))
    await world.member.run("add", where=room, quote="First")
    await world.sweep()
    assert "1 submission waiting" in text(world.posts(room)[0])


@sqlite_only
async def test_a_closed_channel_is_named_by_mention(world):
    closed = world.guild.create_text_channel("closed")
    await world.restrict_bot(closed, view_channel=True)
    reply = await world.admin.run("setup daily", channel=closed)
    assert f"post in <#{closed.id}>. Give me View Channel" in text(reply)


@asynccontextmanager
async def monitored(world):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    serving = health.serving(
        "127.0.0.1",
        port,
        db=world.db,
        clock=world.clock,
        metrics=health.Metrics(),
        gateway_is_up=lambda: True,
        last_sweep=world.clock,
        serves=world.bot.courier.serves,
    )
    async with serving, aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:

        async def look():
            async with session.get("/healthz") as answer, session.get("/metrics") as metrics:
                failing = [name for name, ok in (await answer.json()).items() if not ok]
                owed = (await metrics.text()).rpartition("wisdom_posts_owed ")[2]
                return answer.status, failing, float(owed)

        yield look


async def test_health_fails_for_the_hosts_faults_only(world, monkeypatch):
    doomed = world.guild.create_text_channel("doomed")
    await world.admin.run("setup daily", channel=doomed)
    world.env.backend.delete_channel(doomed.id)

    @asynccontextmanager
    async def full_disk():
        raise OperationalError("COMMIT", None, Exception("database or disk is full"))
        yield

    async with monitored(world) as look:
        assert await look() == (200, [], 0)
        with monkeypatch.context() as patch:
            patch.setattr(world.db, "_transaction", full_disk)
            assert await look() == (503, ["database"], 0)
            await world.sweep(hours=4)
            assert await look() == (503, ["database", "posts"], 1)
            status = await world.admin.says("setup status")
            assert "held up since" in status
            assert "1 post waiting" in status
        for _ in range(3):
            await world.sweep(minutes=20)
            assert await look() == (200, [], 1)
        assert "held up" not in await world.admin.says("setup status")
