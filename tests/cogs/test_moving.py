"""Export, erase and import give back the same server, and undo takes back no more than that."""

import gzip
import json
from argparse import Namespace

import pytest

from bot.formats import entries, upload
from bot.formats.readers import own_export
from bot.settings import Settings
from bot.store import servers
from bot.terminal import data as terminal
from tests.support.cards import text
from tests.support.curating import ALTERED, ANAS, BOS, TITLE, add_talk, bring, press_like, save


async def work_on_everything(world):
    curator = world.curator
    await curator.press(
        await curator.pick(await curator.run("curate edit", id=23), "kind", "assertion"),
        "Save changes",
    )
    await curator.run("curate resolve", id=23, verdict="supported", evidence="Seen")
    await curator.run("curate withdraw", id=2)
    await save(curator, 19, quote="Corrected words", speaker="Someone Else")
    await curator.run("curate rename", speaker="Will Brown", name="William Brown")
    await curator.run("curate rename", speaker="Nathan Lambert", name="NATHAN Lambert")
    await add_talk(world)
    await curator.run("source label", source=TITLE, label="Bo Lind", speaker="Bo Lindh")
    await press_like(curator, await curator.run("add", quote=ALTERED, source=TITLE), "List anyway")
    await world.member.run("add", quote="Waiting", speaker="wILLIAM bROWN")
    await world.member.run("predict", claim="Mine", due="2030")
    await world.member.run("privacy optout")
    world.clock.advance(days=1)


async def erase(world):
    await world.admin.press(await world.admin.run("data erase"), "Erase everything")


@pytest.mark.parametrize("starter", [True, pytest.param(False, marks=pytest.mark.thorough)])
async def test_export_erase_import(world, starter):
    await work_on_everything(world)
    await world.admin.run("setup starter", enabled=starter)
    before = await world.admin.export()
    await erase(world)
    result = text(await bring(world.admin, json.dumps(before)))
    assert "1 transcript, 1 merged spelling, 1 opt-out" in result
    assert await world.admin.export() == before
    assert "Nothing new" in text(await world.admin.upload("data import", "x", json.dumps(before)))
    await world.bot.housekeep()
    assert "1 waiting" in await world.curator.says("curate review")
    await world.admin.run("setup starter", enabled=True)
    assert "Supported" in await world.member.says("statement", id=23)


@pytest.mark.thorough
async def test_undo_takes_back_what_came_and_shows_nothing(world):
    await work_on_everything(world)
    content = json.dumps(await world.admin.export())
    await erase(world)
    await bring(world.admin, content)
    await save(world.curator, 19, note="Later work")
    assert "Removed 1 transcript and 1 merged spelling" in await world.admin.says("data undo")
    after = await world.admin.export()
    assert (after["transcripts"], after["aliases"]) == ([], [])
    assert after["opted_out"] == [str(world.member.id)]
    assert "Supported" not in await world.member.says("statement", id=23)
    assert "Later work" in await world.member.says("statement", id=19)
    assert "no statement" in await world.member.says("statement", id=2)


async def test_an_export_with_no_new_statement_brings_the_rest(world):
    await add_talk(world)
    content = json.dumps(await world.admin.export())
    other = await world.neighbour()
    preview = await other.admin.upload("data import", "x.json", content)
    assert "Also: 1 transcript" in text(preview)
    await other.admin.press(preview, "Import it")
    await other.curator.run("add", quote=ANAS, source=TITLE)
    await other.admin.run("data undo")
    assert "1 transcript" in await other.curator.says("source list")


async def test_an_old_export_does_not_list_corrected_words_again(world):
    await world.curator.run("add", quote="A misquote", speaker="Ana")
    old = json.dumps(await world.admin.export())
    await save(world.curator, 54, quote="The right words")
    assert "0 new" in text(await world.admin.upload("data import", "x.json", old))


async def test_undo_keeps_later_work_whatever_the_clock_says(world):
    await bring(world.admin, "quote,speaker,due\nOne,Ana,2030\nUntouched,Ana,2030\n")
    await bring(world.admin, "quote\nTwo\n", "Send to review")
    world.clock.advance(hours=-1)
    await world.member.run("forecast", id=54, probability=60)
    card = await world.curator.run("curate review")
    card = await world.curator.fill(await world.curator.press(card, "Edit words"), quote="2")
    await world.curator.press(card, "Approve")
    for batch, deleted in (("1", "1 statement deleted"), ("2", "0 statements deleted")):
        reply = await world.admin.says("data undo", batch=batch)
        assert deleted in reply
        assert "Withdrew 1 more" in reply


async def test_text_that_cannot_be_written_out_is_not_kept(world):
    await add_talk(world)
    content = json.dumps(await world.admin.export()).replace("Eighty", "Eighty\\ud800")
    other = await world.neighbour()
    await bring(other.admin, content)
    assert (await other.admin.export())["transcripts"][0]["segments"][1][2] == BOS


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
async def test_only_the_command_line_takes_an_export_past_the_limits(
    world, monkeypatch, pack, tmp_path
):
    content = pack(json.dumps(await world.admin.export()).encode())
    for module, limit in [
        (own_export, "MOST_ROWS"),
        (entries, "MOST_ROWS"),
        (upload, "LARGEST_FILE"),
        (upload, "LARGEST_UNPACKED"),
        (terminal, "LARGEST_FILE"),
    ]:
        monkeypatch.setattr(module, limit, 10)
        if module is not terminal:
            assert "wisdom-ledger import" in text(
                await world.admin.upload("data import", "x", content)
            )
    (file := tmp_path / "export").write_bytes(content)
    options = Namespace(file=file, server=7, dry_run=False, review=False, include_private=False)
    await terminal.import_file(Settings(world.db.url.render_as_string(False)), options)
    async with world.db.read() as conn:
        assert (await servers.find(conn, 7)).next_number == 54
