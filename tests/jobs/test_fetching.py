import asyncio
import gzip
from io import BytesIO
from ipaddress import IPv4Address

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import Refusal
from bot.jobs.fetching import Fetcher, is_public
from tests.support.feeds import hosting

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9
198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1
::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1 2001:db8::1"""


def test_the_rule_for_addresses():
    assert list(filter(is_public, PRIVATE.split())) == []
    assert all(map(is_public, ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14"]))


@given(st.integers(0, 2**32 - 1))
def test_wrapping_an_address_does_not_change_its_answer(number):
    plain = IPv4Address(number)
    assert is_public(f"::ffff:{plain}") == is_public(f"64:ff9b::{plain}") == is_public(str(plain))


def redirect(to):
    async def handler(_request):
        raise web.HTTPFound(to)

    return handler


async def test_the_rule_holds_after_a_name_is_resolved_and_at_a_redirect():
    async with hosting() as first, hosting() as second:
        first.files["/feed"], second.files["/feed"] = redirect(f"{second.url}/feed"), "Words"
        for url in (second.url, second.url.replace("127.0.0.1", "localhost")):
            with pytest.raises(Refusal, match="FETCH_PRIVATE_ADDRESSES"):
                await Fetcher().fetch(f"{url}/feed", BytesIO(), 100)
        answers = iter([True, False])
        with pytest.raises(Refusal, match="private address"):
            await Fetcher(lambda _host: next(answers)).fetch(f"{first.url}/feed", BytesIO(), 100)
        assert second.answers == []


async def test_limits_on_size_time_redirects_and_schemes():
    async def packed(_request):
        return web.Response(body=gzip.compress(b"a" * 50_000), headers={"Content-Encoding": "gzip"})

    async def stalling(request):
        await web.StreamResponse().prepare(request)
        await asyncio.sleep(1)

    async with hosting() as host:
        cases = {
            "/big": ("a" * 1001, "over the limit"),
            "/packed": (packed, "over the limit"),
            "/slow": (stalling, "too long"),
            "/loop": (redirect("/loop"), "redirects more than 10"),
            "/file": (redirect("file:///feed.xml"), "only http"),
            "/gone": (410, "HTTP 410"),
        }
        for path, (answer, cause) in cases.items():
            host.files[path] = answer
            with pytest.raises(Refusal, match=cause):
                seconds = 0.05 if path == "/slow" else 60
                await Fetcher(lambda _host: True).fetch(
                    host.url + path, BytesIO(), 1000, seconds=seconds
                )
