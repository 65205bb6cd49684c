import itertools

import pytest

from bot.actions.starter import COLLECTION
from bot.store import browse
from tests.support.cards import labels, numbers, raw, text

LEDGER = [one for one in COLLECTION if one.in_ledger]


async def every_number(person, first):
    found, page = numbers(first), first
    while "Next ›" in labels(page) and " of " in text(page).split("\n")[1]:
        here, last = text(page).split("\n")[1].rpartition("page ")[2].split(" of ")
        if here == last:
            break
        page = await person.press(page, "Next ›")
        found += numbers(page)
    return found


async def test_a_new_server_has_the_starter_collection(world):
    one = await world.member.run("ledger", certainty=1, debate=5)
    assert len(numbers(one)) == 1
    assert not one.ephemeral
    assert "▮▯▯▯▯ certainty · ▮▮▮▮▮ debate potential · model-labelled" in text(one)
    assert "15 statements" in await world.member.says("ledger", certainty=4)
    assert "18 quotes" in await world.member.says("wall")
    assert (await world.member.run("wall", private=True)).ephemeral


async def test_filters_mix(world):
    for certainty, debate, kind in itertools.product(
        (None, 3, 4), (None, 3), (None, "opinion", "assertion")
    ):
        given = {"certainty": certainty, "debate": debate, "kind": kind}
        given = {name: value for name, value in given.items() if value}
        expected = [
            one.starter_key for one in LEDGER if all(getattr(one, k) == v for k, v in given.items())
        ]
        page = await world.member.run("ledger", speaker="lambert", **given)
        assert numbers(page) == expected[::-1][:3]
    page = await world.member.run(
        "ledger", source="RLHF 201", status="unassessed", search="the", sort="oldest"
    )
    assert (
        numbers(page)
        == [
            one.starter_key
            for one in LEDGER
            if "201" in one.source
            and one.kind == "assertion"
            and " the " in f" {one.quote} {one.headline} ".lower()
        ][:3]
    )


@pytest.mark.parametrize(
    ("sort", "key"),
    [
        ("newest", lambda one: -one.starter_key),
        ("oldest", lambda one: one.starter_key),
        ("most-certain", lambda one: (-one.certainty, -one.starter_key)),
        ("most-debatable", lambda one: (-one.debate, -one.starter_key)),
    ],
)
async def test_paging_shows_each_statement_once_in_order(world, sort, key):
    found = await every_number(world.member, await world.member.run("ledger", sort=sort))
    assert found == [one.starter_key for one in sorted(LEDGER, key=key)]


@pytest.mark.parametrize(
    "options", [{"sort": "most-certain"}, {"sort": "most-debatable", "debate": 3}]
)
async def test_a_common_words_shortcut_gives_the_same_order(world, monkeypatch, options):
    await world.curator.run("add", quote="The unrated one", speaker="Ana", kind="opinion")
    plain = await every_number(
        world.member, await world.member.run("ledger", search="the", **options)
    )
    monkeypatch.setattr(browse, "MANY_MATCHES", 0)
    assert (
        await every_number(world.member, await world.member.run("ledger", search="the", **options))
        == plain
    )
    assert len(plain) > 6


@pytest.mark.sql
async def test_search_takes_any_text(world):
    await world.admin.run("setup starter", enabled=False)
    await world.curator.run(
        "add",
        quote="Don’t visit the CAFÉ for multi-turn talk",
        speaker="Ana",
        headline="Zoë's rule",
    )
    await world.curator.run("add", quote="真理は時の娘である", speaker="Ana", kind="opinion")
    for search in ("multi-turn", "don't", "dont", "cafe", "Café visit", "ZOE", "zoe's"):
        assert numbers(await world.member.run("ledger", search=search)) == [54], search
    assert numbers(await world.member.run("ledger", search="真理")) == [55]
    for search in (
        '"',
        "AND",
        "a:b",
        "NEAR(",
        "*",
        "%",
        "§wall",
        "'; DROP TABLE statements;--",
        "\x00x",
    ):
        assert "No statement matches" in await world.member.says("ledger", search=search), search


async def test_an_empty_page_names_the_filter_and_drops_it(world):
    empty = await world.member.run("ledger", certainty=1, debate=5, search="zeppelin")
    assert "Without **search “zeppelin”** you get 1 statement" in text(empty)
    assert labels(empty) == ["Drop search: zeppelin"]
    assert len(numbers(await world.member.press(empty, "Drop search: zeppelin"))) == 1


