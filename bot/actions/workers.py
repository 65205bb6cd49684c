"""Long computation, kept off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# Every busy thread takes turns from the event loop, so there are few.
_workers = ThreadPoolExecutor(max_workers=3, thread_name_prefix="work")


async def in_worker(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_workers, work)
