"""Daily quotes and due notices through the real bot, on a clock that the tests move."""

import asyncio
import re
from itertools import pairwise

import pytest

from bot.delivery.courier import CLAIMS_AT_ONCE
from tests.support.cards import labels, text
from tests.support.databases import recorded


def dailies(world, channel=None):
    return [post for post in world.posts(channel) if "**Today's wisdom**" in text(post)]


def titles(world):
    return [text(post).split("\n")[0].removeprefix("### ⏰ ") for post in world.posts()]


async def predict(world, *dues):
    for due in dues:
        world.claims = getattr(world, "claims", 0) + 1
        await world.curator.run("add", quote=f"Claim {world.claims}", speaker="Ana", due=due)


@pytest.mark.thorough
async def test_forty_days_with_restarts(world):
    reply = await world.admin.says("setup daily", channel=world.channel, timezone="europe/berlin")
    assert "Tuesday 5 January 2027, 09:00" in reply  # It is 09:00 there now, so not today.
    await predict(world, "2027-01-20")
    for hours in range(12, 40 * 24 + 1, 12):
        if hours % 120 == 0:
            await world.restart()
        await world.sweep(hours=11, minutes=59)
        assert len(dailies(world)) == (hours - 1) // 24
        await world.sweep(minutes=1)
        await world.sweep()
        assert len(dailies(world)) == hours // 24
    shown = [int(re.search(r"-# #(\d+)", text(post))[1]) for post in dailies(world)]
    assert sorted(shown[:18]) == sorted(shown[18:36]) == list(range(1, 19))
    assert all(one != following for one, following in pairwise(shown))
    others = [title for title in titles(world) if "wisdom" not in title]
    assert others == ["Prediction #54 is due", "Prediction #54 still needs a verdict"]
    assert "14 of 18 quotes left" in await world.admin.says("setup status")


async def test_after_downtime_only_todays_quote(world):
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep(days=5)
    assert dailies(world) == []
    await world.sweep(days=3, hours=6)
    [post] = dailies(world)
    assert "12 January 2027" in text(post)


async def test_changing_the_time_or_zone_never_posts_a_day_twice(world):
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep(hours=1)
    await world.admin.run("setup daily", channel=world.channel, time="6pm")
    await world.sweep(hours=10)
    await world.admin.run(
        "setup daily", channel=world.channel, time="09:00", timezone="Pacific/Pago_Pago"
    )
    await world.sweep(hours=10)
    assert len(dailies(world)) == 1
    await world.sweep(hours=15)
    assert "5 January" in text(dailies(world)[1])
    await world.admin.run(
        "setup daily", channel=world.channel, time="11:00", timezone="Pacific/Kiritimati"
    )
    await world.sweep(hours=2)
    assert len(dailies(world)) == 2


async def test_weekdays_role_and_thread(world):
    role = world.guild.create_role("Readers", mentionable=True)
    await world.admin.run("setup starter", enabled=False)
    await world.curator.run(
        "add", quote=f"@everyone {world.member.mention}", speaker=world.admin.mention
    )
    card = await world.admin.run(
        "setup daily", channel=world.channel, days="mon,thu", role=role, thread=True
    )
    await world.sweep(hours=1)
    for _ in range(6):
        await world.sweep(days=1)
    assert len(dailies(world)) == len(world.channel.threads) == 2
    assert role.mention in text(dailies(world)[0])
    assert world.pinged_by(dailies(world)[0]) == [role.id]
    await world.admin.press(card, "Stop pinging")
    await world.sweep(days=1)
    assert role.mention not in text(dailies(world)[2])


async def test_the_post_stands_if_its_thread_fails(world):
    await world.admin.run("setup daily", channel=world.channel, thread=True)
    world.env.inject_error(
        "POST", "*/threads", status=403, code=50013, message="Missing Permissions"
    )
    await world.sweep(hours=1)
    await world.sweep(minutes=30)
    assert len(world.posts()) == 1
    assert "its thread failed" in await world.admin.says("setup status")


