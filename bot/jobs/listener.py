"""The sweep for podcasts. Each server's work has a task of its own; all audio shares one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from bot import speech
from bot.domain.clock import Clock
from bot.domain.podcasts import Stage
from bot.domain.servers import Actor, Rank, Server
from bot.domain.shares import act_for
from bot.jobs import feeds
from bot.jobs.episodes import Work
from bot.jobs.fetching import Fetcher
from bot.settings import Settings
from bot.store import podcasts
from bot.store.database import Database

log = logging.getLogger(__name__)

SWEEP_SECONDS = 30
_STEPS_AT_ONCE = 4


class Listener:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        settings: Settings,
        *,
        serves: Callable[[Server], bool],
        wake_courier: Callable[[Server], None],
    ) -> None:
        self._db, self._clock, self._settings = db, clock, settings
        self._serves, self._wake_courier = serves, wake_courier
        self._fetcher = Fetcher.allowed_by(settings)
        self._has_speech = not speech.unavailable(settings.speech_model)
        self._steps = asyncio.Semaphore(_STEPS_AT_ONCE)
        self._tasks: dict[int | Stage, asyncio.Task[None]] = {}
        self._stopping = False

    async def sweep(self) -> None:
        for server in await self._with_work(Stage.TRANSCRIPT):
            self.wake(server)
        self._start_listening()

    def wake(self, server: Server) -> None:
        self._start(server.id, lambda: self._serve(server))

    async def drain(self) -> None:
        while self._tasks:
            await asyncio.wait(list(self._tasks.values()))

    async def stop(self) -> None:
        self._stopping = True
        for task in self._tasks.values():
            task.cancel()
        await self.drain()

    def _start(self, key: int | Stage, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        if key not in self._tasks and not self._stopping:
            self._tasks[key] = asyncio.create_task(work())
            self._tasks[key].add_done_callback(lambda _task: self._tasks.pop(key))

    def _start_listening(self) -> None:
        if self._has_speech:
            self._start(Stage.AUDIO, self._listen)

    async def _with_work(self, stage: Stage) -> list[Server]:
        async with self._db.read() as conn:
            return list(
                filter(self._serves, await podcasts.servers_with_work(conn, stage, self._clock()))
            )

    async def _serve(self, server: Server) -> None:
        async def read_or_work(work: Work) -> bool:
            async with self._steps:
                return await feeds.read_next(
                    self._db, work.actor(), self._fetcher
                ) or await work.on_next(Stage.TRANSCRIPT)

        while await self._step(server, read_or_work):
            pass
        self._start_listening()

    async def _listen(self) -> None:
        """An episode from each server in turn."""
        act_for(None)
        while any(
            [
                await self._step(server, lambda work: work.on_next(Stage.AUDIO))
                for server in await self._with_work(Stage.AUDIO)
            ]
        ):
            pass

    async def _step(self, server: Server, step: Callable[[Work], Awaitable[bool]]) -> bool:
        act_for(server.guild_id)
        work = Work(
            self._db,
            self._settings,
            self._fetcher,
            lambda: Actor(server, None, Rank.ADMIN, self._clock()),
        )
        try:
            if did_something := await step(work):
                self._wake_courier(server)
            return did_something
        except Exception:
            log.exception(
                "Podcast work for server %s was interrupted, and will be tried again",
                server.guild_id,
            )
            return False
