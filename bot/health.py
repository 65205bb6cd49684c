"""Metrics, and the opt-in HTTP port that serves them with a health check."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)

from bot.domain.clock import Clock
from bot.domain.errors import Refusal
from bot.store import backlog
from bot.store.database import Database

_STALE_SWEEP = timedelta(seconds=60)
_DATABASE_SECONDS = 3


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self._latency = Histogram(
            "wisdom_command_seconds",
            "Time from an interaction to its answer",
            ["command"],
            buckets=(0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10),
            registry=registry,
        )
        self._errors = Counter(
            "wisdom_command_errors",
            "Interactions that failed",
            ["command", "cause"],
            registry=registry,
        )
        self._lag = Histogram(
            "wisdom_delivery_lag_seconds",
            "Time from a post being owed to its being sent",
            buckets=(1, 5, 15, 30, 60, 300, 3600, 86400),
            registry=registry,
        )
        self.owed = Gauge(
            "wisdom_posts_owed", "Posts not yet sent, on all shards", registry=registry
        )

    def command(self, name: str, outcome: str, seconds: float) -> None:
        self._latency.labels(name).observe(seconds)
        if outcome not in ("ok", "refused"):
            self._errors.labels(name, outcome).inc()

    def delivery(self, lag: timedelta) -> None:
        self._lag.observe(lag.total_seconds())


@asynccontextmanager
async def serving(
    host: str,
    port: int,
    *,
    db: Database,
    clock: Clock,
    metrics: Metrics,
    gateway_is_up: Callable[[], bool],
    last_sweep: Callable[[], datetime | None],
    serves: Callable[[int], bool] = lambda _guild_id: True,
) -> AsyncIterator[None]:
    async def count_owed() -> None:
        try:
            async with asyncio.timeout(_DATABASE_SECONDS), db.read() as conn:
                metrics.owed.set(await backlog.owed(conn, clock()))
        except Exception:
            metrics.owed.set(float("nan"))

    async def takes_writes() -> bool:
        try:
            async with asyncio.timeout(_DATABASE_SECONDS), db.write() as conn:
                await backlog.try_writing(conn)
        except Exception:
            return False
        return True

    async def posts_are_on_time() -> bool:
        try:
            async with asyncio.timeout(_DATABASE_SECONDS), db.read() as conn:
                return not any(map(serves, await backlog.overdue(conn, clock())))
        except Exception:
            return False

    async def healthz(_request: web.Request) -> web.Response:
        writable, on_time = await asyncio.gather(takes_writes(), posts_are_on_time())
        swept = last_sweep()
        checks = {
            "gateway": gateway_is_up(),
            "database": writable,
            "posts": on_time,
            "sweep": swept is not None and abs(clock() - swept) < _STALE_SWEEP,
        }
        body = checks | {"last_sweep": swept and swept.isoformat()}
        return web.json_response(body, status=200 if all(checks.values()) else 503)

    async def scrape(_request: web.Request) -> web.Response:
        await count_owed()
        return web.Response(
            body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", scrape)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError:
            raise Refusal(
                f"I can't listen on {host}:{port}; choose another HEALTH_PORT or HEALTH_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()
