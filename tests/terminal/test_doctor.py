"""Each of the doctor's failures. Checks that do not depend on each other fail in one run."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.actions import presence
from bot.client import WisdomLedger
from bot.doctor import report
from bot.domain.clock import utc_now
from bot.settings import Settings
from bot.store import servers
from tests.loopback import payloads
from tests.loopback.server import invalid, rate_limited, reply
from tests.support.databases import dump, sqlite_only

SEND, HISTORY = "POST channels/N/messages", "GET channels/N/messages"
THREAD, EDIT = "POST channels/N/messages/N/threads", "PATCH channels/N/messages/N"


@pytest.fixture
async def guild(portal, db):
    """A server of a bot that has started once."""
    async with WisdomLedger(Settings.load(), db, utc_now, paced=False) as bot:
        await bot.login(payloads.TOKEN)
    portal.writes.clear()
    return portal.add_guild()


@pytest.fixture
def fails(terminal):
    """Runs the doctor, and holds it to exactly these failures, each with these words."""

    async def run(expected, channel=None, **settings):
        code, output = await terminal(
            "doctor", *(["--channel", channel] if channel else []), **settings
        )
        lines = [line.split(maxsplit=2) for line in output.splitlines() if line.startswith("FAIL")]
        failed = {name: words for _, name, words in lines}
        assert (code, set(failed)) == (int(bool(expected)), set(expected)), output
        for name, words in expected.items():
            for some in words.split("…"):
                assert some in failed[name]
        assert payloads.TOKEN not in output
        return output

    return run


async def test_a_sound_installation_passes_and_is_left_as_it_was(portal, guild, db, fails):
    portal.chatter(guild.channel, 2)
    before = list(portal.messages[guild.channel]), await dump(db)
    await fails({})
    assert portal.writes == []
    output = await fails({}, guild.channel)
    assert " ".join(line.split()[1] for line in output.splitlines()[:-1]) == (
        "settings database token intents install commands servers "
        "channel permissions post history nonce edit thread image clean-up"
    )
    assert (portal.messages[guild.channel], await dump(db)) == before
    assert (portal.threads, portal.identifies, portal.registrations) == ({}, 0, 1)
    assert portal.uploads[0].startswith(b"\x89PNG")

    portal.refuse("DELETE channels/N", 403, 50013)  # As with the permissions that it asks for.
    portal.application["flags"] = discord.ApplicationFlags(gateway_message_content=True).value
    assert "Archived the thread" in await fails({}, guild.channel, MESSAGE_CONTENT_INTENT="true")
    assert list(portal.threads.values()) == ["archived"]


@sqlite_only
async def test_settings_database_and_token(portal, fails, tmp_path, database_url, monkeypatch):
    await fails({"settings": "HEALTH_PORT must be"}, HEALTH_PORT="http")
    await fails({"settings": "DATABASE_URL must look like"}, DATABASE_URL="mysql://x")
    (tmp_path / "notes").write_text("Not a database. " * 100)
    await fails(
        {"database": "not a database…check DATABASE_URL", "token": "is not set"},
        DATABASE_URL="sqlite:///notes",
        DISCORD_TOKEN="",
    )
    await fails(
        {"database": "is not a folder", "token": "stray character"},
        DATABASE_URL="sqlite:///notes/ledger.db",
        DISCORD_TOKEN="two words",
    )
    output = await fails(
        {"token": "reset the token"}, DATABASE_URL="sqlite:///new/x.db", DISCORD_TOKEN="wrong"
    )
    assert "will be created" in output
    assert not (tmp_path / "new").exists()

    with closing(sqlite3.connect(tmp_path / "ledger.db")) as conn, conn:
        conn.execute("UPDATE alembic_version SET version_num = '9999'")
    portal.refuse("GET users/@me", 503)
    await fails({"database": "newer version", "token": "HTTP 503…try again later"})

    with closing(sqlite3.connect(tmp_path / "ledger.db")) as conn:
        conn.executescript(
            "CREATE TABLE t (x); INSERT INTO t VALUES (NULL); PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = 'CREATE TABLE t (x NOT NULL)' WHERE name = 't'"
        )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        await fails({"database": "damaged; restore a backup", "token": "could not be reached"})


@sqlite_only
async def test_the_portal_and_the_servers(portal, db, fails):
    install = {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}}
    portal.application |= {
        "integration_types_config": {"0": install},
        "bot_require_code_grant": True,
        "interactions_endpoint_url": portal.url,
    }
    await fails(
        {
            "intents": "Turn it on under Bot",
            "install": "add the bot scope…Code Grant…Interactions Endpoint URL",
            "commands": "ledger…Start or restart",
            "servers": "in no server…scope=bot",
            "channel": "No channel has that id",
        },
        5,
        MESSAGE_CONTENT_INTENT="true",
    )
    guild = portal.add_guild()
    await servers.find_or_create(db, guild.id)
    await presence.joined(db, 4242, [guild.id])
    portal.application = payloads.application() | {"integration_types_config": {"1": install}}
    portal.refuse("GET channels/N", 403, 50001)

    async def slow_down(do_it):
        return rate_limited(900)

    portal.instead["GET applications/N/commands"] = slow_down
    await fails(
        {
            "install": "tick Guild Install",
            "commands": "try again in 900 seconds",
            "servers": "1 server of application 4242…adopt",
            "channel": "Give it View Channel",
        },
        guild.channel,
    )


@sqlite_only
async def test_missing_permissions(portal, guild, fails):
    portal.channel_type = 4
    await fails({"channel": "not a text channel"}, guild.channel)

    portal.channel_type = 0
    guild.denied = discord.Permissions(read_message_history=True, create_public_threads=True).value
    portal.refuse(THREAD, 403, 50013)

    async def no_files(do_it):
        if portal.writes.count(SEND) < 3:
            return await do_it()
        return reply({"message": "Missing Permissions", "code": 50013}, 403)

    portal.instead[SEND] = no_files
    await fails(
        {
            "permissions": "lacks Read Message History, Create Public Threads",
            "history": "Give the bot Read Message History",
            "thread": "HTTP 403, code 50013…Give the bot Create Public Threads",
            "image": "Give the bot Attach Files",
        },
        guild.channel,
    )
    assert portal.messages[guild.channel] == []

    portal.member["communication_disabled_until"] = "2999-01-01T00:00:00+00:00"
    portal.refuse(SEND, 403, 50013)
    portal.refuse(HISTORY, 403, 50001)
    await fails({"permissions": "timed out", "post": "Give the bot Send Messages"}, guild.channel)


@sqlite_only
async def test_a_discord_that_breaks_its_promises(portal, guild, fails):
    async def forgetful(do_it):
        response = await do_it()
        portal._nonces.clear()
        portal.messages[guild.channel][-1]["components"][0]["id"] = 1
        return response

    async def unchanged(do_it):
        return reply(portal.messages[guild.channel][0])

    portal.instead |= {SEND: forgetful, EDIT: unchanged}
    portal.refuse(THREAD, 503, after_doing_it=True)
    await fails(
        {
            "history": "lost its mark",
            "nonce": "made a second message",
            "edit": "did not change",
            "thread": "HTTP 503",
        },
        guild.channel,
    )
    assert (portal.messages[guild.channel], portal.threads) == ([], {})

    portal.refuse(SEND, 503, after_doing_it=True)
    await fails({"post": "HTTP 503"}, guild.channel)
    assert portal.messages[guild.channel] == []


@sqlite_only
async def test_what_cannot_be_removed_is_named(portal, guild, fails):
    async def bad_field(do_it):
        return invalid("components", "BASE_TYPE_BAD_LENGTH")

    portal.instead[EDIT] = bad_field
    portal.refuse("DELETE channels/N", 503)
    portal.refuse("DELETE channels/N/messages/N", 403, 50001)
    output = await fails(
        {"edit": "HTTP 400, code 50035…In components", "clean-up": "the thread…by hand"},
        guild.channel,
    )
    left = portal.messages[guild.channel]
    assert [f"/{guild.channel}/{one['id']} (HTTP 403" in output for one in left] == [True, True]


async def test_a_check_that_hangs_is_given_up(monkeypatch, capsys):
    monkeypatch.setattr(report, "SECONDS_A_CHECK", 0)
    assert not await report.Report().check("database", asyncio.Event().wait)
    assert "FAIL  database     No answer came" in capsys.readouterr().out
