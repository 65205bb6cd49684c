"""How far long work has come, shown by a task of its own so that no transaction waits on it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

_SECONDS_BETWEEN_REPORTS = 2.5


@dataclass(slots=True)
class Progress:
    stage: str = "Reading"
    done: int = 0
    total: int | None = None

    def begin(self, stage: str, total: int | None = None) -> None:
        self.stage, self.done, self.total = stage, 0, total

    def reach(self, done: int) -> None:
        self.done = done

    def __str__(self) -> str:
        of = f" of {self.total:,}" if self.total else ""
        return f"{self.stage}… {self.done:,}{of}" if self.done else f"{self.stage}…"


@asynccontextmanager
async def reported(show: Callable[[str], Awaitable[None]]) -> AsyncIterator[Progress]:
    progress, finished = Progress(), asyncio.Event()

    async def report() -> None:
        while not finished.is_set():
            try:
                await asyncio.wait_for(finished.wait(), _SECONDS_BETWEEN_REPORTS)
            except TimeoutError:
                await show(str(progress))

    reporter = asyncio.create_task(report())
    try:
        yield progress
    finally:
        # Waited for, not cancelled: a late report must not overwrite the result.
        finished.set()
        await asyncio.gather(reporter, return_exceptions=True)
