"""Members as speakers, and their names on cards, as real clients send and show them."""

import json

import discord

from cogs.visit import Visit
from tests.support.cards import id_of, numbers, raw, text
from tests.support.databases import dump


async def test_a_member_is_picked_wherever_a_speaker_is_entered(world):
    mia, curator = world.member, world.curator
    assert "<@" not in raw(await curator.run("wall", member=mia.actor))
    assert "plain text" in await curator.says("add", quote="Typed", speaker="@Mia")
    assert "not both" in await curator.says("add", quote="Two", speaker="Al", member=mia.actor)
    await curator.run("add", quote="Picked", member=mia.actor, kind="opinion", wall=True)
    await curator.run("add", quote="Typed", speaker="@mia")
    await curator.run("add", quote="Merged", speaker="Mimi")
    await curator.run("curate merge", speaker="Mimi", member=mia.actor)
    await curator.run("add", quote="Corrected", speaker="Al")
    card = await curator.pick(await curator.run("curate edit", id=57), "draft-member", mia.actor)
    await curator.press(card, "Save changes")

    assert sorted(numbers(await curator.run("wall", member=mia.actor))) == [54, 55, 56, 57]
    assert numbers(await curator.run("ledger", member=mia.actor)) == [54]
    for command in ("quote", "speaker"):
        assert "@Mia" in await curator.says(command, member=mia.actor)
    assert "Whose record?" in await curator.says("speaker")

    await curator.upload("source add", "t.txt", "SPEAKER_1: Bread needs time.", title="Talk")
    await curator.run("source label", source="Talk", label="SPEAKER_1", member=mia.actor)
    assert "Mia" in await curator.says("check", quote="Bread needs time.")

    await mia.run("privacy optout")
    for speaker in ({"member": mia.actor}, {"speaker": "@Mia"}):
        assert "asked not to be quoted" in await curator.says("add", quote="More", **speaker)
    assert "4 statements" in text(await mia.press(await mia.run("privacy forget"), "Forget me"))


async def test_names_are_printed_exported_forgotten_and_erased(world):
    zelda, curator, admin = (
        world.join("Zeldaqx"),
        world.join("Quorra", manage_guild=True),
        world.admin,
    )
    await zelda.run("ledger")
    assert "Zeldaqx" not in await dump(world.db)
    await admin.run("setup notices", channel=world.channel)
    await curator.run("add", quote="Rain", speaker="Ana", due="2027-01-06")
    await zelda.run("forecast", id=54, probability=80)
    await world.sweep(days=2, hours=6)
    verdict = await curator.run("curate resolve", id=54, verdict="held-up", evidence="Wet")
    await world.sweep(minutes=1)

    notice = world.posts()[-1]
    card = await admin.run("statement", id=54)
    for shown in (notice, verdict, card, await admin.press(card, "History")):
        assert "@Quorra" in text(shown)
        assert "<@" not in raw(shown)
    assert "@Zeldaqx" in text(verdict)
    assert "@Zeldaqx" in await admin.says("leaderboard")

    exported = await admin.export()
    assert exported["member_names"] == {str(zelda.id): "Zeldaqx", str(curator.id): "Quorra"}
    file = json.dumps(exported)
    mine = json.loads(world.download(await zelda.run("privacy export")))
    assert mine["display_names"] == [{"name": "Zeldaqx"}]
    await zelda.press(await zelda.run("privacy forget"), "Forget me")
    await world.sweep(minutes=1)
    assert not [one for one in world.channel.history() if "Best forecasts" in text(one)]
    preview = await admin.upload("data import", "export.json", file)
    await admin.press(preview, "Cancel")
    assert "Zeldaqx" not in await dump(world.db)

    await admin.press(await admin.run("data erase"), "Erase everything")
    assert "Quorra" not in await dump(world.db)
    preview = await admin.upload("data import", "export.json", file)
    await admin.press(preview, custom_id=id_of(preview, "wl:import:"))
    assert "by @Quorra" in await admin.says("statement", id=54)


async def test_a_slow_chart_is_attached_by_an_edit(world, monkeypatch):
    """Discord refuses a follow-up that has both components and files."""
    await world.member.run("predict", claim="Rain", due="2027-02-01", probability=70)
    world.clock.advance(days=40)
    await world.curator.run("curate resolve", id=54, verdict="held-up", evidence="Wet")
    admit, sent = Visit.admit, []

    async def slowly(visit, needed):
        await visit.defer()
        await admit(visit, needed)

    send = discord.Webhook.send

    async def watched(webhook, **options):
        sent.append(options)
        return await send(webhook, **options)

    monkeypatch.setattr(Visit, "admit", slowly)
    monkeypatch.setattr(discord.Webhook, "send", watched)
    [chart] = (await world.member.run("calibration")).followups
    assert "Calibration of this server" in text(chart)
    assert len(chart.attachments) == 1
    assert [one.keys() & {"file", "files"} for one in sent] == [set()]
