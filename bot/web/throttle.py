"""Keeping a flood of requests from slowing the bot, or other visitors."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address

from aiohttp import web
from aiolimiter import AsyncLimiter

# For one client: this many at once, and then as many a minute.
REQUESTS_A_MINUTE = 600
_AT_WORK, _WAITING, _WAITING_FOR_ONE = 2, 48, 16
_CLIENTS_REMEMBERED = 10_000


class Flood(Exception):
    pass


class Throttle:
    def __init__(self) -> None:
        self._rates: OrderedDict[str, AsyncLimiter] = OrderedDict()
        self._waiting: Counter[str] = Counter()
        self._at_work = asyncio.Semaphore(_AT_WORK)

    @asynccontextmanager
    async def admitting(self, request: web.Request) -> AsyncIterator[None]:
        client = client_of(
            request.remote or "", ",".join(request.headers.getall("X-Forwarded-For", ()))
        )
        rate = self._rates.setdefault(client, AsyncLimiter(REQUESTS_A_MINUTE))
        self._rates.move_to_end(client)
        if len(self._rates) > _CLIENTS_REMEMBERED:
            self._rates.popitem(last=False)
        crowded = self._waiting[client] >= _WAITING_FOR_ONE or self._waiting.total() >= _WAITING
        if crowded or not rate.has_capacity():
            raise Flood
        await rate.acquire()
        self._waiting[client] += 1
        try:
            async with self._at_work:
                yield
        finally:
            self._waiting -= Counter([client])


def client_of(peer: str, forwarded_for: str) -> str:
    """A peer on the host's own network is a proxy, whose word is taken. IPv6 counts by the /64."""
    with suppress(ValueError):
        address = ip_address(peer)
        if address.is_private and forwarded_for:
            address = ip_address(forwarded_for.rpartition(",")[2].strip())
        address = getattr(address, "ipv4_mapped", None) or address
        return (address.packed if address.version == 4 else address.packed[:8]).hex()
    return peer
