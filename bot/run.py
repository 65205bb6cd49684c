"""`wisdom-ledger run`: connect, work, and stop cleanly."""

import asyncio
import logging
import signal
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

from bot import health
from bot.client import WisdomLedger
from bot.domain import clock
from bot.failures import explained
from bot.settings import Settings
from bot.store.migrate import open_database

log = logging.getLogger(__name__)


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run the work until it ends or SIGTERM or Ctrl-C cancels it."""
    task = asyncio.create_task(work)
    for name in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, asyncio.run handles Ctrl-C itself.
            asyncio.get_running_loop().add_signal_handler(name, task.cancel)
    with suppress(asyncio.CancelledError):
        await task


async def run(settings: Settings) -> None:
    token = settings.checked_token()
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
        if settings.web_port:
            from bot.web import server  # Loaded only if it is wanted, for its memory.

            await stack.enter_async_context(server.serving(db, settings, bot.clock))
        starting = asyncio.create_task(_start_when_ready(bot))
        try:
            with explained():
                await bot.start(token)
        finally:
            starting.cancel()
            await bot.stop_schedule()


async def _start_when_ready(bot: WisdomLedger) -> None:
    await bot.wait_until_ready()
    log.info("Ready in %d servers, with the database at %s", len(bot.guilds), bot.db)
    bot.start_schedule()