async def test_why_not_resolved_gives_live_counts(world):
    page = await world.member.run("ledger")
    await world.curator.run("add", quote="Soon", speaker="Ana", due="2030")
    await world.curator.run("add", quote="Then", speaker="Ana", due="2020")
    why = text(await world.member.press(page, "Why aren't all 35 resolved?"))
    never = sum(one.kind in ("opinion", "what-if") for one in LEDGER)
    assert f"**{never}** never can be" in why
    assert "**1** waiting for their date" in why
    assert f"**{35 - never + 1}** awaiting" in why


async def test_buttons_outlive_a_restart_even_with_a_long_filter(world):
    page = await world.member.run("ledger", search="the " * 24, speaker="Nathan Lambert")
    await world.restart()
    world.clock.advance(days=200)
    await world.bot.housekeep()
    assert "page 2 of" in text(await world.member.press(page, "Next ›"))


async def test_someone_elses_press_gets_a_private_copy(world):
    page = await world.member.run("ledger")
    copy = await world.curator.press(page, "Next ›")
    assert copy.ephemeral
    assert "page 2 of 12" in text(copy)
    assert "page 1 of 12" in text(world.channel.last_message)
    await world.member.press(page, "»")
    assert "page 12 of 12" in text(world.channel.last_message)


async def test_a_speaker_button_leads_to_their_statements(world):
    record = await world.member.press(await world.member.run("ledger"), "Nathan Lambert")
    assert len(numbers(record)) == 2
    assert "speaker Nathan Lambert" in text(
        await world.member.press(record, "All 35 in the Ledger")
    )


async def test_the_full_card_links_to_the_moment_and_ends_on_a_whole_word(world):
    timed = next(one for one in LEDGER if one.at_seconds and "youtube" in one.source_link)
    card = await world.member.run("statement", id=timed.starter_key)
    assert f"{timed.source_link}&t={timed.at_seconds})" in raw(card)
    assert "carried over from the starter collection" in text(card)
    cut = next(one for one in LEDGER if one.quote.endswith("like it st…"))
    assert "or like it…\n" in await world.member.says("statement", id=cut.starter_key)
    untraced = await world.member.says("statement", id=1)
    assert "Unattributed" in untraced
    assert "not checked" in untraced


async def test_quote_is_drawn_from_the_listed_wall(world):
    for number in range(1, 16):
        await world.curator.run("curate withdraw", id=number)
    drawn = {text(await world.member.run("quote")).rpartition("-# #")[2][:2] for _ in range(50)}
    assert drawn == {"16", "17", "18"}
    assert "No quote matches" in await world.member.says("quote", search="zeppelin")


async def test_starter_comes_and_goes_without_touching_the_servers_own(world):
    await world.curator.run("add", quote="Our own")
    await world.curator.run("curate withdraw", id=3)
    assert "52 statements removed" in await world.admin.says("setup starter", enabled=False)
    assert numbers(await world.member.run("wall")) == [54]
    assert await world.member.offered("ledger", "speaker") == []
    await world.admin.run("setup starter", enabled=True)
    assert "18 quotes" in await world.member.says("wall")
    assert "no statement #3" in await world.member.says("statement", id=3)


async def test_predictions_come_overdue_first(world):
    for claim, due in (("Later", "2030"), ("Overdue", "2026-06-01"), ("Sooner", "2028")):
        await world.curator.run("add", quote=claim, speaker="Ana", due=due)
    assert numbers(await world.member.run("predictions"))[:3] == [55, 56, 54]
    assert numbers(await world.member.run("ledger", status="due")) == [55]
    assert numbers(await world.member.run("ledger", status="open")) == [56, 54]


async def test_autocomplete(world):
    assert await world.member.offered("ledger", "speaker", "lam") == ["Nathan Lambert"]
    assert await world.member.offered("ledger", "source", "201") == ["RLHF 201 (Latent Space)"]
    assert await world.member.offered("statement", "id", "5") == [5, 50, 51, 52, 53]
    assert "Europe/Berlin" in await world.admin.offered("setup daily", "timezone", "berl")
    await world.curator.run("add", quote="Long", source="T" * 200)
    [value] = await world.member.offered("add", "source", "ttt")
    await world.curator.run("add", quote="Again", source=value)
    assert "T" * 200 in await world.member.says("statement", id=55)


async def test_help_fits_one_screen(world):
    helped = await world.admin.run("help")
    assert helped.ephemeral
    assert len(text(helped)) < 1200
    assert "/setup daily" in text(helped)
    assert "/setup" not in await world.member.says("help")
