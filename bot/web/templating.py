"""The templates, and the few functions that they use."""

import re
from collections.abc import Mapping
from datetime import date
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bot.domain import markup, statements
from bot.domain.dates import spell, spell_position
from bot.domain.filters import Sort
from bot.domain.links import at_moment, split_links
from bot.domain.text import counted, one_line, shorten
from bot.queries import wording

_TAGS = {"**": "b", "*": "i", "__": "u", "~~": "s"}
# XML cannot hold these, even escaped.
_NO_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def environment(root: str) -> Environment:
    templates = Environment(
        loader=PackageLoader("bot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_writable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "brief": brief,
        "counted": counted,
        "day": spell,
        "host": lambda url: (urlsplit(url).hostname or "").removeprefix("www."),
        "moment": at_moment,
        "one_line": one_line,
        "plain": markup.plain,
        "rich": rich,
        "position": spell_position,
        "thousands": "{:,}".format,
    }
    templates.globals |= {
        "root": root,
        "wording": wording,
        "terms": statements,
        "Sort": Sort,
        "steps": steps,
    }
    templates.tests["has_spoiler"] = lambda text: markup.masked(text) != text
    for name in templates.list_templates():  # Now, so that no request waits for the disk.
        templates.get_template(name)
    return templates


def _writable(value: object) -> object:
    return _NO_CHARACTERS.sub("", value) if type(value) is str else value


def brief(text: str, room: int) -> str:
    """Cut to so many bytes of a page, whatever its script."""
    limit = room
    while (size := len(escape(short := shorten(text, limit)).encode())) > room:
        limit = min(limit - 1, len(short) * room // size)
    return short


def rich(text: str, room: int = 10**6, *, spoilers: bool = False, links: bool = False) -> Markup:
    """Markup as HTML, cut to about so many bytes."""
    anchor, shown = Markup('<a href="{0}" rel="nofollow ugc">{0}</a>'), Markup()
    every = markup.spans(_NO_CHARACTERS.sub("", text))
    for span in every if spoilers else markup.without_spoilers(every):
        words = markup.as_words(span)
        short = brief(words, max(room - len(shown.encode()), 8))
        parts = split_links(short) if links else [(short, False)]
        html = Markup().join(anchor.format(part) if is_link else part for part, is_link in parts)
        for tag in (_TAGS[mark] for mark in span.marks if words and mark in _TAGS):
            html = Markup(f"<{tag}>{{}}</{tag}>").format(html)
        shown += html
        if short != words:
            break
        if len(shown.encode()) > room:
            return shown + "…"
    return shown


def steps(by_day: Mapping[date, float], end: date) -> str:
    """A stepped line across a chart of 100 by 100."""
    first = next(iter(by_day))
    span = max((max(end, *by_day) - first).days, 1)
    moves = (
        f"H{100 * (day - first).days / span:.1f}V{100 - odds:g}" for day, odds in by_day.items()
    )
    return f"M0 {100 - by_day[first]:g}{''.join(moves)}H100"
