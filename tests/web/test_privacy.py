import pytest

from tests.support import cards
from tests.support.curating import ANAS, BOS, TITLE, add_talk, save
from tests.web.conftest import WEB_URL

LISTS = ("", "ledger", "predictions", "speakers", "sources", "feed.atom", "due.ics")


async def everything(visitor):
    return [await visitor.read(path) for path in (*LISTS, "ledger?search=secret")]


@pytest.mark.sql
async def test_what_is_hidden_leaves_no_trace(world, visitor):
    before = await everything(visitor)
    await world.curator.run(
        "add", quote="A secret", speaker="Ana", source="Diary", due="2030", wall=True
    )
    await world.member.run("predict", claim="A secret bet", due="2030")
    assert await everything(visitor) == before
    missing = await visitor.read("statements/999", 404)
    for path in ("statements/54", "statements/55", "statements/54.png"):
        assert await visitor.read(path, 404) == missing
    assert "on the web" not in await world.member.says("statement", id=54)
    assert "**53 of 55 listed statements**" in await world.admin.says("setup web", enabled=True)

    assert "This makes" in await world.curator.says("curate publish", source="Diar")
    await visitor.read("statements/54", 404)
    await world.curator.run("curate publish", speaker="ana")
    assert all("A secret" in page for page in (await everything(visitor))[-3:])
    assert f"({WEB_URL}/home/statements/54)" in await world.member.says("statement", id=54)
    await world.curator.run("curate withdraw", id=54)
    assert await everything(visitor) == before
    await world.curator.run("curate restore", id=54)
    await world.curator.run("curate unpublish", speaker="Ana")
    assert await everything(visitor) == before

    await world.admin.run("setup web", enabled=False)
    await visitor.read("", 404)
    other = await world.neighbour()
    assert "Another server's" in await other.admin.says("setup web", enabled=True, name="Home")


async def test_only_a_member_publishes_their_words(world, visitor):
    mia, curator = world.member, world.curator
    message = await mia.actor.send(world.channel, "Said in the channel")
    await curator.press(await curator.save_quote(message), "Save to the wall")
    await save(curator, 54, "Edit source", source="Chat")
    await curator.run("curate publish", source="Chat")
    assert "only they decide" in await curator.says("curate publish", speaker=mia.mention)
    await visitor.read("statements/54", 404)

    await mia.run("predict", claim=f"I will beat {curator.mention}", due="2030", probability=90)
    await save(curator, 55, note="A private note")
    await curator.run("forecast", id=55, probability=30)
    await mia.run("privacy publish")
    assert "0 statements" in await visitor.read("ledger?search=private+note")
    assert "crowd" not in await visitor.read("statements/55")
    await world.admin.run("forecast", id=55, probability=40)
    assert "40%" in await visitor.read("statements/55")
    await curator.run(
        "curate resolve",
        id=55,
        verdict="held-up",
        evidence=f"||A private note {message.jump_url}||",
    )
    pages = "".join(
        [*await everything(visitor), *[await visitor.read(f"statements/{n}") for n in (54, 55)]]
    )
    for private in (
        mia.id,
        curator.id,
        world.channel.id,
        "private note",
        "Ada<",
        "discord.com",
    ):
        assert str(private) not in pages
    assert "Said in the channel" in pages and "I will beat @Cas" in pages

    # Its link and its checks go, but it still came from a message.
    await world.admin.run("privacy publish")
    await save(curator, 54, speaker=world.admin.mention)
    await visitor.read("statements/54", 404)
    await save(curator, 54, quote="Said in a channel", speaker="Somebody")
    await save(curator, 54, "Edit source", link="")
    await visitor.read("statements/54", 404)
    await visitor.read("statements/55.png")
    await mia.press(await mia.run("privacy forget"), "Forget me")
    await visitor.read("statements/55.png", 404)
    await mia.run("predict", claim="Back again", due="2030")
    await visitor.read("statements/56", 404)


async def test_context_needs_a_public_source_and_leaves_members_out(world, visitor):
    await add_talk(world, link="https://youtu.be/x")
    await world.curator.run("add", quote=ANAS, speaker="Ana Ruiz", source=TITLE)
    await world.curator.run("curate publish", speaker="Ana Ruiz")
    page = await visitor.read("statements/54")
    assert "https://youtu.be/x?t=5" in page and BOS not in page
    assert "Published" in cards.text(await world.curator.run("curate publish", source=TITLE))
    assert BOS in await visitor.read("statements/54")
    await world.join("Bo Lind").run("predict", claim="It will rain", due="2030")
    assert BOS not in await visitor.read("statements/54")
