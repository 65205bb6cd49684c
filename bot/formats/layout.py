"""The lines of a typed list, and the habits of whoever typed it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.formats import credits, looks, typed

HEADING = re.compile(r"#{1,6} |([-=*_] ?){3,}$")
_FRONT_MATTER = re.compile(r"---\n(?:[\w -]+:.*\n|\s+.*\n){1,30}---\n")
_DOUBLE_MARKS = re.compile('["“”„«»]')
CUT_CREDIT = re.compile(rf"[.!?…\"”] {credits.DASH}(?: ?[^\"“”]{{1,60}})?$")
FINISHED = re.compile(r"[.!?…。！？][\"”’')»*_]*$")
MOST_LINES = 60
# A line this long was broken by the margin; a shorter one, by its author.
_WRAPPED = 55


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    indent: int
    after_gap: bool


@dataclass(slots=True)
class Passage:
    """One entry's lines, without any credit that had a line of its own."""

    lines: list[Line]
    credit: str | None = None
    is_title: bool = False
    unclosed: bool = False

    @property
    def text(self) -> str:
        joined = self.lines[0].text
        for previous, line in pairwise(self.lines):
            wrapped = len(previous.text) >= _WRAPPED and not line.text.startswith(">")
            joined += ("\n\n" if line.after_gap else " " if wrapped else "\n") + line.text
        return joined


def lines_of(text: str) -> list[Line]:
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines: list[Line] = []
    for number, raw in enumerate(text.split("\n"), 1):
        if line := raw.strip():
            gap = not lines or lines[-1].number < number - 1
            if typed.without_bullet(line).startswith("> ") and line[0] != ">":
                line, gap = typed.without_bullet(line), True
            lines.append(Line(number, line, len(raw) - len(raw.lstrip()), gap))
    return lines


@dataclass(frozen=True, slots=True)
class Layout:
    # Blank lines, not line ends, divide the entries.
    spaced: bool
    # The width at which the text was wrapped, if it was.
    margin: int | None
    # A name on a line of its own stands above its quotes, not below.
    names_head: bool
    # Most entries are `Name: words`.
    has_turns: bool

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Layout":
        gaps = sum(
            line.after_gap for line in lines[1 if lines and is_closed(lines[0].text) else 2 :]
        )
        widest = max((line.indent + len(line.text) for line in lines), default=0)
        wrapped = widest <= 120 and any(
            len(one.text) > 0.75 * widest >= 30
            and other.text[0].islower()
            and not (other.after_gap or one.text[0].islower() or is_closed(one.text))
            for one, other in pairwise(lines)
        )
        ends = [line.text for line in lines if not HEADING.match(line.text)] or [""]
        return cls(
            spaced=gaps > 0 and (gaps + 1) * (20 if wrapped else 8) >= len(lines),
            margin=widest if wrapped else None,
            names_head=any(credits.on_own_line(text, set_apart=True) for text in ends[:1])
            and not credits.on_own_line(ends[-1], set_apart=True),
            has_turns=looks.share(names_speaker(line.text) for line in lines[:500]) > 0.3,
        )


def with_names_unwrapped(lines: Sequence[Line], margin: int) -> list[Line]:
    """The margin may fall in the middle of a credit."""
    joined = list(lines[:1])
    for line in lines[1:]:
        above = joined[-1]
        is_full = (
            margin <= len(above.text) + len(line.text.split()[0]) and len(above.text) <= margin
        )
        if (
            is_full
            and not line.after_gap
            and CUT_CREDIT.search(above.text)
            and (credits.on_own_line(line.text, set_apart=True) == line.text)
        ):
            joined[-1] = replace(above, text=f"{above.text} {line.text}")
        else:
            joined.append(line)
    return joined


def names_speaker(text: str) -> bool:
    words, credit = typed.split(text) or (text, None)
    return credit is not None and text.endswith(words)


def is_closed(text: str) -> bool:
    """Whether a closing mark or a credit ends it."""
    words, credit = typed.split(text) or (text, None)
    return words != text and not (credit and text.endswith(words))


def is_balanced(text: str) -> bool:
    return len(_DOUBLE_MARKS.findall(text)) % 2 == 0
