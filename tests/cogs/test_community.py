import discord
import pytest

from tests.support.cards import form_values, labels, numbers, parts, text


async def said(person, words, channel=None):
    return await person.actor.send(channel or person.channel, words)


@pytest.mark.sql
async def test_the_whole_loop(world):
    member, curator, bo = world.member, world.curator, world.join("Bo")
    await world.admin.run("setup notices", channel=world.channel)

    message = await said(bo, "Mark my words: the bridge opens by spring. Anyway, lunch?")
    card = await member.save_quote(message)
    assert card.ephemeral
    card = await member.pick(card, "certainty", "5")
    form = await member.press(card, "Edit words")
    card = await member.fill(
        form, quote="the bridge opens by spring.", headline="Bridge by spring", due="2027-04-14"
    )
    assert "Sent **#54** to the curators" in text(await member.press(card, "Save to the Ledger"))

    [call] = world.posts()
    review = await curator.press(call, "Review")
    assert "Nothing is waiting" in text(await curator.press(review, "Approve"))
    full = await member.run("statement", id=54)
    assert "taken from a Discord message" in text(full)
    assert message.jump_url in text(full)

    await member.fill(await member.press(full, "Add your odds"), percent="60%")
    await world.sweep(days=98, hours=16)
    await curator.run("forecast", id=54, probability=1)
    await world.sweep(days=1)
    assert "its due date has begun" in await bo.says("forecast", id=54, probability=99)
    await world.sweep(hours=9)
    notice = world.posts()[-1]
    assert "Prediction #54 is due" in text(notice)
    assert "median 30.5% from 2 forecasts" in text(notice)

    assert "Only curators" in text(await member.press(notice, "Held up"))
    verdict = await curator.fill(
        await curator.press(notice, "Held up"), evidence="It opened on Tuesday"
    )
    assert not verdict.ephemeral
    for expected in (
        "It opened on Tuesday",
        "held up 1 of 1",
        f"1. {member.shown} said 60% · +36.0",
    ):
        assert expected in text(verdict)
    assert "−2.9" not in text(verdict) and "−2.9" in await member.says("leaderboard")
    assert "Held up: prediction #54" in text(world.posts()[-1])
    assert "Held up" not in labels(world.posts()[-1])
    record = await member.says("speaker", name=bo.mention)
    assert "**Record:** held up 1 of 1" in record
    assert "absolute: held up 1 of 1" in record
    assert f"**1.** {member.shown} · **+36.0**" in await member.says("leaderboard")
    chart = await member.run("calibration", member=member.actor)
    assert world.download(chart).startswith(b"\x89PNG")
    [gallery] = [part for part in parts(chart) if part["type"] == 12]
    assert "Said 60%, happened 100% (1 forecast)" in gallery["items"][0]["description"]

    await curator.run("curate reopen", id=54)
    assert "No points yet" in await member.says("leaderboard")
    assert "no verdicts yet" in await member.says("speaker", name="Bo")
    assert "Held up" in labels(world.posts()[-1])
    assert "Evidence before: It opened on Tuesday" in text(
        await member.press(await member.run("statement", id=54), "History")
    )


async def test_one_press_saves_to_the_wall(world):
    card = await world.curator.save_quote(await said(world.member, "Naps are compile time"))
    assert "Listed **#54** on the Wisdom Wall" in text(
        await world.curator.press(card, "Save to the wall")
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("I love it", "not in the message"),
        ("think it works", "loses a negation"),
        ("I do … think it works", "loses a negation"),
        ("orks at all", "splits a word"),
    ],
)
async def test_a_form_with_a_mistake_keeps_what_was_typed(world, words, cause):
    card = await world.member.save_quote(
        await said(world.curator, "I do not think it works at all")
    )
    card = await world.member.fill(
        await world.member.press(card, "Edit words"), quote=words, headline="Kept"
    )
    assert cause in text(card)
    reopened = form_values(await world.member.press(card, "Edit words"))
    assert (reopened["quote"], reopened["headline"]) == (words, "Kept")


