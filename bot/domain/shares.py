"""Fair shares: on whose behalf a task runs, and how much of something each may hold at once."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar

_behalf: ContextVar[tuple[int | None, int | None]] = ContextVar("behalf", default=(None, None))


def act_for(guild_id: int | None, member: int | None = None) -> None:
    """For the rest of this task, and the tasks that it starts."""
    _behalf.set((guild_id, member))


class Turns:
    """A semaphore for each key. A task that holds one does not wait for it again."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._semaphores: dict[Hashable, asyncio.Semaphore] = {}
        self._wanted: Counter[Hashable] = Counter()
        self._holders: set[tuple[Hashable, object]] = set()

    def is_wanted(self, key: Hashable) -> bool:
        return key in self._wanted

    @asynccontextmanager
    async def of(self, key: Hashable) -> AsyncIterator[None]:
        holder = key, asyncio.current_task()
        if key is None or holder in self._holders:
            yield
            return
        semaphore = self._semaphores.setdefault(key, asyncio.Semaphore(self._at_once))
        self._wanted[key] += 1
        try:
            async with semaphore:
                self._holders.add(holder)
                yield
        finally:
            self._holders.discard(holder)
            self._wanted[key] -= 1
            if not self._wanted[key]:
                del self._wanted[key], self._semaphores[key]


class Share:
    """A member queues behind their own work first, and a server behind its own."""

    def __init__(self, *, member: int, server: int) -> None:
        self._members, self._servers = Turns(member), Turns(server)

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        guild_id, member = behalf = _behalf.get()
        async with self._members.of(behalf if member else None), self._servers.of(guild_id):
            yield
