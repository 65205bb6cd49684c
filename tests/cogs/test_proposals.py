from tests.support import cards
from tests.support.curating import TITLE, add_talk, press_like

FERRY = "I predict that the harbour ferry will run on batteries by 2030."
TOLLS = "I think the bridge tolls will double within two years."
BEFORE, AFTER = "We went down to the quay on Sunday.", "It was raining, too."
TALK = f"""WEBVTT

00:00:05.000 --> 00:00:09.000
<v Ana Ruiz>{BEFORE}

00:01:05.000 --> 00:01:09.000
<v Ana Ruiz>{FERRY} {AFTER}

00:02:05.000 --> 00:02:09.000
<v Bo Lind>Is that so? {TOLLS}
"""
NAMELESS = TALK.replace("<v Ana Ruiz>", "").replace("<v Bo Lind>", "")


async def proposed(world):
    return [one for one in (await world.admin.export())["statements"] if one.get("proposed")]


async def card_with(curator, card, words):
    while f"> {words}" not in cards.text(card):
        card = await curator.press(card, "Skip")
    return card


async def test_from_a_transcript_to_the_ledger_without_typing(world):
    curator = world.curator
    added = await add_talk(world, TALK, date="2026-12-01", link="https://example.org/1")
    card = await curator.press(added, "Suggest statements")
    assert "Proposed 2 statements" in cards.text(card)
    assert TOLLS not in await world.member.says("ledger", search="tolls")

    card = await card_with(curator, card, FERRY)
    assert BEFORE in cards.text(card) and "Machine-filled: kind" in cards.text(card)
    card = await curator.press(card, "＋ Sentence before")
    assert f"> {BEFORE} {FERRY}" in cards.text(card)
    card = await curator.press(await curator.press(card, "＋ Sentence after"), "− First")
    assert f"> {FERRY} {AFTER}" in cards.text(card)
    card = await curator.press(await curator.press(card, "− Last"), "Approve")
    await curator.press(card, "Reject")

    ferry, tolls = sorted(await proposed(world), key=lambda one: one["at_seconds"])
    assert (ferry["quote"], ferry["speaker"], ferry["at_seconds"]) == (FERRY, "Ana Ruiz", 65)
    assert (ferry["state"], ferry["quotation_basis"], tolls["state"]) == (
        "listed",
        "transcript",
        "withdrawn",
    )
    assert "Machine-filled: kind" in await world.member.says("statement", id=ferry["id"])
    assert "nothing new" in await curator.says("source suggest", source=TITLE)
    await add_talk(world, TALK, "The same under another title")
    assert "nothing new" in await curator.says("source suggest", source="another title")

    edit = await curator.pick(await curator.run("curate edit", id=ferry["id"]), "kind", "opinion")
    await curator.press(edit, "Save changes")
    assert "filled: kind" not in await world.member.says("statement", id=ferry["id"])


async def test_a_proposal_waits_for_its_speaker_and_survives_an_export(world):
    await add_talk(world, NAMELESS.replace("WEBVTT", "WEBVTT\n\nNOTE Machine-transcribed"))
    card = await world.curator.run("source suggest", source=TITLE, count=1)
    assert "machine-transcribed" in cards.text(card)
    assert "Who said it?" in cards.text(await world.curator.press(card, "Approve"))

    other, exported = await world.neighbour(), await world.admin.run("data export")
    preview = await other.admin.upload("data import", "export.json", world.download(exported))
    await press_like(other.admin, preview, ("List", "Import"))
    assert await other.admin.export() == await world.admin.export()

    named = await world.curator.fill(
        await world.curator.press(card, "Edit words"), speaker="Ana Ruiz"
    )
    await world.curator.press(named, "Approve")
    [one] = await proposed(world)
    assert (one["state"], one["speaker"], one["attribution_basis"]) == (
        "listed",
        "Ana Ruiz",
        "curator",
    )
    assert "machine-transcribed" in await world.member.says("ledger", speaker="Ana Ruiz")


async def test_reading_a_transcript_and_quoting_from_it(world):
    curator = world.curator
    filler = "".join(
        f"\n00:03:{n:02}.000 --> 00:03:59.000\n<v Bo Lind>Buoy {n} is red.\n" for n in range(20)
    )
    await add_talk(world, TALK + filler)
    assert "Try fewer words" in await curator.says("source read", source=TITLE, search="zebra")
    page = await curator.run("source read", source=TITLE, search="BUOY 19")
    assert "**Buoy 19 is red.**" in cards.text(page) and FERRY not in cards.text(page)
    page = await curator.run("source read", source=TITLE)
    menu = cards.id_of(page.response, "read-pick")
    assert "one speaker" in cards.text(await curator.forge(menu, ["2", "3"]))
    draft = await curator.forge(menu, ["0", "2"])
    assert "Listed" in cards.text(await curator.press(draft, "Save to the wall"))
    [saved] = [
        one for one in (await world.admin.export())["statements"] if one.get("source") == TITLE
    ]
    assert (saved["quote"], saved["speaker"]) == (f"{BEFORE} {FERRY} {AFTER}", "Ana Ruiz")
    assert "Buoy 9 is" in cards.text(await curator.press(page, "Next ›"))
