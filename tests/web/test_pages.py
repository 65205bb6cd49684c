import asyncio
import html
import re
from io import BytesIO
from urllib.parse import urlencode

import pytest
from defusedxml import ElementTree
from icalendar import Calendar
from PIL import Image

from bot.web import server, throttle
from tests.support import cards

HOSTILE = '<script>alert(1)</script> "q" & ]]> a;b,c\nEND:VEVENT \ufffe'


def numbers(page):
    return [int(number) for number in re.findall(r">No\. (\d+)<", page)]


@pytest.mark.sql
async def test_the_ledger_agrees_with_discord_and_its_counts_with_itself(world, visitor):
    for options in (
        {"certainty": 1, "debate": 5},
        {"sort": "most-debatable", "speaker": "lambert"},
        {"search": "model", "sort": "oldest", "status": "not-checkable"},
        {"kind": "assertion", "sort": "most-certain", "source": "e"},
    ):
        card = await world.member.run("ledger", **options)
        page = await visitor.read(f"ledger?{urlencode(options)}")
        assert numbers(page)[:3] == cards.numbers(card) != [], options
        assert re.search(r"\d+ statements?", cards.text(card))[0] in page
    for path, total in re.findall(r'<li><a href="/home/([^"]+)"><span>.*<b>(\d+)</b>', page):
        assert f"<small>{total} statement" in await visitor.read(html.unescape(path))
    assert "Why aren&#39;t all" in await visitor.read("ledger")


async def test_text_stays_text_and_every_link_leads_somewhere(world, visitor):
    line = HOSTILE.replace("\n", " ")
    await world.curator.run(
        "add", quote=HOSTILE, speaker=line, headline=line, source=line, due="2030", wall=True
    )
    await world.curator.run("curate publish", speaker=line)
    paths = {
        "",
        "ledger",
        "predictions",
        "speakers",
        "sources",
        "statements/54",
        f"?{urlencode({'search': line})}",
    }
    paths |= set(re.findall(r'href="/home/([^"]*)"', await visitor.read("statements/54")))
    for path in paths - {"due.ics"}:
        assert "<script" not in await visitor.read(path)
    feed = ElementTree.fromstring(await visitor.read("feed.atom"))
    assert any(
        HOSTILE[:-1] in one.text for one in feed.iter("{http://www.w3.org/2005/Atom}content")
    )
    events = Calendar.from_ical(await visitor.read("due.ics")).walk("VEVENT")
    assert sum(HOSTILE in one["description"] for one in events) == 1


async def test_bad_requests_unchanged_pages_and_floods(visitor, monkeypatch):
    page = await visitor.read("ledger?certainty=9&debate=5&page=x", 400)
    assert "Use 1, 2, 3, 4 or 5" in page and 'href="/home/ledger?debate=5"' in page
    for query in ("page=99999", "search=%00%ff", "search=%22", "kind=&utm=1", "Sort=Most+Certain"):
        await visitor.read(f"ledger?{query}")
    for path in ("statements/0", "statements/" + "9" * 30, "speakers/0", "sources/0", "%00"):
        await visitor.read(path, 404)
    first = await visitor.get("/home")
    assert "default-src 'none'" in first.headers["Content-Security-Policy"]
    assert (
        await visitor.get("/home/", headers={"If-None-Match": first.headers["ETag"]})
    ).status == 304

    monkeypatch.setattr(throttle, "REQUESTS_A_MINUTE", 3)
    monkeypatch.setattr(server, "FLOOD_DELAY_SECONDS", 0)
    flood = (visitor.get("/site.css", headers={"X-Forwarded-For": "192.0.2.1"}) for _ in range(6))
    assert {one.status for one in await asyncio.gather(*flood)} == {200, 429}
    await visitor.read()


async def test_todays_quote_leads_and_has_a_picture_if_the_font_allows(world, visitor):
    await world.admin.run("setup daily", channel=world.channel)
    await world.sweep(hours=1)
    [post] = world.posts()
    number = numbers(await visitor.read())[0]
    assert f"/home/statements/{number})" in cards.text(post)
    assert f"/home/statements/{number}.png" in await visitor.read(f"statements/{number}")
    png = world.download(await world.member.press(post, "Image"))
    assert Image.open(BytesIO(png)).size == (1200, 630)
    assert png == await (await visitor.get(f"/home/statements/{number}.png")).read()

    await world.curator.run("add", quote="千里之行，始于足下", speaker="Laozi")
    await world.curator.run("curate publish", speaker="Laozi")
    assert "og:image" not in await visitor.read("statements/54")
    card = await world.member.run("statement", id=54)
    assert "no image" in cards.text(await world.member.press(card, "Image"))
