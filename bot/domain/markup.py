"""The part of Discord's Markdown that a quote keeps: emphasis, spoilers, emoji, mentions and times.

All else is plain text, so links, headings and lists stay inert.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from bot.domain.dates import spell

SPOILER = "||"
HIDDEN = "[spoiler]"
_INSIDE = r"(?:\\.|[^\\])+?"
# Emphasis takes in a spoiler whole or not at all, so that it can never break one open.
_WHOLE = rf"\\.|(?>\|\|(?:{_INSIDE}|.+?)\|\|)|(?!\|\|)"
_TOKEN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|(?P<literal>(?P<ticks>`{1,3})[^`]+(?P=ticks)|https?://[^\s|*\\]+)"
    r"|(?P<tag><a?:\w{2,32}:\d{1,20}>|<t:-?\d{1,11}(?::[tTdDfFsSR])?>|<(?:@[!&]?|\#)\d{1,20}>)"
    rf"|\|\|(?P<spoiler>{_INSIDE}|.+?)\|\|"
    rf"|\*\*(?P<bold>(?:{_WHOLE}[^\\])+?)\*\*(?!\*)"
    rf"|__(?P<underline>(?:{_WHOLE}[^\\])+?)__(?!_)"
    rf"|~~(?P<strike>(?:{_WHOLE}[^\\])+?)~~"
    rf"|\*(?=\S)(?P<starred>(?:{_WHOLE}[^*\\])+?)(?<=\S)\*(?!\*)"
    rf"|\b_(?P<slanted>(?:{_WHOLE}[^_\\])+?)_\b",
    re.DOTALL,
)
_MARKS = {
    "spoiler": SPOILER,
    "bold": "**",
    "underline": "__",
    "strike": "~~",
    "starred": "*",
    "slanted": "*",
}
_SPECIAL = re.compile(r"[\\*_~|`<]|:(?=//)")
_SPOILERS = re.compile(rf"\\.|(\|\|{_INSIDE}\|\|)", re.DOTALL)


class Span(NamedTuple):
    text: str
    # The marks around it, outermost first.
    marks: tuple[str, ...] = ()
    # An emoji, a mention or a time, which is never cut.
    is_tag: bool = False


def spans(text: str, marks: tuple[str, ...] = ()) -> Iterator[Span]:
    done = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        yield Span(text[done : token.start()], marks)
        if (mark := _MARKS.get(kind)) and mark not in marks:
            yield from spans(token[kind], (*marks, mark))
        elif mark:
            yield Span(token[0], marks)
        else:
            yield Span(token[kind], marks, kind == "tag")
        done = token.end()
    yield Span(text[done:], marks)


def literal(text: str) -> str:
    """Markup that shows exactly this text."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def without_spoilers(every: Iterable[Span]) -> Iterator[Span]:
    for is_hidden, run in groupby(every, lambda span: SPOILER in span.marks):
        yield from [Span(HIDDEN)] if is_hidden else run


def plain(text: str) -> str:
    """For where there is no Markdown: a menu, a picture or a feed."""
    return "".join(map(as_words, without_spoilers(spans(text))))


def as_words(span: Span) -> str:
    if not span.is_tag:
        return span.text
    kind, *rest = span.text.strip("<>").split(":")
    if kind == "t":
        moment = datetime.fromtimestamp(max(min(int(rest[0]), 2**35), 0), UTC)
        return spell(moment.date()) + f", {moment:%H:%M} UTC" * (rest[1:] not in (["d"], ["D"]))
    if rest:
        return f":{rest[0]}:"
    return "#channel" if kind[0] == "#" else "@role" if kind[1] == "&" else "@member"


def masked(markdown: str) -> str:
    """Finished Markdown, with a word in place of each spoiler."""
    return _SPOILERS.sub(lambda found: HIDDEN if found[1] else found[0], markdown)
