"""No way in skips the transcript check, and no card claims more than it found."""

import json

import pytest

from bot.actions import auditing
from tests.support.cards import labels, numbers, raw, text
from tests.support.curating import ALTERED, ANAS, BOS, TALK, TITLE, add_talk, bring, edit, save

MATCHED = "Quotation and attribution:** matched against a transcript"


async def test_an_import_is_checked_row_by_row(world):
    await add_talk(world)
    rows = [(ANAS, "Ana"), (ALTERED, "Ana Ruiz"), (BOS, "Ana Ruiz")]
    content = "quote;speaker;source\n" + "".join(f"{q};{who};{TITLE}\n" for q, who in rows)
    preview = await world.admin.upload("data import", "q.csv", content)
    assert "row 3: It differs from the transcript" in text(preview)
    assert "“not” is left out" in text(preview)
    assert "said by Bo Lind, not by Ana Ruiz" in text(preview)
    await world.admin.press(preview, "List 1, vouched for by me")
    assert numbers(await world.member.run("wall", speaker="Ana Ruiz")) == [54]
    card = await world.member.says("statement", id=54)
    assert MATCHED in card
    assert "at 0:05" in card
    assert "2 waiting" in await world.curator.says("curate review")
    assert "0 new, 3 repeated" in text(await world.admin.upload("data import", "q.csv", content))


async def test_an_export_edited_by_hand_cannot_keep_its_match(world):
    await add_talk(world)
    await world.curator.run("add", quote=ANAS, source=TITLE)
    tampered = json.dumps(await world.admin.export()).replace(
        f'"quote": "{ANAS}', f'"quote": "{ALTERED}'
    )
    other = await world.neighbour()
    assert "To review, entry 54" in text(await bring(other.admin, tampered))
    assert "no statement" in await other.member.says("statement", id=54)


async def test_restoring_a_rejected_misquote_asks(world):
    await add_talk(world)
    await world.member.run("add", quote=ALTERED, speaker="Ana Ruiz", source=TITLE)
    await world.curator.press(await world.curator.run("curate approve", id=54), "Reject")
    card = await world.curator.run("curate restore", id=54)
    assert "leaves out **not**" in text(card)
    assert "no statement" in await world.member.says("statement", id=54)
    assert "vouched for" in text(await world.curator.press(card, "Restore anyway, and vouch"))
    await world.curator.run("curate withdraw", id=54)
    assert "Restored" in await world.curator.says("curate restore", id=54)


async def test_a_new_source_is_checked_afresh(world):
    await add_talk(world)
    await add_talk(world, "Cy: Something else was said here.", "Other")
    await world.curator.run("add", quote=ANAS, source=TITLE)
    card = await edit(world.curator, 54, "Edit source", source="Other")
    assert "not found" in text(card)
    saved = text(await world.curator.press(card, "Save anyway, and vouch"))
    assert "matched" not in saved
    assert "0:05" not in saved
    assert MATCHED in text(await save(world.curator, 54, "Edit source", source=TITLE))
    assert "matched" not in text(await save(world.curator, 54, "Edit source", source="A book"))


async def test_an_override_counts_only_for_what_the_card_showed(world):
    card = await edit(world.curator, 20, "Edit source", source=TITLE)
    await add_talk(world)
    again = await world.curator.press(card, "Save changes")
    assert "Not saved yet" in text(again)
    assert "Save anyway, and vouch" in labels(again)


async def test_approval_lists_only_the_words_that_were_shown(world):
    await world.member.run("add", quote="Harmless")
    review = await world.curator.run("curate review")
    await save(world.admin, 54, quote="Something else")
    review = await world.curator.press(review, "Approve")
    assert "> Something else" in text(review)
    assert "Approved #54" in text(await world.curator.press(review, "Approve"))


