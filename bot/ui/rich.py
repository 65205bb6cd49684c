"""A quote as Markdown that looks as it was said. However it is cut, a spoiler stays closed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from bot.domain.markup import SPOILER, Span, spans
from bot.domain.text import shorten
from bot.ui.text import escape, pieces, room_for, with_links

_LONGEST_BLOCK = 1900


def line(text: str, limit: int = 3000, *, in_bold: bool = False, links: bool = False) -> str:
    """On one line of at most `limit` units. Inside bold, it keeps no emphasis of its own."""
    every = list(_joined(spans(" ".join(text.split())), in_bold))
    room = min(sum(len(span.text) for span in every), limit)
    while room_for(drawn := _drawn(_cut(every, room), links)) > limit and room > 1:
        room = max(min(room - 1, room * limit // room_for(drawn)), 1)
    return drawn


def blocks(text: str) -> list[str]:
    """The whole text as block quotes, each of which fits a message."""
    found = [""]
    for row in _rows(_joined(spans(text))):
        if not (drawn := _drawn(row).strip()):
            continue
        if found[-1] and room_for(found[-1]) + room_for(drawn) > _LONGEST_BLOCK // 2:
            found.append("")
        found[-1] += "\n" * bool(found[-1]) + f"> {drawn}"
    return found


def _joined(every: Iterable[Span], spoilers_only: bool = False) -> Iterator[Span]:
    """Neighbours that look alike become one, so that escaping sees all of their text."""
    if spoilers_only:
        every = (span._replace(marks=(SPOILER,) * (SPOILER in span.marks)) for span in every)
    for (marks, is_tag), run in groupby((one for one in every if one.text), lambda one: one[1:]):
        texts = [span.text for span in run]
        yield from (Span(text, marks, is_tag) for text in (texts if is_tag else ["".join(texts)]))


def _rows(every: Iterable[Span]) -> Iterator[list[Span]]:
    """Line by line, with one that is too long for a block in several rows."""
    row, used = list[Span](), 0
    for span in every:
        for number, text in enumerate(span.text.split("\n")):
            for count, piece in enumerate(pieces(text)):
                size = room_for(escape(piece)) + 2 * len("".join(span.marks))
                if number or count or used + size > _LONGEST_BLOCK:
                    yield row
                    row, used = [], 0
                row.append(span._replace(text=piece))
                used += size
    yield row


def _cut(every: Sequence[Span], room: int) -> Iterator[Span]:
    for span in every:
        if len(span.text) >= room and (len(span.text) > room or span is not every[-1]):
            kept = "…" if span.is_tag else shorten(f"{span.text} …", room)
            yield Span(kept, span.marks)
            return
        room -= len(span.text)
        yield span


def _drawn(row: Iterable[Span], links: bool = False) -> str:
    """Each mark opens and closes against a word, with any spaces outside it."""
    text, opened, spaces = "", tuple[str, ...](), ""
    for span in row:
        before, words, after = (
            re.split(r"(\S(?:.*\S)?)", span.text) if span.text.strip() else (span.text, "", "")
        )
        if words:
            kept = sum(
                1
                for _ in takewhile(
                    lambda pair: pair[0] == pair[1], zip(opened, span.marks, strict=False)
                )
            )
            shown = words if span.is_tag else with_links(words) if links else escape(words)
            text += "".join([*opened[kept:][::-1], spaces, before, *span.marks[kept:], shown])
            opened, spaces = span.marks, after
        else:
            spaces += before
    return text + "".join(opened[::-1])
