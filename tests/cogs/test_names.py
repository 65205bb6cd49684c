import json

from tests.support.cards import id_of, numbers, text
from tests.support.curating import ANAS, TALK, TITLE, add_talk, bring, edit, save


async def test_capitals_and_accents_can_be_corrected(world):
    for quote in ("One", "Two"):
        await world.curator.run("add", quote=quote, speaker="rene girard", source="mimesis")
    card = await edit(world.curator, 54, speaker="René Girard")
    assert "on every statement" in text(card)
    await world.curator.press(card, "Save changes")
    await save(world.curator, 54, "Edit source", source="Mimésis")
    other = await world.member.says("statement", id=55)
    assert "René Girard" in other
    assert "Mimésis" in other


async def test_buttons_and_checks_outlast_a_rename(world):
    await add_talk(world)
    for due in ("2030", "2031"):
        await world.curator.run("add", quote=ANAS, speaker="Ana Ruiz", source=TITLE, due=due)
    await world.curator.run("add", quote="Three", speaker="Ana Ruiz", source="Book", debate=1)
    by_source = await world.member.run("ledger", source=TITLE)
    assert "on 3 statements" in await world.curator.says(
        "curate rename", speaker="Ana Ruiz", name="A. Sol"
    )
    await world.curator.run("source rename", source=TITLE, title="Tunnels")
    page = text(await world.member.forge(id_of(by_source, "why")))
    assert "0 of 2 resolved" in page
    card = await world.member.says("statement", id=54)
    for part in ("A. Sol", "Tunnels", "attribution:** matched"):
        assert part in card
    assert "a speaker here already" in await world.curator.says(
        "curate rename", speaker="A. Sol", name="will brown"
    )
    assert "Another source" in await world.curator.says(
        "source rename", source="Book", title="tunnels"
    )
    assert "two different voices" in await world.curator.says(
        "curate rename", speaker="A. Sol", name="Bo Lind"
    )
    await world.curator.run("curate rename", speaker="A. Sol", name="Ana Ruiz")
    assert await world.curator.offered("curate unmerge", "speaker") == ["A. Sol"]


async def test_a_merged_speakers_quotes_still_pass(world):
    await add_talk(world)
    await world.curator.run("add", quote=ANAS, source=TITLE)
    await world.curator.run("add", quote="Other", speaker="Dr Sol")
    await world.curator.run("curate merge", speaker="Ana Ruiz", into="Dr Sol")
    assert "1 passed" in await world.curator.says(
        "source label", source=TITLE, label="Bo Lind", speaker="Bo"
    )
    assert "Passed" in await world.member.says("check", quote=ANAS, speaker="Dr Sol")


async def test_a_member_who_changes_their_name_stays_confirmed(world):
    await add_talk(world, TALK.replace("Ana Ruiz", "Mia"))
    await world.curator.run("add", quote=ANAS, speaker=world.member.mention, source=TITLE)
    world.env.backend.edit_member(world.guild.id, world.member.id, {"nick": "Renamed"})
    await world.member.run("help")
    await world.bot.housekeep()
    assert "attribution:** matched" in await world.member.says("statement", id=54)


async def test_a_rejected_spelling_names_nothing(world):
    await world.member.run("add", quote="One", speaker="mArIe CuRiE", source="nOtEs")
    await world.curator.press(await world.curator.run("curate review"), "Reject")
    assert "No speaker here" in await world.curator.says(
        "curate merge", speaker="Will Brown", into="marie curie"
    )
    receipt = await world.join("Bo").says("add", quote="Two", speaker="Marie Curie", source="Notes")
    await world.curator.run("curate approve", id=55)
    for shown in (receipt, await world.member.says("statement", id=55)):
        assert "Marie Curie" in shown
        assert "Notes" in shown
    assert "· Marie Curie" in await world.curator.says("curate restore", id=54)
    assert "mArIe" not in text(await world.member.forge("wl:history:54:0"))


async def test_a_merge_on_a_guess_asks_and_can_be_taken_back(world):
    curator = world.curator
    for quote, speaker in [("Same", "Dan Brown"), ("Own", "Dan Brown"), ("same!", "Jordan Pike")]:
        await curator.run("add", quote=quote, speaker=speaker)
    asked = await curator.run("curate merge", speaker="Dan Brown", into="Jordan")
    assert "2 statements from Dan Brown to Jordan Pike" in text(asked)
    assert "#56 (same as #54)" in text(asked)
    assert numbers(await curator.run("wall", speaker="Jordan Pike")) == [56]
    await curator.press(asked, "Merge them")
    await curator.run("add", quote="Later", speaker="Jordan Pike")
    assert numbers(await curator.run("wall", speaker="Jordan Pike")) == [57, 55, 54]
    assert "2 statements moved back" in await curator.says("curate unmerge", speaker="Dan Brown")
    assert numbers(await curator.run("wall", speaker="Dan Brown")) == [55, 54]
    assert numbers(await curator.run("wall", speaker="Jordan Pike")) == [57]


async def test_unmerging_takes_back_one_merge_of_a_chain_even_after_a_move(world):
    for name in ("Ann", "Anne", "Zed"):
        await world.curator.run("add", quote=f"By {name}", speaker=name)
    await world.curator.run("curate merge", speaker="Ann", into="Anne")
    await world.curator.run("curate merge", speaker="Anne", into="Zed")
    other = await world.neighbour()
    await bring(other.admin, json.dumps(await world.admin.export()))
    for curator in (world.curator, other.curator):
        await curator.run("curate unmerge", speaker="Anne")
        assert numbers(await curator.run("wall", speaker="Ann")) == [55, 54]
        await curator.run("curate unmerge", speaker="Ann")
        assert numbers(await curator.run("wall", speaker="Anne")) == [55]


async def test_a_typed_name_and_its_namesake_member_stay_apart(world):
    await world.curator.run("add", quote="From a film", speaker="Mia")
    await world.curator.run("add", quote="From the chat", speaker=world.member.mention)
    record = await world.member.press(await world.member.run("speaker", name="Mia"), "Mia")
    assert numbers(record) == [54]
    assert numbers(await world.member.press(record, "All 1 on the wall")) == [54]
    merged = await world.curator.says("curate merge", speaker="Mia", into=world.member.mention)
    assert "**Mia** into **the member Mia**" in merged


async def test_deleting_on_a_guess_asks(world):
    await add_talk(world)
    asked = await world.curator.run("source remove", source="e")
    assert TITLE in text(asked)
    await world.curator.press(asked, "Cancel")
    assert "1 transcript" in await world.curator.says("source list")
    for quote in ("One", "Two"):
        await bring(world.admin, f"quote\n{quote}\n")
    assert "Took back import 2" in await world.admin.says("data undo")
    asked = await world.admin.run("data undo")
    assert "This takes back import 1" in text(asked)
    assert "One" in await world.member.says("statement", id=54)
    assert "1 statement deleted" in text(await world.admin.press(asked, "Take it back"))
