"""A podcast's RSS or Atom feed. feedparser is no use here: it drops repeated `podcast:` tags."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from io import BytesIO
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE
from bot.domain.podcasts import Item, Show
from bot.domain.statements import LIMITS, WEB_LINK
from bot.domain.text import one_line, shorten

LARGEST_FEED = 30 * MEGABYTE
MOST_ITEMS, _MOST_TAGS = 10_000, 1_000_000
_LONGEST_ADDRESS, _MOST_PEOPLE, _MOST_TRANSCRIPTS = 2000, 25, 3
_FORMATS = ("vtt", "json", "sr", "subrip", "html", "")
_SPEAKING = ("host", "co-host", "guest", "guest host", "narrator", "reporter", "announcer")
# Feeds are full of bare ampersands and HTML's entities, which XML forbids.
_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_NOT_A_FEED = "That is not a podcast's feed. Give the address of its RSS feed, not of its page."
_NEVER = datetime.min.replace(tzinfo=UTC)


def read_feed(data: bytes, url: str) -> Show:
    """`url` is where it came from, for the addresses in it that are relative."""
    items: list[Item] = []
    opened = data.lstrip(b"\xef\xbb\xbf \t\r\n")
    events = iterparse(
        BytesIO(_AMPERSAND.sub(lambda m: m[1] or b"&amp;", opened)), ("start", "end")
    )
    try:
        _, root = next(events)
        if _name(root) not in ("rss", "feed", "rdf"):
            raise Refusal(_NOT_A_FEED)
        show = root
        for count, (event, element) in enumerate(events):
            if _name(element) == "channel":
                show = element
            elif event == "end" and _name(element) in ("item", "entry"):
                items.append(_item(element, url, _text(show, "language")))
                element.clear()
            if len(items) > MOST_ITEMS or count > 2 * _MOST_TAGS:
                raise Refusal(f"The feed is too large: I read up to {MOST_ITEMS:,} episodes.")
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        if not re.search(rb"<(rss|feed)\b", opened[:2000]):
            raise Refusal(_NOT_A_FEED) from None
        where = f" at line {error.position[0]}" if isinstance(error, ParseError) else ""
        raise Refusal(
            f"The feed's XML is broken{where}. Only its publisher can mend that."
        ) from None
    regulars = _people(show)
    items = [
        replace(one, people=list(dict.fromkeys([*one.people, *regulars]))[:_MOST_PEOPLE])
        for one in items
    ]
    items.sort(key=lambda one: one.published or _NEVER, reverse=True)
    return Show(shorten(_text(show, "title"), 100) or "Untitled podcast", items)


def _name(element: Element) -> str:
    """Without its namespace: the podcast namespace goes by several addresses."""
    return element.tag.rpartition("}")[2].lower()


def _children(parent: Element, *names: str) -> list[Element]:
    """The plainest first, so that `title` wins over `itunes:title`."""
    found = [child for child in parent if _name(child) in names]
    return sorted(found, key=lambda child: (names.index(_name(child)), "}" in child.tag))


def _words(element: Element) -> str:
    return one_line(html.unescape("".join(element.itertext())))


def _text(parent: Element, *names: str) -> str:
    return next(filter(None, map(_words, _children(parent, *names))), "")


def _address(given: str | None, base: str) -> str | None:
    with suppress(ValueError):
        url = urljoin(base, given.strip()).replace(" ", "%20") if given and given.strip() else ""
        if url.lower().startswith(("http://", "https://")) and len(url) <= _LONGEST_ADDRESS:
            return url
    return None


def shown_link(url: str | None) -> str | None:
    """The address, if a card can link to it."""
    return url if url and WEB_LINK.fullmatch(url) and len(url) <= LIMITS["link"] else None


def _item(element: Element, base: str, language: str) -> Item:
    links = _children(element, "link")
    pages = (
        one.get("href", one.text) for one in links if one.get("rel", "alternate") == "alternate"
    )
    media = (
        one.get("url") or one.get("href")
        for one in [*_children(element, "enclosure"), *links]
        if (_name(one) == "enclosure" or one.get("rel") == "enclosure")
        and not one.get("type", "").startswith(("image", "text"))
    )
    return Item(
        title=shorten(_text(element, "title"), 150) or "Untitled episode",
        guid=_text(element, "guid", "id")[:_LONGEST_ADDRESS] or None,
        link=shown_link(_address(next(pages, None), base)),
        published=_moment(_text(element, "pubdate", "published", "date")),
        audio=_address(next(media, None), base),
        transcripts=list(dict.fromkeys(_transcripts(element, base, language)))[:_MOST_TRANSCRIPTS],
        people=_people(element),
    )


def _moment(text: str) -> datetime | None:
    for read in (parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            if 1990 < (moment := read(text)).year < 2200:
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _transcripts(element: Element, base: str, language: str) -> Iterator[str]:
    def usefulness(one: Element) -> int:
        return next(n for n, name in enumerate(_FORMATS) if name in one.get("type", "").lower())

    for one in sorted(_children(element, "transcript"), key=usefulness):
        # One in another language is a translation, and nobody said its words.
        spoken = (
            not language or (one.get("language") or language)[:2].lower() == language[:2].lower()
        )
        if spoken and (url := _address(one.get("url"), base)):
            yield url


def _people(parent: Element) -> list[str]:
    cast = (
        one for one in _children(parent, "person") if one.get("role", "host").lower() in _SPEAKING
    )
    return [name for name in map(_words, cast) if 0 < len(name) <= LIMITS["speaker"]]
