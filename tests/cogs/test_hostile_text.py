"""The longest text in every field, on every card. `Person` holds each reply to Discord's limits."""

import re
from itertools import permutations, product

import pytest

from tests.support.cards import labels, raw, text
from tests.support.databases import BACKENDS

MARKUP = (
    "@everyone <@&1> [a](https://e.org) **b** [c\nd](https://e.org)\n  # h\n1. l <t:1> ||s|| "
    "`c` :x: "
)
SPEECH = " ".join(map("".join, permutations("abcde")))


def fill(pattern, length, tag=""):
    return (tag + pattern * length)[: length - 1] + "z"


def assert_inert(message):
    unescaped = re.sub(r"\\.", "", raw(message), flags=re.DOTALL)
    for live in ("@everyone", "[a]", "`c`", ":x:"):
        assert live not in unescaped, live
    assert all(line.count("||") % 2 == 0 for line in unescaped.split("\n"))
    assert not re.search(r"^> +(#|1\.)", unescaped, re.MULTILINE)


@pytest.mark.parametrize(
    ("backend", "pattern"),
    # Only the first two are of any difficulty to a database.
    [
        *product(BACKENDS, [MARKUP]),
        *(pytest.param(one, "😀", marks=pytest.mark.thorough) for one in BACKENDS),
        *(
            pytest.param("sqlite", one, marks=pytest.mark.thorough)
            for one in ("*", "_\n", "W", "語")
        ),
    ],
)
async def test_every_card_holds_the_longest_text_as_text(world, pattern):
    curator, shown = world.curator, []
    name = pattern.replace("<@", "<")  # A speaker that looks like a mention is read as one.
    await world.admin.run("setup starter", enabled=False)
    await world.admin.run("setup daily", channel=world.channel)

    def longest(tag, **others):
        return {
            "quote": fill(pattern, 2000, tag),
            "speaker": fill(name, 80, tag),
            "headline": fill(pattern, 200),
            "source": fill(pattern, 200),
            "link": fill("(", 500 if tag < "c" else 60, "https://example.org/"),
            "certainty": 5,
            "debate": 5,
            "wall": True,
            **others,
        }

    for tag in "abcde":
        shown.append(
            await curator.run(
                "add", **longest(tag, due="2027-01-04" if tag == "a" else "2027-01-05")
            )
        )
    for number in range(54, 59):
        card = await curator.run("curate edit", id=number)
        card = await curator.fill(
            await curator.press(card, "Edit words"),
            note=fill(pattern, 500),
            quote=fill(pattern, 2000, str(number)),
        )
        shown += [card, await curator.press(card, "Save changes")]
        await world.member.run("forecast", id=number, probability=33)
    await world.sweep(hours=1)
    await world.sweep(days=1)
    shown.append(
        await curator.run("curate resolve", id=54, verdict="held-up", evidence=fill(pattern, 500))
    )
    shown.append(
        await world.member.run("predict", claim=fill(pattern, 2000), due="2030", probability=60)
    )
    shown.append(await world.member.run("add", **longest("f")))
    shown.append(await curator.run("curate review"))
    everything = {
        "speaker": fill(name, 80, "b"),
        "source": fill(pattern, 200),
        "certainty": 5,
        "debate": 5,
    }
    for command, options in [
        ("quote", {}),
        ("wall", {}),
        ("predictions", {}),
        (
            "ledger",
            {
                "source": fill(pattern, 200),
                "kind": "prediction",
                "certainty": 5,
                "debate": 5,
                "status": "due",
            },
        ),
        (
            "ledger",
            everything | {"kind": "opinion", "status": "void", "search": fill(pattern, 100)},
        ),
        ("speaker", {"name": fill(name, 80, "b")}),
    ]:
        shown.append(await world.member.run(command, **options))
    await curator.upload(
        "source add",
        "talk.txt",
        f"Ana: {SPEECH} {pattern * 3}",
        title=fill(pattern, 200),
    )
    shown += [
        await curator.run("source list"),
        await curator.run("check", quote=f"{SPEECH[-450:]} more {pattern}"),
    ]
    for command, option in (("ledger", "speaker"), ("ledger", "source"), ("statement", "id")):
        assert await world.member.offered(command, option)

    card = await world.member.run("statement", id=54)
    shown.append(await world.member.press(card, "History"))
    pages = [text(card)]
    while turn := next((one for one in labels(card) if one.startswith("Continue")), None):
        assert_inert(card)
        card = await world.member.press(card, turn)
        pages.append(text(card))
    quoted = "".join(line[2:] for line in "\n".join(pages).split("\n") if line.startswith("> "))
    assert re.sub(r"[\s*_|]", "", quoted) == re.sub(r"[\s*_|]", "", fill(pattern, 2000, "54"))

    assert len(world.posts()) >= 4
    for message in [*shown, *world.posts()]:
        assert_inert(message)
    for message in world.channel.history():
        assert world.pinged_by(message) == []
