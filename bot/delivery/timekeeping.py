"""Keeping the scheduler's jobs running when the clock is set back."""

import asyncio
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler


def keep_time(scheduler: AsyncIOScheduler, every: float) -> None:
    """APScheduler waits for a time of day, however far off. The loop's timer never steps back."""
    if not scheduler.running:
        return
    for job in scheduler.get_jobs():
        now = datetime.now(UTC)
        if job.next_run_time and job.next_run_time > now + 2 * job.trigger.interval:
            job.modify(next_run_time=now)
    asyncio.get_running_loop().call_later(every, keep_time, scheduler, every)
