"""The sweep: find the servers that are owed something, and serve each in a task of its own."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from datetime import datetime, timedelta

import discord
from aiolimiter import AsyncLimiter

from bot.delivery import planner
from bot.delivery.sender import LEASE, Attempt
from bot.domain.clock import Clock
from bot.domain.servers import Server
from bot.domain.shares import act_for
from bot.store import feeds, posts, servers
from bot.store.database import Connection, Database, Occupied, is_outage

log = logging.getLogger(__name__)

SWEEP_SECONDS = 10
_SECONDS_TO_FINISH = 10
CLAIMS_AT_ONCE = 3

_Write = Callable[[Server], AbstractAsyncContextManager[Connection]]


class Courier:
    def __init__(
        self,
        client: discord.Client,
        db: Database,
        clock: Clock,
        *,
        is_ours: Callable[[int], bool],
        on_delivery: Callable[[timedelta], None],
        posts_per_second: float | None,
        web_url: str = "",
    ) -> None:
        self._client, self._db, self._clock = client, db, clock
        self._is_ours, self._on_delivery, self._web_url = is_ours, on_delivery, web_url
        # Posts wait for their turn before they are claimed, so no lease runs out in a queue.
        self._limiter = AsyncLimiter(2, 2 / posts_per_second) if posts_per_second else None
        # A slow database slows the posts down, instead of queueing commands behind them all.
        self._admission = asyncio.Semaphore(CLAIMS_AT_ONCE)
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._busy: set[int] = set()
        self._woken: set[int] = set()
        self._stopping = False
        self.last_sweep: datetime | None = None
        self.attempts = 0

    async def sweep(self) -> None:
        """Starts the work and returns, so a slow server cannot hold up the next sweep."""
        now = self._clock()
        async with self._db.read() as conn:
            owed = await posts.servers_with_work(conn, now)
        for server in owed:
            if self._is_ours(server.guild_id) and server.id not in self._tasks:
                self.wake(server)
        self.last_sweep = now

    def wake(self, server: Server) -> None:
        """Serve this server now rather than at the next sweep."""
        self._woken.add(server.id)
        if server.id not in self._tasks and not self._stopping:
            self._tasks[server.id] = asyncio.create_task(self._serve(server))

    async def retry(self, guild_id: int) -> None:
        """Channels or permissions changed, which may have mended something."""
        act_for(guild_id)
        async with self._db.read() as conn:
            server = await servers.find(conn, guild_id)
            if not (server and await posts.is_stalled(conn, server, self._clock())):
                return
        async with self._db.write(server) as conn:
            await posts.retry_now(conn, server, self._clock())

    def serves(self, guild_id: int) -> bool:
        """False for another process's server, and for one in an outage."""
        guild = self._client.get_guild(guild_id)
        return self._is_ours(guild_id) and guild is not None and not guild.unavailable

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(list(self._tasks.values()))

    async def stop(self) -> None:
        """Let sends in flight finish. Whatever does not is picked up after its lease."""
        self._stopping = True
        if busy := [self._tasks[server_id] for server_id in self._busy]:
            await asyncio.wait(busy, timeout=_SECONDS_TO_FINISH)
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _pace(self) -> None:
        if self._limiter:
            await self._limiter.acquire()

    async def _serve(self, server: Server) -> None:
        act_for(server.guild_id)  # Not for the member whose command woke it.
        try:
            while server.id in self._woken and self._available(server):
                try:
                    async with self._admission:
                        await self._pace()
                        attempt = await self._claim(server, self._db.write_if_free)
                except Occupied:
                    # Its own work may take minutes, so it waits without holding a place.
                    attempt = await self._claim(server, self._db.write)
                if attempt:
                    await self._send(attempt)
                self._busy.discard(server.id)
        except Exception:
            log.exception(
                "Delivery to server %s was interrupted and will be tried again", server.guild_id
            )
        finally:
            self._busy.discard(server.id)
            self._woken.discard(server.id)
            del self._tasks[server.id]

    def _available(self, server: Server) -> discord.Guild | None:
        """None for a server in an outage, which is simply waited for."""
        if self._stopping or server.is_foreign_to(self._client.application_id):
            return None
        guild = self._client.get_guild(server.guild_id)
        return guild if guild and not guild.unavailable and guild.me else None

    async def _claim(self, server: Server, write: _Write) -> Attempt | None:
        try:
            return await self._take(server, write, prepared=True)
        except Exception as error:
            if isinstance(error, Occupied) or is_outage(error):
                raise
        # That was rolled back. The attempt will meet the same trouble, and record it.
        return await self._take(server, write, prepared=False)

    async def _take(self, server: Server, write: _Write, *, prepared: bool) -> Attempt | None:
        if not self._available(server):
            return None
        async with write(server) as conn:
            self._woken.discard(server.id)
            self._busy.add(server.id)
            now = self._clock()
            server, settings = await feeds.load_with_server(conn, server)
            # Half of a large change must not be posted. The first sweep after it comes back here.
            if server.busy_until or not (guild := self._available(server)):
                return None
            await planner.plan(conn, server, settings, now)
            if not (post := await posts.claim(conn, server, now, now + LEASE)):
                if await posts.bring_back(conn, server, now, now + LEASE):
                    self._woken.add(server.id)
                return None
            attempt = Attempt(
                self._client,
                self._db,
                self._clock,
                self._pace,
                guild,
                server,
                post,
                settings,
                web_url=self._web_url,
            )
            if prepared:
                await attempt.prepare(conn)
        return attempt

    async def _send(self, attempt: Attempt) -> None:
        if await attempt.run():
            self._on_delivery(max(self._clock() - attempt.post.owed_at, timedelta(0)))
        self.attempts += 1
        if attempt.more_to_do:
            self._woken.add(attempt.server.id)
