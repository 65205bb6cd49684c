from tests.support.cards import labels, numbers, raw, text

TALK = """WEBVTT

00:00:05.000 --> 00:00:09.000
<v Ana Ruiz>We saw that 80 runs failed on the first day.

00:01:05.000 --> 00:01:09.000
<v SPEAKER_2>The second day went much better than that.
"""
LINK = "https://www.youtube.com/watch?v=abc"


async def add_talk(world, **options):
    return await world.curator.upload(
        "source add", "talk.vtt", TALK, title="Standup", link=LINK, **options
    )


async def test_add_list_label_check_and_remove(world):
    assert "no transcripts" in await world.member.says("check", quote="Anything")
    added = text(await add_talk(world, date="2026-12-01"))
    assert "Speakers: Ana Ruiz, SPEAKER_2" in added
    assert "1:05 long" in added
    assert "unlabelled" in await world.member.says(
        "check", quote="the second day went much better", speaker="Bo"
    )
    assert await world.curator.offered("source label", "label", "spe", source="Standup") == [
        "SPEAKER_2"
    ]
    await world.curator.run("source label", source="standup", label="speaker_2", speaker="Bo")
    passed = await world.member.run(
        "check", quote="the second day went much better", speaker="Bo", source="Standup"
    )
    assert "Passed" in text(passed)
    assert f"{LINK}&t=65" in raw(passed)
    assert "Bo (SPEAKER_2)" in await world.curator.says("source list")
    await world.curator.run("source remove", source="Standup")
    assert "No transcripts yet" in await world.curator.says("source list")


async def test_a_pass_records_its_basis_and_position(world):
    await add_talk(world)
    await world.member.run(
        "add",
        quote="We saw that eighty runs failed on the first day",
        speaker="Ana",
        source="standup",
        kind="assertion",
    )
    review = await world.curator.run("curate review")
    assert "**Attribution:** confirmed, Ana Ruiz" in text(review)
    await world.curator.press(review, "Approve")
    card = await world.member.run("statement", id=54)
    assert "Quotation and attribution:** matched against a transcript" in text(card)
    assert f"{LINK}&t=5" in raw(card)


async def test_with_no_label_a_curator_vouches_for_the_speaker(world):
    await add_talk(world)
    await world.curator.run(
        "add", quote="The second day went much better than that", speaker="Bo", source="Standup"
    )
    card = await world.member.says("statement", id=54)
    assert "**Quotation:** matched against a transcript" in card
    assert f"**Attribution:** vouched for by {world.curator.shown}" in card


async def test_a_failure_is_listed_only_as_vouched_for(world):
    await add_talk(world)
    tampered = {
        "quote": "We saw that 8 runs failed on the first day",
        "speaker": "Ana",
        "source": "Standup",
    }
    card = await world.curator.run("add", **tampered)
    assert "~~8~~ → the transcript has **80**" in text(card)
    assert numbers(await world.member.run("wall", search="runs failed")) == []
    await world.curator.press(card, "List anyway, and vouch")
    listed = await world.member.says("statement", id=54)
    assert "vouched for" in listed
    assert "transcript" not in listed
    await world.member.run("add", **tampered | {"speaker": "Bo"})
    assert "Approve anyway, and vouch" in labels(await world.curator.run("curate approve", id=55))


async def test_a_later_transcript_checks_the_source_and_withdraws_nothing(world):
    for words in ("80 runs failed on the first day", "80 runs passed on the first day"):
        await world.curator.run("add", quote=words, speaker="Ana Ruiz", source="Standup")
    report = text(await add_talk(world))
    assert "1 passed · 1 failed" in report
    assert "#55: ~~passed~~" in report
    assert "matched against a transcript" in await world.member.says("statement", id=54)
    assert "vouched for" in await world.member.says("statement", id=55)
    await world.curator.run("source label", source="Standup", label="Ana Ruiz", speaker="Cy")
    assert "**Attribution:** not checked" in await world.member.says("statement", id=54)


async def test_a_solo_talk_and_refusals(world):
    await world.curator.upload(
        "source add", "solo.txt", "Small models are underrated.", title="Solo", speaker="Cy"
    )
    assert "confirmed, Cy" in await world.member.says(
        "check", quote="small models are underrated", speaker="Cy"
    )
    assert "several speakers" in text(await add_talk(world, speaker="Cy"))
    assert "limit is 10 MB" in text(
        await world.curator.upload("source add", "big.txt", b"a " * 5_300_000, title="Big")
    )
    assert "not a transcript" in text(
        await world.curator.upload("source add", "a.json", "{}", title="Empty")
    )
