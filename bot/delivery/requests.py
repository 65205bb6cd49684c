"""A time limit on requests to Discord, and what its refusals mean."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from bot.domain.posts import Problem

# A request is abandoned well inside the lease, so two claims never send at the same time.
REQUEST_SECONDS = 60
NO_ANSWER = (discord.DiscordServerError, aiohttp.ClientError, OSError, TimeoutError)
# AutoMod's two codes, and the filter of harmful links.
FILTERED = (200000, 200001, 240000)
_BY_STATUS = {403: Problem.NO_PERMISSION, 404: Problem.CHANNEL_GONE, 429: Problem.UNREACHABLE}


@asynccontextmanager
async def bounded(client: discord.Client, seconds: float = REQUEST_SECONDS) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except (TimeoutError, asyncio.CancelledError):
        # After a global 429, discord.py holds every request until one of them has slept, and for
        # good if that one is cancelled. Opening the gate early costs at most another 429.
        if isinstance(gate := getattr(client.http, "_global_over", None), asyncio.Event):
            gate.set()
        raise


def problem_of(refusal: discord.HTTPException) -> Problem:
    if refusal.code in FILTERED:
        return Problem.REJECTED
    return _BY_STATUS.get(refusal.status, Problem.BAD_REQUEST)


def is_hosts_fault(problem: Problem, error: Exception | None) -> bool:
    """A bug, a token that no longer works, or no route to Discord."""
    return (
        problem is Problem.BUG
        or isinstance(error, aiohttp.ClientConnectorError)
        or (isinstance(error, discord.HTTPException) and error.status == 401)
    )
