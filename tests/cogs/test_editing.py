import pytest

from tests.support.cards import labels, text
from tests.support.curating import edit


async def forecast_prediction(world):
    await world.curator.run("add", quote="It will rain", speaker="Ana", due="2027-06-01")
    await world.member.run("forecast", id=54, probability=90)


async def test_changing_the_kind_and_back_keeps_the_due_date(world):
    await forecast_prediction(world)
    card = await world.curator.pick(
        await world.curator.run("curate edit", id=54), "kind", "opinion"
    )
    assert "earn nothing, and its due date of 1 June 2027 is removed" in text(card)
    card = await world.curator.pick(card, "kind", "prediction")
    saved = text(await world.curator.press(card, "Save changes"))
    assert "open until 1 Jun 2027" in saved


@pytest.mark.parametrize("typed", [{"quote": "It will not rain"}, {"due": "2028"}])
async def test_a_claim_with_forecasts_is_changed_only_after_a_warning(world, typed):
    await world.curator.run("add", quote="It will rain", speaker="Ana", due="2027-06-01")
    card = await edit(world.curator, 54, **typed)
    await world.member.run("forecast", id=54, probability=90)
    card = await world.curator.press(card, "Save changes")
    assert "1 member has forecast #54" in text(card)
    assert "Saved." in text(await world.curator.press(card, "Save anyway"))


@pytest.mark.parametrize("with_notices", [False, True])
async def test_reopening_takes_back_the_public_verdict(world, with_notices):
    news = world.guild.create_text_channel("news")
    if with_notices:
        await world.admin.run("setup notices", channel=news)
    await forecast_prediction(world)
    reply = await world.curator.run("curate resolve", id=54, verdict="held-up", evidence="Wet")
    await world.sweep(days=40)
    await world.bot.housekeep()
    await world.curator.run("curate reopen", id=54)
    await world.sweep()
    post = text(world.posts(news)[0] if with_notices else reply)
    assert "was taken back" in post
    assert "points" not in post
    await world.curator.run("curate resolve", id=54, verdict="void", evidence="Moot")
    history = text(await world.member.forge("wl:history:54:0"))
    assert (
        history.index("it: ➖ Void") < history.index("it: ✅ Held up") < history.index("**added**")
    )


async def test_review_shows_all_that_approval_publishes(world):
    title = "A long title that goes on and on " * 4 + "to its end"
    await world.member.run("add", quote="Words", source=title, said="2020-02-03")
    card = await world.curator.says("curate review")
    assert title in card
    assert "said 3 February 2020" in card


async def test_one_bad_field_loses_no_other_and_is_not_saved_over(world):
    card = await edit(world.curator, 20, headline="Kept", due="someday", note="Also kept")
    assert "**Kept**" in text(card)
    assert "Also kept" in text(card)
    assert "Nothing is saved yet" in text(await world.curator.press(card, "Save changes"))
    card = await world.curator.fill(await world.curator.press(card, "Edit words"), due="")
    assert "Also kept" in text(await world.curator.press(card, "Save changes"))


async def test_skip_keeps_the_edits(world):
    await world.member.run("add", quote="Secnod")
    card = await world.curator.run("curate review")
    card = await world.curator.fill(await world.curator.press(card, "Edit words"), quote="Second")
    skipped = text(await world.curator.press(card, "Skip"))
    assert "Your changes to #54 are kept" in skipped
    assert "> Second" in skipped
    assert "no statement" in await world.member.says("statement", id=54)


async def test_the_question_of_resolution_fits_the_page(world):
    for quote in ("One", "Two"):
        await world.curator.run("add", quote=quote, speaker="Ana", kind="assertion")
    for number in (54, 55):
        await world.curator.run("curate resolve", id=number, verdict="supported", evidence="Seen")
    assert not [
        one for one in labels(await world.member.run("ledger", speaker="Ana")) if "?" in one
    ]
    await world.curator.run("add", quote="Three", speaker="Ana", headline="No kind")
    page = await world.member.run("ledger", speaker="Ana")
    why = text(await world.member.press(page, "Why aren't all 3 resolved?"))
    assert "**0** awaiting" in why
    assert "**1** with no kind yet" in why