async def test_setup_checks_permissions_there_and_then(world):
    role = world.guild.create_role("Quiet")
    await world.restrict_bot(world.channel, send_messages=True)
    assert "Give me Send Messages" in await world.admin.says("setup daily", channel=world.channel)
    await world.restrict_bot(
        world.channel, read_message_history=True, mention_everyone=True, create_public_threads=True
    )
    reply = await world.admin.says("setup daily", channel=world.channel, role=role, thread=True)
    for warning in ("Read Message History", "can't ping", "Create Public Threads"):
        assert warning in reply
    for option, cause in (("time", "as a time"), ("timezone", "time zone"), ("days", "as days")):
        assert cause in await world.admin.says(
            "setup daily", channel=world.channel, **{option: "soonish"}
        )


async def test_three_overdue_go_singly_and_four_as_a_digest(world):
    await world.admin.run("setup notices", channel=world.channel)
    await predict(world, "2027-01-05", "2027-01-06", "2027-01-07", *["2027-01-09"] * 4)
    await world.sweep(days=4)
    assert titles(world) == [f"Prediction #{number} is due" for number in (54, 55, 56)]
    assert all("late notice" in text(post) for post in world.posts())
    await world.sweep(days=1, hours=1)
    digest = world.posts()[3]
    assert titles(world)[3:] == ["4 predictions are due"]
    assert "Late" not in text(digest)
    opened = await world.curator.pick(digest, "choose", "58")
    await world.curator.fill(await world.curator.press(opened, "Didn't hold"), evidence="No")
    assert "Claim 5 · ❌ Didn't hold" in text(world.posts()[3])


async def test_state_is_read_at_send_time(world):
    await world.admin.run("setup notices", channel=world.channel)
    await predict(world, *["2027-01-04"] * 3)
    await world.restrict_bot(world.channel, send_messages=True)
    await world.sweep(hours=1)
    await world.curator.run("curate resolve", id=54, verdict="void", evidence="Moot")
    await world.curator.run("curate withdraw", id=55)
    card = await world.curator.run("curate edit", id=56)
    card = await world.curator.fill(await world.curator.press(card, "Edit words"), due="2027-01-06")
    await world.curator.press(card, "Save changes")
    await world.restrict_bot(world.channel)
    await world.sweep(days=1)
    assert titles(world) == []
    await world.sweep(days=1)
    assert titles(world) == ["Prediction #56 is due"]


async def test_a_week_later_then_monthly(world):
    await world.admin.run("setup notices", channel=world.channel)
    await predict(world, "2027-01-04", "2027-01-14")
    days = []
    for day in range(75):
        await world.sweep(days=bool(day), hours=not day)
        days += [day] * (len(world.posts()) - len(days))
    assert days == [0, 7, 10, 17, 37, 67]
    assert titles(world)[-1] == "Monthly digest: 2 predictions without a verdict"


async def test_a_lost_permission_keeps_what_is_owed_and_tells_the_admins_once(world):
    await world.admin.run("setup daily", channel=world.channel)
    await predict(world, "2027-01-04", "2027-01-05", "2027-01-06", "2027-01-07")
    await world.restrict_bot(world.channel, send_messages=True)
    for _ in range(8):
        await world.sweep(hours=13)
    assert not [one for one in world.env.http_requests if str(world.channel.id) in one.path]
    [alert] = world.guild.owner.dm_channel.history()
    assert "Give me View Channel and Send Messages" in text(alert)
    assert "⚠️ Last error" in await world.admin.says("setup status")
    await world.restrict_bot(world.channel)
    await world.sweep()
    assert sorted(titles(world)) == ["**Today's wisdom** · 8 January 2027", "4 predictions are due"]


async def test_a_deleted_channel_is_reported_by_a_way_that_works(world):
    doomed = world.guild.create_text_channel("doomed")
    await world.admin.run("setup daily", channel=doomed)
    world.env.backend.delete_channel(doomed.id)
    world.env.inject_error(
        "POST", "/users/@me/channels", status=403, code=50007, message="No", times=None
    )
    await world.sweep(hours=1)
    await world.sweep(hours=1)
    [alert] = world.posts()
    assert "The channel was deleted" in text(alert)
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep()
    assert len(dailies(world)) == 1


