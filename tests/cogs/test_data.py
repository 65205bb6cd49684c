import asyncio
import gzip
import json
from contextlib import asynccontextmanager

import discord
import pytest

from bot.actions import progress
from bot.store import batches
from cogs import data
from tests.formats.test_readers import FATEBOOK
from tests.support.cards import numbers, text
from tests.support.curating import bring
from tests.support.world import open_world

QUOTES = (
    "quote,speaker,kind\nFirst words,Ana,\nSecond words,Ana,opinion\nfirst "
    "WORDS!,ana,\nThird,,opinion\n"
)


@pytest.mark.sql
async def test_preview_import_again_and_undo(world):
    admin = world.admin
    preview = await admin.upload("data import", "quotes.csv", QUOTES)
    assert "2 new, 1 repeated, 1 skipped" in text(preview)
    assert "row 5: A ledger statement needs a speaker" in text(preview)
    assert numbers(await admin.run("wall", speaker="Ana")) == []
    await world.restart()
    assert "Imported" in text(await admin.press(preview, "List 2, vouched for by me"))
    assert "vouched for by @Ada" in await world.member.says("statement", id=55)
    assert "0 new, 3 repeated" in text(await admin.upload("data import", "again.csv", QUOTES))

    await admin.run("add", quote="Our own", speaker="Ana")
    world.clock.advance(minutes=1)
    await admin.press(
        await admin.pick(await admin.run("curate edit", id=55), "debate", "2"), "Save changes"
    )
    assert await admin.offered("data undo", "batch") == ["1"]
    undone = await admin.says("data undo")
    assert "1 statement deleted" in undone
    assert "Withdrew 1 more" in undone
    assert numbers(await admin.run("wall", speaker="Ana")) == [56]
    assert "no import to undo" in await admin.says("data undo")


async def test_send_to_review(world):
    await bring(world.admin, QUOTES, "Send to review")
    assert numbers(await world.member.run("wall", speaker="Ana")) == []
    assert "2 submissions waiting" in text(world.posts()[0])


async def test_a_failed_import_leaves_nothing(world, monkeypatch):
    insert, calls = batches.insert_rows, []

    async def fail_second(conn, rows):
        calls.append(await insert(conn, rows))
        assert len(calls) < 2

    monkeypatch.setattr(batches, "insert_rows", fail_second)
    world.expects_bugs = True
    before = await world.admin.export()
    await bring(world.admin, "quote\n" + "".join(f"Row {n}\n" for n in range(1500)))
    assert len(calls) == 2
    assert await world.admin.export() == before


async def test_progress_is_reported_until_the_work_ends(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0.01)
    reports = asyncio.Queue()
    async with progress.reported(reports.put) as work:
        work.begin("Importing", 5000)
        work.reach(1000)
        assert await reports.get() == "Importing… 1,000 of 5,000"


async def test_the_result_replaces_the_progress(world, monkeypatch):
    @asynccontextmanager
    async def at_once(show):  # simcord holds timers back while work is running.
        await show("Reading…")
        yield progress.Progress()

    monkeypatch.setattr(data, "reported", at_once)
    assert "Imported" in text(await bring(world.admin, QUOTES))
    assert sum("⏳ Reading" in str(request.json) for request in world.env.http_requests) == 2


async def test_every_skip_is_reported(world):
    preview = await world.admin.upload("data import", "q.csv", "quote,debate\n" + "Words,9\n" * 30)
    assert world.download(preview).decode().count("Skipped row") == 30


async def test_a_hundred_overdue_predictions_make_one_digest(world):
    await world.admin.run("setup notices", channel=world.channel)
    await bring(
        world.admin, "quote,speaker,due\n" + "".join(f"Claim {n},Ana,2020\n" for n in range(100))
    )
    await world.sweep(hours=2)
    [digest] = world.posts()
    assert "100 predictions are due" in text(digest)
    assert "#153" in text(digest)


async def test_private_questions_stay_out_unless_asked_for(world):
    preview = await world.admin.upload("data import", "fatebook.csv", FATEBOOK)
    assert "quit" not in text(preview)
    preview = await world.admin.press(preview, "Include 1 private")
    await world.admin.press(preview, "List 2, vouched for by me")
    assert "Will I quit?" in await world.member.says("statement", id=55)


async def test_moving_to_another_server_keeps_everything(world):
    admin = world.admin
    await admin.upload(
        "source add", "t.txt", "SPEAKER_1: It will rain.", title="Talk", speaker="Ana"
    )
    await admin.run("add", quote="It will rain", speaker="Ana", source="Talk", due="2028")
    await admin.run("add", quote="Other", speaker="Anna")
    await admin.run("curate merge", speaker="Anna", into="Ana")
    await world.member.run("forecast", id=54, probability=70)
    await admin.run("curate resolve", id=54, verdict="held-up", evidence="Wet")
    await world.member.run("privacy optout")
    original = await admin.export()
    assert all(original[name] for name in ("transcripts", "aliases", "opted_out"))

    other = await world.neighbour()
    assert "2 new, 53 repeated" in text(await bring(other.admin, json.dumps(original)))
    assert await other.admin.export() == original

    crowded = await world.neighbour()
    await crowded.admin.run("add", quote="Already here")
    assert "#54 becomes #56" in text(await bring(crowded.admin, json.dumps(original)))


async def test_a_large_export_is_compressed_or_points_to_the_command_line(world, monkeypatch):
    limit = property(lambda self: size, lambda self, value: None)
    monkeypatch.setattr(discord.Interaction, "filesize_limit", limit)
    size = 15_000
    assert (
        len(
            json.loads(gzip.decompress(world.download(await world.admin.run("data export"))))[
                "statements"
            ]
        )
        == 53
    )
    size = 100
    assert f"wisdom-ledger export --server {world.guild.id}" in await world.admin.says(
        "data export", format="csv"
    )


async def test_reading_a_channel_says_how_to_turn_it_on(world):
    assert "MESSAGE_CONTENT_INTENT=true" in await world.admin.says(
        "data channel", channel=world.channel
    )


@pytest.fixture
async def reading_world(db):
    async with open_world(db, message_content=True) as opened:
        yield opened


async def test_reading_a_channel(reading_world):
    world = reading_world
    quotes = world.guild.create_text_channel("quotes")
    message = await world.member.actor.send(quotes, f'"Ship it" - {world.curator.mention}')
    await world.member.actor.send(quotes, "haha")
    preview = await world.admin.run("data channel", channel=quotes)
    assert "1 new, 0 repeated, 1 skipped" in text(preview)
    await world.admin.press(preview, "List 1, vouched for by me")
    card = await world.member.says("statement", id=54)
    for kept in (
        "#54 · @Cas",
        f"added by {world.member.mention}",
        message.jump_url,
    ):
        assert kept in card
    hidden = world.guild.create_text_channel(
        "hidden",
        overwrites={world.admin.actor: discord.PermissionOverwrite(read_message_history=False)},
    )
    assert "You can't read that channel" in await world.admin.says("data channel", channel=hidden)
