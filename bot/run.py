"""`wisdom-ledger run`: connect, work, and stop cleanly."""

import asyncio
import logging
import re
import signal
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

import aiohttp
import discord

from bot import health
from bot.client import WisdomLedger
from bot.domain import clock
from bot.domain.errors import Refusal
from bot.settings import BadSetting, Settings
from bot.store.migrate import open_database

log = logging.getLogger(__name__)

_REFUSED = (
    "Discord refused DISCORD_TOKEN; reset the token under Bot in the developer portal and use "
    "the new one."
)
_NO_INTENT = (
    "Discord refused the Message Content intent; turn it on in the developer portal, or unset "
    "MESSAGE_CONTENT_INTENT."
)
_GATEWAY_REFUSALS = {
    4004: _REFUSED,
    4010: "Discord refused these shards; check SHARD_COUNT and SHARD_IDS.",
    4011: "Discord needs more shards for this many servers; raise or unset SHARD_COUNT.",
}


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run the work until it ends or SIGTERM or Ctrl-C cancels it."""
    task = asyncio.create_task(work)
    for name in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, asyncio.run handles Ctrl-C itself.
            asyncio.get_running_loop().add_signal_handler(name, task.cancel)
    with suppress(asyncio.CancelledError):
        await task


async def run(settings: Settings) -> None:
    if not settings.token:
        raise BadSetting(
            "DISCORD_TOKEN is not set; put your bot's token in the environment or in a .env file."
        )
    if not re.fullmatch(r"[!-~]+", settings.token):
        raise BadSetting(
            "DISCORD_TOKEN has a space or a stray character in it; copy it again from the "
            "developer portal."
        )
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(settings.database_url))
        bot = await stack.enter_async_context(WisdomLedger(settings, db, clock.utc_now))
        if settings.health_port:
            await stack.enter_async_context(
                health.serving(
                    settings.health_host,
                    settings.health_port,
                    db=db,
                    clock=bot.clock,
                    metrics=bot.metrics,
                    gateway_is_up=bot.gateway_is_up,
                    last_sweep=lambda: bot.courier.last_sweep,
                    serves=bot.courier.serves,
                )
            )
        starting = asyncio.create_task(_start_when_ready(bot))
        try:
            await _connect(bot, settings.token)
        finally:
            starting.cancel()
            await bot.stop_schedule()


async def _start_when_ready(bot: WisdomLedger) -> None:
    await bot.wait_until_ready()
    log.info("Ready in %d servers, with the database at %s", len(bot.guilds), bot.db)
    bot.start_schedule()


async def _connect(bot: WisdomLedger, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure:
        raise BadSetting(_REFUSED) from None
    except discord.PrivilegedIntentsRequired:
        raise BadSetting(_NO_INTENT) from None
    except discord.ConnectionClosed as closed:
        if refusal := _GATEWAY_REFUSALS.get(closed.code):
            raise BadSetting(refusal) from None
        raise Refusal(
            f"Discord closed the connection with code {closed.code}; try again later."
        ) from None
    except (
        discord.HTTPException,
        discord.RateLimited,
        discord.GatewayNotFound,
        aiohttp.ClientError,
        OSError,
    ):
        raise Refusal("Discord could not be reached; check the network and try again.") from None
