"""`wisdom-ledger demo`: the real bot and scheduler, in simcord's imitation of Discord."""

import asyncio
import webbrowser
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord
from aiohttp.test_utils import unused_port

from bot.actions import configure, publishing, starter, submit
from bot.client import WisdomLedger
from bot.demo import page, podcast
from bot.domain.clock import utc_now
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.domain.statements import Statement
from bot.settings import Settings
from bot.store.migrate import open_database
from bot.web import server as web

_REFRESH_SECONDS = 1
_SITE = "demo"
FIRST_LINES = (
    "/ledger certainty:1 debate:5",
    "/statement id:23",
    "/predict claim:It will snow here due:in 3 months probability:70",
    "/add quote:Measure twice, cut once member:@Curator",
    "/ledger kind:prediction sort:most-certain",
)
_NOTE = "\n".join(
    [
        "**Paste a line into the box below, and press Enter.** Type / for every command.",
        *(f"`{line}`" for line in FIRST_LINES),
        "-# Switch to Curator at the top to review, give verdicts, and follow a made-up podcast: "
        "`/podcast follow url:{feed}`",
    ]
)


async def demo(port: int | None, *, open_browser: bool) -> None:
    with TemporaryDirectory(prefix="wisdom-ledger-demo-") as folder:
        web_port = unused_port()
        settings = Settings(
            f"sqlite:///{Path(folder) / 'demo.db'}",
            message_content=True,
            shard_count=1,
            fetch_private=True,
            web_port=web_port,
            web_url=f"http://127.0.0.1:{web_port}",
        )
        async with (
            open_database(settings.database_url) as db,
            podcast.serving() as feed,
            web.serving(db, settings, utc_now),
        ):
            bot = WisdomLedger(settings, db, utc_now, paced=False)
            async with simcord.run(bot, check_errors=False, settle_timeout=60) as env:
                try:
                    await _show(env, bot, feed, f"{settings.web_url}/{_SITE}/", port, open_browser)
                finally:
                    await bot.stop_schedule()


async def _show(
    env: Any, bot: WisdomLedger, feed: str, site: str, port: int | None, open_browser: bool
) -> None:
    await env.advance_time(max((utc_now() - env.now()).total_seconds(), 0))
    env.backend.bot_user.name = "Wisdom Ledger"
    guild = env.create_guild("Demo server")
    channel = guild.create_text_channel("general")
    staff = guild.create_role(
        "Curators", permissions=discord.Permissions(manage_messages=True, manage_guild=True)
    )
    member = guild.add_member(env.create_user("Member"))
    curator = guild.add_member(env.create_user("Curator"), roles=[staff])
    await env.settle()
    await _prepare(bot, guild.id, channel.id, curator.id)
    bot.start_schedule()
    while bot.courier.last_sweep is None:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    await bot.courier.drain()
    page.post_as_bot(env, channel, _NOTE.format(feed=feed))
    entities: dict[discord.AppCommandOptionType, dict[str, Any]] = {
        discord.AppCommandOptionType.user: {"Member": member, "Curator": curator},
        discord.AppCommandOptionType.channel: {"general": channel},
        discord.AppCommandOptionType.role: {"Curators": staff},
    }

    async with env.preview(
        channel, viewers=[member, curator], layout="channel", port=port
    ) as preview:
        page.run_command_lines(preview, bot, entities)
        page.scroll_to_answers(preview)
        page.outlast_refreshes(preview)
        print(f"Open {preview.url}", flush=True)
        print(f"Paste {FIRST_LINES[0]} into the message box. Ctrl-C stops.", flush=True)
        print(f"Its web site is at {site}", flush=True)
        if open_browser:
            await asyncio.to_thread(webbrowser.open, preview.url)
        follower = asyncio.create_task(_follow_posts(bot, preview))
        try:
            await preview.wait_closed()
        finally:
            follower.cancel()


async def _prepare(bot: WisdomLedger, guild_id: int, channel_id: int, curator: int) -> None:
    """Set the server up as if it had been done a moment ago, so that both posts are owed now."""
    now = utc_now()
    server = await starter.welcome(bot.db, guild_id, now)
    actor = Actor(server, curator, Rank.ADMIN, now - timedelta(minutes=2), "Curator")
    this_minute = now.time().replace(second=0, microsecond=0)
    for name in (FeedName.DAILY, FeedName.NOTICES):
        await configure.set_feed(bot.db, actor, name, None, channel_id=channel_id, at=this_minute)
    await publishing.set_site(bot.db, actor, True, _SITE, "Demo server")
    sample = Statement(
        quote="Whoever tries this demo will press a button on this notice.",
        speaker="Sample (nobody said this)",
        headline="A sample prediction, made up for the demo",
        due=now.date(),
    )
    await submit.submit(bot.db, actor, sample, channel_id)


async def _follow_posts(bot: WisdomLedger, preview: Any) -> None:
    """The page shows what a command caused by itself, but must be told of scheduled posts."""
    shown = bot.courier.attempts
    while True:
        await asyncio.sleep(_REFRESH_SECONDS)
        if (attempts := bot.courier.attempts) != shown:
            with suppress(simcord.SetupError):  # A command is running; the next turn will do.
                await preview.refresh()
                shown = attempts
