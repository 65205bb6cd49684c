import asyncio
import logging

from sqlalchemy.exc import OperationalError

from bot.logs import SafeFormatter
from bot.store import browse, servers, speakers
from cogs import visit
from tests.support.cards import text


def raising(error):
    async def broken(*arguments, **options):
        raise error

    return broken


async def test_a_bug_gets_a_private_reply_and_a_log_without_the_members_words(
    world, monkeypatch, caplog
):
    page = await world.member.run("ledger")
    world.expects_bugs = True
    monkeypatch.setattr(browse, "page", raising(ValueError("my " + "secret words")))
    with caplog.at_level(logging.INFO):
        for reply in (
            await world.member.run("ledger", search="secret"),
            await world.member.press(page, "Next ›"),
        ):
            assert reply.ephemeral
            assert "went wrong on my side" in text(reply)
    logged = "\n".join(
        SafeFormatter("").format(one) for one in caplog.records if one.name.startswith("cogs")
    )
    assert f"server={world.guild.id} command='ledger' outcome=bug" in logged
    assert "ValueError" in logged
    assert "secret" not in logged


async def test_a_database_outage_gets_plain_words(world, monkeypatch):
    monkeypatch.setattr(servers, "find_with_names", raising(OperationalError("", {}, Exception())))
    assert "can't reach my database" in await world.member.says("quote")
    assert await world.member.offered("quote", "speaker") == []


async def test_failed_autocomplete_is_still_answered(world, monkeypatch):
    monkeypatch.setattr(speakers, "suggestions", raising(ValueError()))
    assert await world.member.offered("quote", "speaker") == []


async def test_unknown_and_malformed_buttons_are_answered(world):
    for custom_id in (
        "x",
        "wl:nope",
        "wl:open:abc",
        "wl:open:-1",
        f"wl:open:{10**30}",
        "wl:why:~gone",
        "wl:page:0:0:ledger|newest|9",
    ):
        assert "no longer works" in text(await world.member.forge(custom_id)), custom_id


async def test_a_slow_command_is_deferred_and_keeps_its_audience(world, monkeypatch):
    await world.member.run("help")
    monkeypatch.setattr(visit, "DEFER_AFTER_SECONDS", 0.01)
    find = servers.find_with_names

    async def slowly(*arguments):
        await asyncio.sleep(0.1)
        return await find(*arguments)

    monkeypatch.setattr(servers, "find_with_names", slowly)
    public = await world.member.run("ledger")
    assert "35 statements" in text(public.followups[0])
    assert not public.followups[0].ephemeral
    refused = await world.member.run("statement", id=999)
    assert refused.ephemeral
    assert "no statement #999" in text(refused)
    await world.member.press(public.followups[0], "Next ›")
    assert "page 2 of 12" in text(world.channel.last_message)