async def test_an_empty_wall_is_loud(world):
    await world.admin.run("setup starter", enabled=False)
    assert "wall is empty" in await world.admin.says("setup daily", channel=world.channel)
    await world.sweep(hours=1)
    assert "no quotes" in text(world.guild.owner.dm_channel.last_message)
    await world.curator.run("add", quote="At last")
    await world.sweep(minutes=5)
    assert "At last" in text(dailies(world)[0])


async def test_off_pauses_either_kind(world):
    await world.admin.run("setup daily", channel=world.channel)
    await predict(world, "2027-01-04")
    await world.admin.run("setup off", what="notices")
    await world.sweep(hours=1)
    await world.admin.run("setup off", what="daily")
    await world.sweep(days=1)
    assert len(world.posts()) == 1
    assert (await world.admin.says("setup status")).count("paused") == 2
    await world.admin.run("setup notices", channel=world.channel)
    await world.sweep()
    assert labels(world.posts()[1])[:3] == ["Held up", "Didn't hold", "Void"]


async def test_notices_have_their_own_channel_and_the_servers_zone(world):
    news = world.guild.create_text_channel("news")
    await world.admin.run("setup notices", channel=news, time="00:30", timezone="Asia/Tokyo")
    await predict(world, "2027-01-05")
    await world.sweep(hours=7, minutes=29)
    assert world.posts(news) == []
    await world.sweep(minutes=1)
    assert len(world.posts(news)) == 1


async def test_a_second_cause_gets_its_own_alert(world):
    await world.admin.run("setup starter", enabled=False)
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep(hours=1)
    await world.restrict_bot(world.channel, send_messages=True)
    await world.curator.run("add", quote="At last")
    await world.sweep(hours=1)
    await world.sweep(hours=1)
    assert len(world.guild.owner.dm_channel.history()) == 2


async def test_a_blocked_post_counts_for_today_in_a_new_zone(world):
    await world.admin.run("setup daily", channel=world.channel)
    await world.restrict_bot(world.channel, send_messages=True)
    await world.sweep(hours=10)
    other = world.guild.create_text_channel("other")
    await world.admin.run("setup daily", channel=other, timezone="Pacific/Auckland")
    await world.sweep(minutes=1)
    await world.sweep(hours=3)
    assert len(dailies(world, other)) == 1


async def test_set_up_just_before_the_sweep_keeps_todays_post(world):
    await world.admin.run("setup daily", channel=world.channel)
    world.clock.advance(hours=1, seconds=3)
    await world.admin.run("setup daily", channel=world.channel, thread=True)
    await world.sweep(seconds=5)
    assert len(dailies(world)) == 1


async def test_a_submission_from_a_closed_channel_does_not_silence_later_ones(world):
    closed = world.guild.create_text_channel("closed")
    await world.restrict_bot(closed, send_messages=True)
    await world.member.run("add", where=closed, quote="First")
    await world.member.run("add", quote="Second")
    assert "2 submissions waiting" in text(world.posts()[0])


async def test_a_crowd_of_posts_does_not_queue_ahead_of_a_command(world):
    crowd = [await world.neighbour() for _ in range(4 * CLAIMS_AT_ONCE)]
    for community in crowd:
        await community.admin.run("setup daily", channel=community.channel)
    world.clock.advance(hours=1)
    with recorded() as queries:
        await world.bot.courier.sweep()
        await asyncio.sleep(0)  # Every server's task starts.
        async with world.db.write():
            served_first = sum(sql.startswith("INSERT INTO posts") for sql, _ in queries)
    await world.sweep()
    assert served_first <= 2 * CLAIMS_AT_ONCE
    assert [len(dailies(community)) for community in crowd] == [1] * len(crowd)
