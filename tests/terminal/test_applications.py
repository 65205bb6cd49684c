"""Starting under one application or another, with the real client in this process."""

import asyncio
import json
import logging
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot import client, run
from bot.actions import configure, starter
from bot.domain.errors import Refusal
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.settings import Settings
from bot.store import servers
from tests.loopback import payloads
from tests.loopback.rig import eventually
from tests.loopback.server import invalid
from tests.support.databases import sqlite_only
from tests.support.world import START

OURS, OTHER = payloads.BOT_ID, 4242


@pytest.fixture
def started(portal, db):
    @asynccontextmanager
    async def start(application_id, days=0):
        portal.application["id"] = str(application_id)
        portal.clock = lambda: START + timedelta(days=days, hours=2)
        async with client.WisdomLedger(Settings.load(), db, portal.clock, paced=False) as bot:
            running = asyncio.create_task(bot.start(payloads.TOKEN))
            await eventually(bot.gateway_is_up)
            await bot.housekeep()
            yield bot
            await bot.courier.stop()
        await running

    return start


async def standing(db):
    async with db.read() as conn:
        return {
            one.guild_id: (one.application_id, one.removed_at) for one in await servers.every(conn)
        }


async def test_another_token_never_marks_or_deletes(portal, db, started, caplog):
    caplog.set_level(logging.INFO, "bot")
    shared, alone = portal.add_guild(), portal.add_guild()
    for guild in (shared, alone):
        actor = Actor(await starter.welcome(db, guild.id, START), None, Rank.ADMIN, START)
        await configure.set_feed(db, actor, FeedName.DAILY, None, channel_id=guild.channel)
    async with started(OURS):
        recorded = await standing(db)
    assert recorded == {shared.id: (OURS, None), alone.id: (OURS, None)}

    del portal.guilds[alone.id]
    async with started(OTHER) as bot:
        await bot.courier.sweep()
        assert "belong to another bot" in json.dumps(await portal.command(shared, "quote"))
        await bot.on_guild_remove(bot.get_guild(shared.id))
        bot.clock = lambda: START + timedelta(days=40)
        await bot.housekeep()
    assert (await standing(db), portal.sends.total()) == (recorded, 0)
    assert caplog.text.count(f"holds 2 servers of application {OURS}") == 1

    async with started(OURS) as bot:
        await bot.courier.sweep()
        await eventually(lambda: portal.texts(shared.channel))
        assert f"Server {alone.id} removed the bot" in caplog.text
        bot.clock = lambda: START + timedelta(days=31)
        await bot.housekeep()
    assert await standing(db) == {shared.id: (OURS, None)}
    assert f"Deleted the data of server {alone.id}" in caplog.text


async def test_adopting_moves_servers_and_restarts_any_countdown(portal, db, terminal):
    here = portal.add_guild()
    for guild_id in (here.id, 7):
        await servers.find_or_create(db, guild_id)
    async with db.write() as conn:
        await servers.claim(conn, [here.id, 7], OTHER)
        await servers.mark_removed(conn, [7], START)
    code, output = await terminal("adopt")
    assert (code, "Moved 1 server" in output, "not in 1 more" in output) == (0, True, True)
    assert await standing(db) == {here.id: (OURS, None), 7: (OTHER, START)}
    assert (await terminal("adopt", "--all", DISCORD_TOKEN="wrong"))[0] == 78
    assert (await terminal("adopt", "--all"))[0] == 0
    assert await standing(db) == {here.id: (OURS, None), 7: (OURS, None)}


@sqlite_only
async def test_an_install_without_the_bot_is_explained(portal, db, started, caplog, monkeypatch):
    def setup_status(*arguments, plain=payloads.interaction):
        interaction = plain(*arguments)
        interaction["data"]["options"] = [{"name": "status", "type": 1, "options": []}]
        return interaction

    monkeypatch.setattr(payloads, "interaction", setup_status)
    await servers.find_or_create(db, 7)
    async with started(OURS):
        answer = await portal.command(portal.add_guild(), "setup")
    assert "without my bot user" in json.dumps(answer)
    assert "no application has recorded (such as 7)" in caplog.text
    assert (await standing(db))[7] == (None, None)


@sqlite_only
async def test_a_refused_registration_names_the_field(portal):
    async def bad_field(do_it):
        return invalid("description", "BASE_TYPE_BAD_LENGTH")

    portal.instead["PUT applications/N/commands"] = bad_field
    with pytest.raises(Refusal, match=r"registration .*HTTP 400, code 50035.*In description"):
        await run.run(Settings.load())


async def test_shard_processes_take_turns_to_log_in(db, monkeypatch):
    waits, now = [], START

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(client, "asyncio", SimpleNamespace(sleep=sleep, timeout=asyncio.timeout))
    async with db.write() as conn:
        await servers.record_registration(conn, 0, "digest")
    settings = Settings("", shard_count=3)
    bots = [
        client.WisdomLedger(replace(settings, shard_ids=[shard]), db, lambda: now)
        for shard in range(3)
    ]
    await asyncio.gather(
        *(bot.before_identify_hook(bot.shard_ids[0], initial=True) for bot in bots)
    )
    assert sorted(waits) == [0, 5.5, 11]
    now -= timedelta(days=365)  # Those turns were booked by a wrong clock.
    await bots[0].before_identify_hook(0, initial=True)
    assert waits[-1] == 0
