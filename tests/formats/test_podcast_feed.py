from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import Refusal
from bot.formats.podcast_feed import read_feed
from tests.support.feeds import feed, item

BASE = "https://example.org/feed"
EXTRAS = """<itunes:title xmlns:itunes="urn:itunes">Other</itunes:title>
<description><![CDATA[<p>Q&A</p>]]> this & that&nbsp;</description>
<podcast:transcript url="/es.vtt" type="text/vtt" language="es"/>
<podcast:transcript url="/1.txt?a=1&b=2" type="text/plain"/>
<podcast:transcript url="/1.srt" type="application/x-subrip" language="EN"/>
<podcast:transcript url="file:///1.vtt" type="text/vtt"/>
<podcast:person role="Guest">Ren&eacute; Lind</podcast:person>
<podcast:person>Ana Ruiz</podcast:person>
<podcast:person role="cover art designer">Cy Ray</podcast:person>"""


def test_a_feed_as_publishers_write_it():
    text = '\ufeff\n<?xml version="1.0"?>' + feed(item(1, more=EXTRAS), item(2))
    newest, first = read_feed(text.encode(), BASE).newest_first
    assert (newest.title, first.title, first.published.day) == ("Episode 2", "Episode 1", 1)
    assert first.transcripts == [
        f"https://example.org/1.{end}" for end in ("vtt", "srt", "txt?a=1&b=2")
    ]
    assert first.people == ["René Lind", "Ana Ruiz"]


def test_atom():
    text = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Show</title><entry><title>One</title>
    <id>1</id><published>2026-12-01T09:00:00Z</published><link rel="enclosure" href="/1.mp3"/>
    <link href="/1"/></entry></feed>"""
    [one] = read_feed(text.encode(), BASE).newest_first
    assert (one.link, one.audio) == ("https://example.org/1", "https://example.org/1.mp3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!doctype html><html><p>Hello", "not a podcast's feed"),
        ("", "not a podcast's feed"),
        (feed(item(1))[:-30], "broken at line 1"),
        ('<!DOCTYPE rss [<!ENTITY a "b">]><rss/>', "broken"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_feed(text.encode(), BASE)


@given(st.integers(0, 900), st.integers(0, 20), st.text(max_size=10))
def test_a_damaged_feed_is_read_or_refused(at, lost, gained):
    text = feed(item(1, more=EXTRAS))
    with suppress(Refusal):
        show = read_feed((text[:at] + gained + text[at + lost :]).encode(), BASE)
        assert all(url.startswith("http") for one in show.newest_first for url in one.transcripts)
