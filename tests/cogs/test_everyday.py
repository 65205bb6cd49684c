import json

import pytest

from bot.delivery import dues
from bot.delivery.kinds import nudge
from bot.domain.markup import masked
from bot.store import servers
from tests.support import cards
from tests.support.cards import labels, numbers, raw, text
from tests.support.curating import ALTERED, TITLE, add_talk


@pytest.fixture
async def bare(world):
    """With the starter collection switched off, so that its own statements begin at 54."""
    async with world.db.write(
        server := await servers.find_or_create(world.db, world.guild.id)
    ) as conn:
        await servers.change(conn, server, starter=False, next_number=54)
    return world


def now_showing(world, result):
    return next(one for one in world.channel.history() if one.id == result.response.id)


async def test_a_spoiler_stays_hidden_and_emphasis_shows(bare):
    mia, role = bare.member, bare.guild.create_role("Fans", mentionable=True)
    await bare.curator.run(
        "add", quote=f"**So** {mia.mention}, ||the butler did it||", speaker="Ana"
    )
    assert r"> **So** \@Mia, ||the butler did it||" in raw(card := await mia.run("quote"))
    assert "Another" not in labels(card)
    [choice] = await mia.actor.autocomplete(bare.channel, "statement", "id", "54")
    assert choice["name"] == "#54 So @Mia, [spoiler]"
    await bare.admin.run("setup daily", channel=bare.channel, role=role)
    await bare.sweep(hours=1)
    assert "[spoiler]" in bare.posts()[0].content
    assert "empty" in await mia.says("add", quote="\u200b")
    for said in (f"{bare.join('Dee || mod').mention} ||secret||", '||"A secret" - Bo||'):
        card = await mia.save_quote(await mia.actor.send(bare.channel, said))
        assert "secret" not in masked(raw(card)) and "Credit" not in str(labels(card))


async def test_save_quote_keeps_a_question_and_credits_a_relayed_quote(bare):
    mia, bo, curator = bare.member, bare.join("Bo"), bare.curator
    asked = await bo.actor.send(bare.channel, "Where is the receipt?")
    answer = await mia.actor.send(
        bare.channel, '"I ate it" - Dee Fox', reply_to=asked, attachments=[("a.png", b"1")]
    )
    assert "on this again" in text(await curator.save_quote(answer))
    await curator.save_quote(asked)
    card = await curator.save_quote(answer)
    assert "left out" in text(card)
    card = await curator.press(
        await curator.press(card, "Credit Dee Fox"), "Keep the message it answers"
    )
    await curator.press(card, "Save to the wall")
    shown = await mia.says("statement", id=54)
    assert "Dee Fox\n-# Answering Bo: Where is the receipt?\n> I ate it" in shown
    assert "vouched for by @Cas" in shown and "taken from" not in shown
    assert "receipt" in bare.download(await bo.run("privacy export")).decode()
    await bo.press(await bo.run("privacy forget"), "Forget me")
    assert "receipt" not in str(await bare.admin.export())


async def test_with_review_off_members_look_after_their_own(bare):
    mia, bo = bare.member, bare.join("Bo")
    await add_talk(bare)
    await bare.admin.run("setup members", review=False, hourly=4)
    receipt = await mia.run("add", quote="Mesure twice", speaker="Dee")
    form = await mia.press(await mia.press(receipt, "Correct"), "Edit words")
    await mia.press(await mia.fill(form, quote="Measure twice"), "Save changes")
    assert "Measure twice\n— Dee · added by a member, not checked" in await bo.says("quote")
    assert "Only curators" in await bo.says("curate withdraw", id=54)
    assert "Sent **#55" in await mia.says("add", quote=ALTERED, speaker="Ana Ruiz", source=TITLE)

    for claim in ("It will snow", "It will thaw"):
        await mia.run("predict", claim=claim, due="friday", probability=70)
    assert "4 statements an hour" in await mia.says("add", quote="One too many")
    await bo.run("forecast", id=57, probability=20)
    verdict = {"verdict": "held-up", "evidence": "Look outside"}
    assert "Held up" in await mia.says("curate resolve", id=56, **verdict)
    await bare.curator.run("curate reopen", id=56)
    assert "reopened" in await mia.says("curate resolve", id=56, **verdict)
    assert "Others have forecast" in await mia.says("curate resolve", id=57, **verdict)
    assert "Others have forecast" in await mia.says("curate withdraw", id=57)

    bare.clock.advance(days=7)
    form = await mia.press(await mia.run("curate edit", id=56), "Edit words")
    await mia.press(await mia.fill(form, quote="It will not snow"), "Save changes")
    assert numbers(await bo.run("predictions")) == [57]

    await bare.curator.run("curate withdraw", id=54)
    assert "Sent **#58" in await bo.says("add", quote="Measure twice", speaker="Dee")


async def test_with_review_on_a_correction_waits_and_an_approval_is_told(bare):
    mia = bare.member
    receipt = await mia.run("add", quote="Mesure twice", speaker="Dee")
    await bare.curator.run("curate approve", id=54)
    await bare.sweep()
    assert "have been through" in text(bare.posts()[0])
    [told] = mia.actor.user.dm_channel.history()
    assert "approved your #54" in text(told)
    form = await mia.press(await mia.run("curate edit", id=54), "Edit words")
    await mia.press(await mia.fill(form, quote="Measure twice"), "Save changes")
    assert "empty" in await bare.curator.says("wall")
    assert "Withdrew #54" in text(await mia.press(receipt, "Withdraw"))