async def test_a_named_speaker_is_not_the_other_voice(world):
    await add_talk(world, f"SPEAKER_1: {ANAS}\nSPEAKER_2: {BOS}")
    await world.curator.run("source label", source=TITLE, label="SPEAKER_1", speaker="Ana")
    card = await world.curator.run("add", quote=BOS, speaker="Ana", source=TITLE)
    assert "Ana is a different voice" in text(card)
    assert "List anyway, and vouch" in labels(card)


@pytest.mark.parametrize("who", ["curator", "member"])
async def test_a_quote_with_no_source_is_offered_its_source(world, who):
    await add_talk(world)
    person = getattr(world, who)
    receipt = await person.run("add", quote=BOS)
    assert f"Found in **{TITLE}** at 1:05" in text(receipt)
    await person.press(receipt, "Use that source and speaker")
    card = await world.curator.says("statement", id=54)
    for part in ("#54 · Bo Lind", TITLE, "at 1:05", MATCHED):
        assert part in card


async def test_a_contradiction_in_any_transcript_asks_first(world):
    await add_talk(world)
    assert "List anyway, and vouch" in labels(await world.curator.run("add", quote=ALTERED))
    card = await world.curator.run("add", quote=BOS, speaker="Ana Ruiz")
    assert "said by Bo Lind" in text(card)
    card = await world.curator.press(card, "Use that source and speaker")
    assert "**#54** · Bo Lind" in text(await world.curator.press(card, "List it"))


async def test_common_words_and_double_matches_offer_nothing(world):
    await add_talk(world, f"Bo Lind: I think that is right. {BOS}")
    await add_talk(world, f"Bo Lind: {BOS}", "A rerun")
    for quote, speaker in (("I think that is right", "Ana"), (BOS, "Bo Lind")):
        receipt = await world.curator.says("add", quote=quote, speaker=speaker)
        assert "Listed" in receipt
        assert "Found" not in receipt


async def test_part_of_a_title_means_that_source(world):
    await add_talk(world)
    assert "Listed" in await world.curator.says("add", quote=ANAS, source="harbour show")
    assert "said by Bo Lind" in await world.curator.says(
        "add", quote=BOS, speaker="Ana", source="harbour"
    )
    assert "may be" in await world.curator.says("add", quote="Never said", source="harbour")
    assert await world.member.offered("ledger", "source", "harbour") == [TITLE]


async def test_the_transcript_completes_the_speaker(world):
    await add_talk(world)
    await world.curator.run("add", quote=ANAS, speaker="ana", source=TITLE)
    reply = await world.curator.says("add", quote=BOS, source=TITLE, kind="assertion")
    assert "**#55** · Bo Lind" in reply
    assert await world.member.offered("speaker", "name", "ana") == ["Ana Ruiz"]


async def test_a_later_failure_shows_and_goes_to_the_curators(world):
    await world.curator.run("add", quote=BOS, speaker="Ana Ruiz", source=TITLE)
    await world.curator.run("add", quote=ALTERED, speaker="Ana Ruiz", source=TITLE)
    await add_talk(world, link="https://youtu.be/abc")
    card = await world.member.run("statement", id=54)
    assert "the transcript has another speaker" in text(card)
    assert "t=65" not in raw(card)
    assert "Failed a check" in await world.member.says("quote", search="ferries")
    assert "Failed a check" in await world.member.says("wall", search="tunnel")
    call = world.posts()[-1]
    assert "2 listed statements failed a later check" in text(call)
    review = await world.curator.press(
        await world.curator.press(call, "Review"), "Keep anyway, and vouch"
    )
    assert "Nothing is waiting" in text(await world.curator.press(review, "Withdraw"))
    await world.curator.run("source label", source=TITLE, label="Bo Lind", speaker="Bo Lindh")
    assert "Failed" not in await world.member.says("statement", id=54)


