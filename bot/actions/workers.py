"""Long computation, kept off the event loop."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.domain.shares import Share

T = TypeVar("T")

# Every busy thread takes turns from the event loop, so there are few, and the turns are short.
_workers = ThreadPoolExecutor(max_workers=6, thread_name_prefix="work")
_share = Share(member=1, server=2)
sys.setswitchinterval(0.001)


async def in_worker(work: Callable[[], T]) -> T:
    async with _share.held():
        return await asyncio.get_running_loop().run_in_executor(_workers, work)