async def test_a_private_channel_needs_confirmation(world):
    hidden = {
        world.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        world.curator.actor: discord.PermissionOverwrite(view_channel=True),
    }
    staff = world.guild.create_text_channel("staff", overwrites=hidden)
    card = await world.curator.save_quote(await said(world.curator, "Between us", staff), staff)
    asked = await world.curator.press(card, "Save to the wall")
    assert "not everyone can read" in text(asked)
    assert numbers(await world.member.run("wall", search="between us")) == []
    assert "Listed **#54**" in text(await world.curator.press(asked, "Yes, share it"))


async def test_a_pending_submission_is_invisible(world):
    bo = world.join("Bo")
    secret = {
        "quote": "Zeppelins return",
        "speaker": "Zed",
        "source": "Zine",
        "due": "2030",
        "wall": True,
    }
    await world.member.run("add", **secret)
    for command, options in [
        ("ledger", {"search": "zeppelins"}),
        ("wall", {"speaker": "Zed"}),
        ("quote", {"search": "zeppelins"}),
        ("ledger", {"source": "Zine"}),
    ]:
        assert "matches" in await bo.says(command, **options)
    assert "35 statements" in await bo.says("ledger")
    assert 54 not in numbers(await bo.run("predictions"))
    assert await bo.says("statement", id=54) == (await bo.says("statement", id=99)).replace(
        "99", "54"
    )
    assert "Nothing by that speaker" in await bo.says("speaker", name="Zed")
    assert "no statement" in await bo.says("forecast", id=54, probability=50)
    for command, option in [
        ("ledger", "speaker"),
        ("ledger", "source"),
        ("statement", "id"),
        ("curate approve", "id"),
    ]:
        assert await bo.offered(command, option, "z" if option != "id" else "54") == []
    assert "Sent **#55**" in await bo.says("add", **secret)
    assert await world.curator.offered("curate approve", "id") == [55, 54]
    await world.curator.run("curate approve", id=54)
    assert "repeats #54" in await world.curator.says("curate approve", id=55)


async def test_review_walks_the_queue(world):
    for words in ("First", "Secnod", "Third"):
        await world.member.run("add", quote=words)
    curator = world.curator
    card = await curator.run("curate review")
    assert "Review #54 · 3 waiting" in text(card)
    card = await curator.press(card, "Skip")
    card = await curator.fill(await curator.press(card, "Edit words"), quote="Second")
    card = await curator.press(card, "Approve")
    card = await curator.press(card, "Reject")
    assert "Rejected #56" in text(card)
    assert "Review #54 · 1 waiting" in text(card)
    assert "Secnod" not in text(await world.member.forge("wl:history:55:0"))
    assert "Secnod" in text(await curator.forge("wl:history:55:0"))


async def test_curators_are_told_without_a_flood(world):
    staff, role = world.guild.create_text_channel("staff"), world.guild.create_role("Keepers")
    keeper = world.join("Kim", roles=[role])
    await world.admin.run("setup curators", role=role, channel=staff)
    for number in range(4):
        await world.member.run("add", quote=f"Quote {number}")
    await world.sweep(minutes=5)
    assert len(world.posts(staff)) == 1
    await world.sweep(hours=1)
    assert "4 submissions waiting" in text(world.posts(staff)[1])
    assert "Approved #54" in await keeper.says("curate approve", id=54)


async def test_members_are_rate_limited(world):
    for number in range(10):
        await world.member.run("add", quote=f"Quote {number}")
    assert "Try again in 60 minutes" in await world.member.says("predict", claim="More", due="2030")
    world.clock.advance(hours=1)
    assert "Sent **#64**" in await world.member.says("add", quote="More")


async def test_predict(world):
    assert "Predict the opposite, at 70%" in await world.member.says(
        "predict", claim="X", due="2030", probability=30
    )
    assert "not in the future" in await world.member.says("predict", claim="X", due="today")
    card = await world.member.run("predict", claim="It snows", due="in 6 months", probability=80)
    assert "4 July 2027" in text(card)
    await world.curator.fill(await world.curator.press(card, "Add your odds"), percent="20")
    assert "median 50% from 2 forecasts" in text(card)
    assert "said to the bot by the speaker" in await world.member.says("statement", id=54)
    assert "1 to 99" in text(
        await world.admin.fill(await world.admin.press(card, "Add your odds"), percent="100")
    )


