"""Fetching an address that a stranger chose."""

import asyncio
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import IPv6Address, ip_address, ip_network
from typing import IO, Any, Self

import aiohttp

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE
from bot.settings import Settings

MOST_REDIRECTS = 10
SECONDS = 60.0
_SILENCE_SECONDS = 30
# Python's own list has holes, which differ by version.
_NOT_PUBLIC = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"))
)
_UNICAST_V6, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
_BARRED = "not a public address"
_HTTP_ONLY = "I fetch only http and https addresses."


def is_public(host: str) -> bool:
    """For an IP address. One that wraps an IPv4 address is judged as that."""
    address = ip_address(host.partition("%")[0])
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = ip_address(int(address) & 0xFFFFFFFF)
        elif address not in _UNICAST_V6:
            return False
    listed = any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not (address.is_multicast or listed)


@dataclass(frozen=True, slots=True)
class Fetched:
    # After redirects.
    url: str
    etag: str | None
    modified: str | None


@dataclass(frozen=True, slots=True)
class Fetcher:
    # Asked of each address as it is about to be connected to, so no name or redirect gets past it.
    may_connect: Callable[[str], bool] = is_public

    @classmethod
    def allowed_by(cls, settings: Settings) -> Self:
        return cls(lambda _host: True) if settings.fetch_private else cls()

    async def fetch(
        self,
        url: str,
        into: IO[bytes],
        limit: int,
        *,
        seconds: float = SECONDS,
        etag: str | None = None,
        modified: str | None = None,
    ) -> Fetched | None:
        """None if it is unchanged. A refusal never holds the address, which may be a secret."""
        if not url.lower().startswith(("http://", "https://")):
            raise Refusal(_HTTP_ONLY)
        conditions = {"If-None-Match": etag, "If-Modified-Since": modified}
        asked = {name: value for name, value in conditions.items() if value}
        try:
            async with asyncio.timeout(seconds):
                return await self._get(url, asked, into, limit)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise Refusal(_cause(error)) from None

    async def _get(
        self, url: str, asked: Mapping[str, str], into: IO[bytes], limit: int
    ) -> Fetched | None:
        too_large = Refusal(f"It is over the limit of {limit / MEGABYTE:g} MB.")
        async with (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=self._socket),
                timeout=aiohttp.ClientTimeout(connect=_SILENCE_SECONDS, sock_read=_SILENCE_SECONDS),
                headers={"User-Agent": "wisdom-ledger (podcast reader)"},
            ) as session,
            session.get(url, headers=asked, max_redirects=MOST_REDIRECTS + 1) as response,
        ):
            if asked and response.status == HTTPStatus.NOT_MODIFIED:
                return None
            if response.status != HTTPStatus.OK:
                raise Refusal(f"Its server answered HTTP {response.status}.")
            if (response.content_length or 0) > limit:
                raise too_large
            async for chunk in response.content.iter_chunked(MEGABYTE):
                if (limit := limit - len(chunk)) < 0:
                    raise too_large
                await asyncio.to_thread(into.write, chunk)
            return Fetched(
                str(response.url), _header(response, "ETag"), _header(response, "Last-Modified")
            )

    def _socket(self, target: Any) -> socket.socket:
        family, kind, protocol, _, (host, *_) = target
        if not self.may_connect(host):
            raise PermissionError(_BARRED)
        return socket.socket(family, kind, protocol)


def _header(response: aiohttp.ClientResponse, name: str) -> str | None:
    value = response.headers.get(name, "")
    return value if 0 < len(value) < 500 and value.isascii() and value.isprintable() else None


def _cause(error: Exception) -> str:
    match error:
        case aiohttp.ClientConnectorError() if _BARRED in str(error.os_error):
            return (
                "It leads to a private address, and I fetch only public ones. Whoever hosts me "
                "can allow that with FETCH_PRIVATE_ADDRESSES=true."
            )
        case aiohttp.ClientConnectorDNSError():
            return "Its server's name was not found. Check the spelling."
        case aiohttp.ClientSSLError():
            return "Its server's certificate is not valid."
        case aiohttp.TooManyRedirects():
            return f"It redirects more than {MOST_REDIRECTS} times."
        case aiohttp.NonHttpUrlClientError():
            return f"It redirects off the web, and {_HTTP_ONLY}"
        case TimeoutError():
            return "Its server took too long."
        case ValueError():
            return "It is not a valid web address."
    return "Its server could not be reached, or broke off."
