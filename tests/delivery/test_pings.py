"""A post that pings is a plain message, so that a phone can show its words."""

from hypothesis import given
from hypothesis import strategies as st

from bot.actions import configure
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.store import servers
from bot.ui.plain_messages import fitted
from bot.ui.text import quoted, width
from tests.delivery.test_faults import both_kinds, failures_recorded
from tests.loopback import processes
from tests.support.cards import labels, text
from tests.support.databases import sqlite_only
from tests.support.world import START


@sqlite_only
async def test_it_is_found_in_history_though_the_clock_was_wrong(rig):
    rig.start_process = processes.warm
    guilds = await both_kinds(rig, "stored-drop")
    for guild, name in zip(guilds, (FeedName.DAILY, FeedName.NOTICES), strict=True):
        async with rig.db.read() as conn:
            actor = Actor(await servers.find(conn, guild.id), None, Rank.ADMIN, START)
        await configure.set_feed(rig.db, actor, name, None, role_id=5)
    rig.discord.clock = lambda: rig.clock().replace(year=2026)
    await rig.start()
    await failures_recorded(rig, 2)
    rig.clock.advance(hours=2)
    await rig.settled()
    for guild in guilds:
        [message] = rig.discord.messages[guild.channel]
        assert "<@&5>" in message["content"]
        assert "\n> " in message["content"]
        assert message["flags"] == 4  # Only that links are not unfurled.


@sqlite_only
async def test_its_buttons_work_and_each_form_is_edited_as_it_was_sent(world):
    role = world.guild.create_role("Readers", mentionable=True)
    await world.admin.run("setup notices", channel=world.channel)
    for day in (4, 5):
        quote = f"Claim {day} " + "*_* " * 400
        await world.curator.run("add", quote=quote, speaker="Ana", due=f"2027-01-0{day}")
    await world.sweep(hours=1)
    settings = await world.admin.run("setup notices", channel=world.channel, role=role)
    await world.sweep(days=1)
    card, plain = world.posts()
    assert (world.pinged_by(card), world.pinged_by(plain)) == ([], [role.id])
    assert "Claim 5" in text(await world.member.press(plain, "Full card"))
    await world.curator.fill(await world.curator.press(card, "Held up"), evidence="Yes")
    await world.admin.press(settings, "Stop pinging")
    await world.curator.fill(await world.curator.press(plain, "Held up"), evidence="Yes " * 120)
    await world.sweep()
    card, plain = world.posts()[:2]
    assert not card.content
    assert "Held up: prediction #54" in text(card)
    assert "Held up: prediction #55" in plain.content
    assert width(plain.content) <= 2000
    assert labels(plain) == ["Ana", "Full card"]


@given(st.text("a *\\\n😀", min_size=1, max_size=30), st.integers(1, 150), st.integers(0, 12))
def test_any_card_fits_and_keeps_its_ping_and_speaker(piece, times, more):
    head, foot = "**Today's wisdom** · <@&5>", "— Ana"
    whole = "\n".join([head, *quoted(piece * times), *["- word " * 30] * more, foot])
    shown = fitted(whole)
    assert width(shown) <= 2000
    assert shown.startswith(head)
    assert shown.endswith(foot)
    assert shown == whole or (width(whole) > 2000 and "…" in shown)