@pytest.mark.sql
async def test_the_daily_post_takes_votes_and_puts_new_quotes_first(bare):
    curator, mia = bare.curator, bare.member
    await curator.run("add", quote="It will snow", speaker="Ana", due="2030", debate=4)
    reply = await bare.admin.run("setup daily", channel=bare.channel, **{"from": "both"})
    assert "It will snow" in text(await bare.admin.press(reply, "Preview the post"))
    await bare.sweep(hours=1)
    [post] = bare.posts()
    assert {"Agree", "Disagree", "Add your odds"} <= set(labels(post))
    for person, choice in (
        (mia, "Disagree"),
        (mia, "Agree"),
        (curator, "Agree"),
        (curator, "Agree"),
    ):
        await person.press(post, choice)
    await bare.sweep()
    for card in (bare.posts()[0], await mia.run("statement", id=54)):
        assert "debate potential · 1 agree, 0 disagree" in text(card)
    assert "already gone out" in await bare.admin.says("setup daily", channel=bare.channel)

    for number in range(3):
        await curator.run("add", quote=f"Old words {number}")
    for day in range(6):
        if day > 3:
            await curator.run("add", quote=f"New words {day}")
        await bare.sweep(days=1)
    assert all("New words" in text(one) for one in bare.posts()[-2:])


async def test_a_bet_from_its_card_to_the_leaderboard(bare, monkeypatch):
    mia, bo, cy = bare.member, bare.join("Bo"), bare.join("Cy")
    for module in (dues, nudge):
        monkeypatch.setattr(module, "MOST_PINGS", 1)
    await bare.admin.run("setup notices", channel=bare.channel)
    card = await mia.run("predict", claim="It will snow", due="next week", probability=80)
    await bo.run("forecast", id=54, probability=10)
    await bare.sweep()
    assert "**For:** @Mia 80%\n**Against:** @Bo 10%" in text(now_showing(bare, card))
    assert (
        numbers(await bo.run("predictions", mine=True))
        == [54]
        != numbers(await cy.run("predictions", mine=True))
    )
    for person in (bo, cy, mia, mia):
        await person.press(card, "Remind me")
    await bare.sweep(days=14)
    assert [bare.pinged_by(one) for one in bare.posts()] == [[bo.id], [cy.id]]

    await bare.curator.run("curate resolve", id=54, verdict="held-up", evidence="It did")
    await bare.sweep()
    assert "Add your odds" not in labels(now_showing(bare, card))
    verdict = next(text(one) for one in bare.channel.history() if "Best" in text(one))
    assert "@Mia said" in verdict and "@Bo" not in verdict
    assert "right 1 of 1" in await bo.says("leaderboard", period="week")
    bare.clock.advance(days=7)
    assert "No points this week" in await bo.says("leaderboard", period="week")


async def test_guess(bare):
    mia, curator = bare.member, bare.curator
    await curator.run("add", quote="Tides wait for nobody", speaker="Ana Ruiz", source="Ana's talk")
    assert "at least two speakers" in await mia.says("guess")
    await curator.run("add", quote="Trust Lind on this", speaker="Bo Lind")
    for choice, score in (("Ana Ruiz", "1 of 1"), ("Bo Lind", "1 of 2")):
        card = await mia.run("guess")
        assert sorted(labels(card)) == ["Ana Ruiz", "Bo Lind"] and "Tides" in text(card)
        assert "Ana" not in text(card) and not any(
            "54" in one.split(":") for one in cards.ids(card)
        )
        answer = await mia.press(card, choice)
        assert answer.response.ephemeral and score in text(answer)
    await bare.restart()
    assert "stands. ❌ Wrong" in text(await mia.press(card, "Ana Ruiz"))
    assert len(json.loads(bare.download(await mia.run("privacy export")))["reactions"]) == 2
    await mia.press(await mia.run("privacy forget"), "Forget me")
    assert "1 of 1" in text(await mia.press(card, "Ana Ruiz"))


@pytest.mark.sql
async def test_search_and_paging_as_people_expect(world):
    mia, curator = world.member, world.curator
    for quote in (
        "The birds were singing",
        "I write C++",
        "Vitamin C helps",
        "GPT-4.5 is out",
        "Version 5.4.",
    ):
        await curator.run("add", quote=quote, speaker="Ana")
    preview = await world.admin.upload(
        "data import", "q.yml", "PIZZA:\n- id: a\n  txt: Always pineapple\n"
    )
    await world.admin.press(preview, next(one for one in labels(preview) if one.startswith("List")))
    for search, found in {"bird sing": 54, "c++": 55, "5.4": 58, "pizzas": 59}.items():
        assert numbers(await mia.run("wall", search=search)) == [found]

    first = await mia.run("wall")
    last = numbers(first)[-1]
    await curator.run("add", quote="Added while paging")
    assert numbers(await mia.press(first, "Next ›"))[0] == last - 1
    card = await mia.run("quote", search="c++ ", speaker="Lambert")
    assert "I write C++" in text(await mia.press(card, "Drop speaker: Nathan Lambert"))
    assert "Nathan Lambert" not in await mia.offered("quote", "speaker")
    assert "The Ledger has 35" in await mia.says("quote", speaker="Lambert")
    assert "It'…" not in await mia.says("statement", id=41)
    assert "8 August 2026" in await curator.says(
        "add", quote="Soon", speaker="Ana", said="8 August 2024", due="in 2 years"
    )
