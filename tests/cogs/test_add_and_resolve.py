import pytest

from bot.actions import curate
from bot.domain.errors import Refusal
from bot.domain.statements import Verdict
from tests.support.actors import acting, gathered
from tests.support.cards import numbers, text


async def test_a_curators_statement_is_listed_at_once_and_vouched_for(world):
    reply = await world.curator.says(
        "add", quote="Rain is coming", speaker="Ana", due="Q2 2027", said="1 Jan 2027"
    )
    assert "Listed **#54** in the Ledger" in reply
    assert "30 June 2027" in reply
    assert "No channel is set for due notices" in reply
    card = await world.member.says("statement", id=54)
    assert f"vouched for by {world.curator.shown}" in card
    assert "prediction · open until 30 Jun 2027" in card
    assert "1 January 2027" in card


async def test_where_a_statement_goes(world):
    assert "on the Wisdom Wall" in await world.curator.says("add", quote="One")
    assert "#55** in the Ledger." in await world.curator.says(
        "add", quote="Two", speaker="A", debate=2
    )
    both = await world.curator.says("add", quote="Three", speaker="A", headline="H", wall=True)
    assert "in the Ledger and on the Wisdom Wall" in both


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"speaker": "A", "due": "03/04/2027"}, "ambiguous"),
        ({"speaker": "A", "due": "2027-02-30"}, "not a day in the calendar"),
        ({"speaker": "A", "due": "2027", "kind": "opinion"}, "Only a prediction"),
        ({"kind": "opinion"}, "needs a speaker"),
        ({"link": "javascript:alert(1)"}, "not a web address"),
        ({"said": "2031-01-01"}, "in the future"),
        ({"speaker": "<@12345>"}, "not a member"),
    ],
)
async def test_bad_input_is_refused_in_private_and_stores_nothing(world, options, cause):
    reply = await world.curator.run("add", quote="Words", **options)
    assert reply.ephemeral
    assert cause in text(reply)
    assert "no statement #54" in await world.curator.says("statement", id=54)


async def test_a_repeat_points_to_the_original(world):
    await world.curator.run("add", quote="Less is more.", speaker="Ana", due="2028")
    assert "repeats #54" in await world.member.says(
        "add", quote="less is MORE", speaker="ana", due="end of 2028"
    )
    assert "#55" in await world.curator.says(
        "add", quote="Less is more.", speaker="Ana", due="2029"
    )
    assert "#56" in await world.curator.says("add", quote="Less is more.", speaker="Bo", due="2028")


@pytest.mark.parametrize(
    ("kind", "verdict", "answer"),
    [
        ("prediction", "held-up", "Held up: prediction #54"),
        ("prediction", "void", "Void: prediction #54"),
        ("prediction", "supported", "does not fit"),
        ("assertion", "contradicted", "Contradicted: assertion #54"),
        ("assertion", "held-up", "does not fit"),
        ("opinion", "void", "cannot settle an opinion"),
        ("what-if", "held-up", "cannot settle a what-if"),
    ],
)
async def test_which_verdicts_fit(world, kind, verdict, answer):
    await world.curator.run("add", quote="Words", speaker="Ana", kind=kind)
    assert answer in await world.curator.says(
        "curate resolve", id=54, verdict=verdict, evidence="Seen"
    )


async def test_a_verdict_needs_evidence(world):
    await world.curator.run("add", quote="Words", speaker="Ana", kind="assertion")
    assert "needs evidence" in await world.curator.says(
        "curate resolve", id=54, verdict="void", evidence=" "
    )
    assert numbers(await world.member.run("ledger", status="void")) == []


async def test_two_curators_at_once_give_one_verdict(world):
    await world.curator.run("add", quote="Words", speaker="Ana", due="2020")
    first, second = await acting(world, world.curator), await acting(world, world.admin)
    results = await gathered(
        curate.resolve(world.db, first, 54, Verdict.HELD_UP, "Yes", None),
        curate.resolve(world.db, second, 54, Verdict.DID_NOT_HOLD, "No", None),
    )
    [told] = [one for one in results if isinstance(one, Refusal)]
    assert "already has a verdict" in str(told)
    history = await world.member.press(await world.member.run("statement", id=54), "History")
    assert text(history).count("**resolved**") == 1


async def test_a_verdict_given_elsewhere_is_posted_where_notices_go(world):
    news = world.guild.create_text_channel("news")
    await world.admin.run("setup notices", channel=news)
    await world.curator.run("add", quote="Words", speaker="Ana", kind="assertion")
    reply = await world.curator.run(
        "curate resolve", id=54, verdict="supported", evidence="https://example.org/a_b"
    )
    assert reply.ephemeral
    await world.sweep()
    [post] = world.posts(news)
    assert "<https://example.org/a_b>" in text(post)
    assert "supported 1 of 1" in text(post)