async def test_new_words_or_speaker_reset_only_that_check(world):
    curator = world.curator
    await curator.press(
        await curator.save_quote(await said(world.member, "Old words")), "Save to the wall"
    )
    card = await curator.fill(
        await curator.press(await curator.run("curate edit", id=54), "Edit words"),
        quote="New words",
    )
    saved = text(await curator.press(card, "Save changes"))
    assert f"**Quotation:** vouched for by {curator.shown}" in saved
    assert "**Attribution:** taken from a Discord message" in saved
    card = await curator.fill(
        await curator.press(await curator.run("curate edit", id=54), "Edit words"), speaker="Ana"
    )
    assert "Quotation and attribution:** vouched" in text(await curator.press(card, "Save changes"))
    history = text(await world.member.forge("wl:history:54:0"))
    assert "> Old words" in history
    assert "Speaker before: Mia" in history


async def test_two_edits_to_different_fields_both_stand(world):
    first, second = (
        await world.curator.run("curate edit", id=20),
        await world.admin.run("curate edit", id=20),
    )
    await world.curator.press(await world.curator.pick(first, "certainty", "1"), "Save changes")
    saved = text(
        await world.admin.press(await world.admin.pick(second, "debate", "1"), "Save changes")
    )
    assert "▮▯▯▯▯ certainty · ▮▯▯▯▯ debate potential\n" in saved


async def test_withdraw_restore_and_merge(world):
    await world.curator.run("add", quote="One", speaker="N. Lambert", kind="opinion")
    old_page = await world.member.run("ledger", speaker="N. Lambert")
    await world.curator.run("curate withdraw", id=20)
    assert "1 statement moved" in await world.curator.says(
        "curate merge", speaker="N. Lambert", into="Nathan Lambert"
    )
    record = text(await world.member.press(old_page, "N. Lambert"))
    assert record.startswith("### Nathan Lambert")
    assert "1 withdrawn" in record
    assert "Nathan Lambert" in await world.curator.says("add", quote="Two", speaker="n. lambert")
    await world.curator.run("curate restore", id=20)
    assert "36 statements" in await world.member.says("ledger", speaker="Nathan Lambert")


async def test_a_member_is_followed_across_renames(world):
    await world.curator.run("add", quote="One", speaker=world.member.mention, kind="opinion")
    world.env.backend.edit_member(world.guild.id, world.member.id, {"nick": "Renamed"})
    await world.member.run("help")
    assert "Renamed" in labels(await world.curator.run("statement", id=54))
    assert await world.curator.offered("speaker", "name", "ren") == [world.member.mention]


async def test_a_plain_name_is_not_the_member_who_shares_it(world):
    await world.member.run("predict", claim="Mine", due="2030")
    await world.curator.run("add", quote="From a film", speaker="Mia")
    await world.member.press(await world.member.run("privacy forget"), "Forget me")
    assert "From a film" in await world.curator.says("statement", id=55)


async def test_an_unreviewed_spelling_stays_out_of_sight(world):
    await world.member.run("add", quote="One", speaker="zED", source="mY tALK")
    await world.curator.run("add", quote="Two", speaker="Zed", source="My Talk")
    card = await world.member.says("statement", id=55)
    assert "Zed" in card
    assert "My Talk" in card


async def test_an_old_edit_card_cannot_move_a_resolved_date(world):
    await world.curator.run("add", quote="Soon", speaker="Ana", due="2030")
    form = await world.curator.press(await world.curator.run("curate edit", id=54), "Edit words")
    card = await world.curator.fill(form, due="2031")
    await world.admin.run("curate resolve", id=54, verdict="held-up", evidence="Early")
    assert "/curate reopen first" in text(await world.curator.press(card, "Save changes"))
