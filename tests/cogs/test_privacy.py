import gzip
import json

import pytest

from tests.support.cards import numbers, text
from tests.support.curating import bring, edit, save
from tests.support.databases import dump


async def test_export_then_forget_leaves_no_trace(world):
    zelda, curator = world.join("Zeldaqx", manage_messages=True), world.curator
    await zelda.run("predict", claim="Xylophones will boom", due="2030", probability=70)
    await zelda.run("add", quote="Someone else said this", speaker="Ana", due="2030")
    await zelda.run("forecast", id=55, probability=20)
    await zelda.run("curate resolve", id=55, verdict="void", evidence="Moot")
    await curator.run("curate reopen", id=55)
    await curator.run("add", quote="Misattributed", speaker=zelda.mention)
    card = await curator.fill(
        await curator.press(await curator.run("curate edit", id=56), "Edit words"), speaker="Ana"
    )
    await curator.press(card, "Save changes")
    await curator.save_quote(await zelda.actor.send(world.channel, "Xylophones again"))

    mine = json.loads(world.download(await zelda.run("privacy export")))
    assert [one["quote"] for one in mine["said"]] == ["Xylophones will boom"]
    assert [one["id"] for one in mine["submitted"]] == [54, 55]
    assert sorted(one["percent"] for one in mine["forecasts"]) == [20, 70]
    assert mine["named_in_history_of"] == [55, 56]

    asked = await zelda.run("privacy forget")
    assert "Xylophones" in await dump(world.db)
    await zelda.press(asked, "Forget me")
    stored = (await dump(world.db)).lower()
    for trace in (str(zelda.id), "zeldaqx", "xylophones"):
        assert trace not in stored
        if world.db.file:
            assert all(
                trace.encode() not in file.read_bytes().lower()
                for file in world.db.file.parent.glob("ledger.db*")
            )
    assert numbers(await curator.run("ledger", speaker="Ana")) == [55]
    assert "#57" in await curator.says("add", quote="Numbers are not reused")


async def test_optout(world):
    member, curator = world.member, world.curator
    await world.join("Bo").run("add", quote="Queued earlier", speaker=member.mention)
    await member.run("predict", claim="Mine", due="2030")
    await member.run("privacy optout")
    message = await member.actor.send(world.channel, "Do not save this")
    for refused in (
        await curator.save_quote(message),
        await curator.run("add", quote="Words", speaker=member.mention),
        await curator.run("add", quote="Words", speaker="mia"),
        await curator.run("curate approve", id=54),
    ):
        assert "asked not to be quoted" in text(refused)
    await member.run("privacy optin")
    assert "Approved" in await curator.says("curate approve", id=54)


async def test_erase_takes_one_server_only(world):
    other = await world.neighbour()
    await other.curator.run("add", quote="Theirs")
    await world.curator.run("add", quote="Xylophones", speaker="Zed", source="Zine", due="2020")
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep(hours=2)
    await world.admin.press(await world.admin.run("data erase"), "Erase everything")
    stored = await dump(world.db)
    assert str(world.guild.id) not in stored
    assert "Xylophones" not in stored
    assert "Theirs" in stored


async def test_data_goes_thirty_days_after_removal_unless_the_bot_returns(world):
    other = await world.neighbour()
    await world.curator.run("add", quote="Returning")
    await other.curator.run("add", quote="Leaving")
    returning = world.bot.get_guild(world.guild.id)
    world.env.backend.remove_guild(other.guild.id)
    await world.bot.on_guild_remove(returning)
    await world.env.settle()
    world.clock.advance(days=29)
    await world.bot.on_guild_join(returning)
    await world.bot.housekeep()
    assert "Leaving" in await dump(world.db)
    world.clock.advance(days=1)
    await world.bot.housekeep()
    assert "Leaving" not in await dump(world.db)
    assert "Returning" in await world.member.says("statement", id=54)


async def test_an_optout_holds_on_every_path_and_after_forget(world):
    member, curator = world.member, world.curator
    await curator.run("add", quote="Earlier", speaker=member.mention)
    await curator.run("add", quote="By another", speaker="Ana")
    open_card = await edit(curator, 54, quote="Typed before")
    await member.run("privacy optout")
    for refused in (
        await curator.press(open_card, "Save changes"),
        await edit(curator, 54, quote="Typed after"),
        await edit(curator, 55, speaker="MIA"),
        await curator.run("curate rename", speaker="Ana", name="Mia"),
    ):
        assert "asked not to be quoted" in text(refused)
    assert "Saved." in text(await save(curator, 54, note="Only a note"))

    await member.press(await member.run("privacy forget"), "Forget me")
    assert "Mia" not in await dump(world.db)
    assert "asked not to be quoted" in await curator.says("add", quote="New", speaker="mia")
    rows = f"quote,speaker\nOne,Mia\nTwo,{member.mention}\n"
    assert "0 new, 0 repeated, 2 skipped" in text(
        await world.admin.upload("data import", "q.csv", rows)
    )
    await member.run("add", quote="My own", speaker=member.mention)
    assert "Approved" in await curator.says("curate approve", id=56)


@pytest.mark.sql
async def test_forget_reaches_drafts_and_keeps_the_limit(world):
    member, cut = world.member, "A long quote that breaks off " * 8 + "so…"
    await member.run("add", quote=cut, speaker="Ana")
    await world.curator.run("curate approve", id=54)
    for number in range(9):
        await member.run("add", quote=f"Xylophone {number}")
    await world.curator.run("curate review")
    await world.admin.upload(
        "data import", "q.csv.gz", gzip.compress(f"quote,speaker\nHi,{member.mention}".encode())
    )
    asked = await member.run("privacy forget")
    assert "lose those points" in text(asked)
    await member.press(asked, "Forget me")
    stored = await dump(world.db)
    for trace in (str(member.id), "Xylophone", "q.csv.gz"):
        assert trace not in stored
    assert "Try again in 60 minutes" in await member.says("add", quote="Eleventh")
    assert cut in await member.says("statement", id=54)


async def test_an_old_export_does_not_bring_back_a_forgotten_member(world):
    await world.member.run("predict", claim="Xylophones will boom", due="2030")
    await world.curator.run("add", quote="Rain", speaker="Ana", due="2030")
    await world.member.run("forecast", id=55, probability=60)
    old = json.dumps(await world.admin.export())
    other = await world.neighbour()
    await world.member.press(await world.member.run("privacy forget"), "Forget me")
    recent = await world.admin.export() | {"statements": []}
    await bring(other.admin, json.dumps(recent | {"next_number": 0}))
    assert "asked to be forgotten" in text(await bring(other.admin, old))
    assert str(world.member.id) not in json.dumps(await other.admin.export())


async def test_a_members_export_has_history_and_nothing_hidden(world):
    await world.curator.run("add", quote="First words", speaker=world.member.mention)
    await save(world.curator, 54, quote="Second words")
    await world.join("Bo").run("add", quote="Rejected slur", speaker=world.member.mention)
    await world.curator.press(await world.curator.run("curate review"), "Reject")
    mine = json.loads(world.download(await world.member.run("privacy export")))
    assert mine["said"][0]["history"][0]["before"]["quote"] == "First words"
    assert mine["never_listed_about_you"] == 1
    assert "slur" not in str(mine)