async def test_an_audit_that_a_crash_cut_short_is_finished(world, monkeypatch):
    await world.curator.run("add", quote=ALTERED, source=TITLE)
    world.expects_bugs = True
    with monkeypatch.context() as patch:
        patch.delattr(auditing, "store_change")
        await add_talk(world)
    assert "Failed" not in await world.member.says("statement", id=54)
    await world.bot.housekeep()
    assert "Failed a check" in await world.member.says("statement", id=54)


async def test_replacing_a_transcript_asks_and_keeps_its_names(world):
    await add_talk(world, TALK.replace("Ana Ruiz", "SPEAKER_1"))
    await world.curator.run("source label", source=TITLE, label="SPEAKER_1", speaker="Ana")
    await world.curator.run("add", quote=ANAS, source=TITLE)
    asked = await add_talk(world, f"SPEAKER_1: {ANAS}\nSPEAKER_2: Well.")
    assert "SPEAKER_1 is Ana" in text(asked)
    assert "at 0:05" in await world.member.says("statement", id=54)
    await world.restart()
    assert "1 passed" in text(await world.curator.press(asked, "Replace it"))
    card = await world.member.says("statement", id=54)
    assert MATCHED in card
    assert "0:05" not in card


HEDGED = (
    "Bo Lind: Good evening. Some say the pier will close, and they are wrong.\nAna Ruiz: Are they?"
)


async def test_a_caveat_takes_one_press_by_a_curator_who_sees_the_sentence(world):
    await add_talk(world, HEDGED)
    card = await world.curator.run("add", quote="the pier will close", source=TITLE)
    assert "> __Some say__ **the pier will close,** __and they are wrong.__" in raw(card)
    await world.curator.press(card, "List as quoted")
    full = await world.member.run("statement", id=54)
    assert MATCHED in text(full)
    assert "⚠️" not in text(full)
    context = await world.member.press(full, "In context")
    assert context.ephemeral
    assert "Bo Lind: Good evening. __Some say__" in text(context)
    assert "> Ana Ruiz: Are they?" in text(context)
    await world.curator.run("source remove", source=TITLE)
    assert "In context" not in labels(await world.member.run("statement", id=54))


async def test_no_way_in_passes_a_caveat_unseen(world):
    await world.curator.run("add", quote="the pier will close", source=TITLE)
    assert "1 with a caveat to review" in text(await add_talk(world, HEDGED))
    assert "Leaves out part of what was said" in await world.member.says("statement", id=54)
    await world.member.run("add", quote="Some say the pier will close")
    assert "Approve as quoted" in labels(await world.curator.run("curate approve", id=55))
    result = await bring(world.admin, f'quote,source\nand they are wrong,"{TITLE}"\n')
    assert "the sentence begins “Some say the pier will close”" in text(result)
    assert "3 waiting" in await world.curator.says("curate review")


async def test_the_longest_caveat_fits_every_card(world):
    """`Person` holds each answer to Discord's limits."""
    run = [
        " ".join(f"*{side}{chr(97 + n % 26)}{chr(97 + n // 26)}word_*" for n in range(100))
        for side in "abc"
    ]
    name, title = "N*" * 40, "T_" * 100
    await add_talk(
        world, f"Bo: Hi.\nAna: {' '.join(run).replace('*', '').replace('_', '')}.", title
    )
    await world.curator.run("source label", source=title, label="Ana", speaker=name)
    quote = run[1].replace("_", "")
    link = "https://example.org/" + "x" * 470
    await world.member.run(
        "add", quote=quote, source=title, headline="*" * 200, link=link, due="2030"
    )
    card = await world.curator.run("curate review")
    card = await world.curator.fill(
        await world.curator.press(card, "Edit words"), note="*" * 500, due="*" * 40
    )
    assert "with 2 caveats" in text(card)
    card = await world.curator.fill(await world.curator.press(card, "Edit words"), due="")
    await world.curator.press(card, "Approve as quoted")
    assert "avdword" in text(await world.member.forge("wl:context:54"))
