"""`wisdom-ledger run` as a host meets it."""

import asyncio
import json
import signal
import socket

import aiohttp
import discord
import pytest
from sqlalchemy import make_url

from bot.client import PERMISSIONS
from tests.loopback import payloads, processes
from tests.loopback.rig import eventually
from tests.support import databases


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@databases.sqlite_only
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong.token"}, "Discord refused DISCORD_TOKEN"),
        ({"DATABASE_URL": "sqlite:///clock"}, "not a database"),
    ],
)
async def test_a_failed_start_is_one_plain_sentence(rig, settings, cause):
    rig.start_process = processes.warm
    bot = await rig.launch(**settings)
    assert await bot.process.wait() not in (0, 99)
    [sentence] = bot.log.splitlines()
    assert cause in sentence
    assert "wrong.token" not in sentence


@databases.sqlite_only
async def test_start_serve_and_stop(rig):
    guild, port = rig.discord.add_guild(), free_port()
    bot = await rig.start(
        DATABASE_URL="", XDG_DATA_HOME=str(rig.folder), HOME=str(rig.folder), HEALTH_PORT=str(port)
    )
    assert list(rig.folder.rglob("wisdom-ledger/ledger.db"))
    assert f"permissions={PERMISSIONS.value}" in bot.log
    assert rig.discord.intents == discord.Intents(guilds=True).value
    assert "15 statements" in json.dumps(await rig.discord.command(guild, "ledger", certainty=4))
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        async with session.get("/healthz") as health:
            assert health.status == 200
            assert (await health.json())["last_sweep"].startswith("2027-01-04")
        await eventually(lambda: "command='ledger' outcome=ok" in bot.log)
        async with session.get("/metrics") as metrics:
            scraped = await metrics.text()
    assert 'wisdom_command_seconds_count{command="ledger"} 1.0' in scraped
    assert "wisdom_posts_owed 0.0" in scraped
    bot.process.send_signal(signal.SIGINT)
    assert await bot.process.wait() == 0
    assert payloads.TOKEN not in bot.log
    assert "Traceback" not in bot.log
    assert "ERROR" not in bot.log


async def test_sigterm_finishes_the_send_and_a_restart_registers_nothing(rig):
    rig.start_process = processes.warm
    guild = await rig.server()
    rig.discord.faults[guild.channel].append("stored-slow")
    rig.clock.advance(hours=1)
    bot = await rig.start()
    await eventually(lambda: rig.discord.sends[guild.channel])
    bot.process.terminate()
    assert await bot.process.wait() == 0
    assert await rig.owed() == 0
    await rig.start()
    await rig.settled()
    assert (rig.discord.sends[guild.channel], rig.discord.registrations) == (1, 1)


@databases.postgres_only
async def test_a_database_restart_costs_no_post(rig):
    rig.start_process = processes.warm
    guild, port, name = await rig.server(), free_port(), make_url(rig.database_url).database
    rig.discord.faults[guild.channel].append("stored-slow")
    await rig.start(HEALTH_PORT=str(port))
    rig.clock.advance(hours=1)
    await eventually(lambda: rig.discord.sends[guild.channel])
    # What a restart looks like to one database: connections cut, and new ones turned away.
    await rig.db.close()
    await databases.postgres_admin(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    await databases.postgres_admin(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name
    )
    await asyncio.sleep(1.2)
    for _ in range(2):
        assert "can't reach my database" in json.dumps(await rig.discord.command(guild, "quote"))
    async with (
        aiohttp.ClientSession() as session,
        session.get(f"http://127.0.0.1:{port}/healthz") as health,
    ):
        assert (health.status, (await health.json())["database"]) == (503, False)
    await databases.postgres_admin(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    rig.clock.advance(minutes=4)
    await rig.settled()
    assert len(rig.discord.texts(guild.channel)) == 1
    assert "18 quotes" in json.dumps(await rig.discord.command(guild, "wall"))
