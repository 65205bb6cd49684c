"""How one line opens, taken apart into a time, something like a name, and the rest."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from bot.checks.lines import CLOCK, looks_like_name, seconds

_SPAN = rf"[\[(]? ?(?P<time>{CLOCK})(?: ?(?:-->|-|–) ?{CLOCK})?(?: ?[AP]M)? ?[\])]?"
_STAMP = rf"[*_]{{0,2}}{_SPAN}[*_]{{0,2}}"
_NAME = r"(?P<name>[^\W\d_][^:：*\[\]<>\n;!?\"“”]{0,59}?)"
_JOIN = r"[ \t]{0,3}(?:[-–—|•·,@][ \t]{1,3})?"
_COLON = r"(?: ?:(?!\d|//)|：)"
# A bare 10:30 may be the first word of a sentence.
_LEADING_TIME = re.compile(rf"(?=[\[(]|\d\d?:\d\d:\d\d|{CLOCK}(?:$|\s+[-–—|*\[A-Z])){_SPAN}\s*")
_MARKED_TIME = re.compile(rf"([*_]{{1,2}})([\[(]?{CLOCK}[\])]?)(?:(\1)| )")
_PROPER = r"[A-ZÀ-ÞА-Я][\w'’.-]{0,30}"
_LABEL_WITHIN = re.compile(
    rf"(?<=[.?!…—\"”])(?<!\b[A-Z]\.)(?<!\b[DM][rs]\.)\s+(?=(?:[\[(]{CLOCK}[\])] )?"
    rf"(?:[*\[]{{0,2}}{_PROPER}(?: {_PROPER}| \d+){{0,2}}[*\]]{{0,2}}(?::\D| ?[\[(]{CLOCK})"
    rf"|\*\*{_PROPER}(?: {_PROPER}){{1,2}}\*\*))|\s+(?=>>)"
)
_CHANGE_MARK = re.compile(r">>+\s*|[-–—]\s*(?=[^\W\d]|[*\[])")


class Style(Enum):
    """The first three are labels on their face. The others need the rest of the file to agree."""

    STAMPED = auto()
    MARKED_COLON = auto()
    COLON = auto()
    MARKED = auto()
    BRACKETED = auto()
    HEADING = auto()
    DASH = auto()
    ALONE = auto()


class Opening(NamedTuple):
    style: Style
    name: str
    time: float | None
    rest: str


_MARK = r"(?P<mark>\*\*|__|\*|_)"
_FORMS = [
    (Style.STAMPED, rf"{_MARK}{_NAME}:? ?(?P=mark):?{_JOIN}{_STAMP}"),  # **Name** [0:12]
    (Style.STAMPED, rf"{_MARK}{_NAME}:?{_JOIN}{_STAMP}:?(?P=mark)?"),  # **Name (0:12):**
    (Style.STAMPED, rf"\[{_NAME}(?:\]:?)?{_JOIN}{_STAMP}"),  # [Name] [0:12]
    (Style.STAMPED, rf"(?:#{{1,6}} )?{_NAME}:?{_JOIN}(?=[\[(]){_STAMP}"),  # Name (0:12)
    (Style.STAMPED, rf"(?:#{{1,6}} )?{_NAME}:?(?=\s){_JOIN}{_STAMP}(?=:|$|\s+[A-Z])"),  # Name 0:12
    (Style.MARKED_COLON, rf"{_MARK}{_NAME}(?: ?: ?(?P=mark)|(?P=mark){_COLON})"),
    (Style.MARKED_COLON, rf"[\[<]{_NAME}(?::[\]>]|[\]>]{_COLON})"),
    (Style.MARKED, rf"{_MARK}{_NAME} ?(?P=mark)(?=\s|$)"),
    (Style.BRACKETED, rf"[\[<(]{_NAME}[\]>)]"),
    (Style.HEADING, rf"#{{1,6}} {_NAME}:?$"),
    (Style.COLON, rf"{_NAME}{_COLON}"),
    (Style.DASH, r"(?P<name>(?:(?:M[RS]S?|DR)\. )?[A-Z]{2,20}(?: [A-Z]{2,20}){0,2})\. "),
    (Style.DASH, rf"{_NAME} [-–—] "),
    (Style.ALONE, rf"{_NAME}$"),
]
_PATTERNS = [(style, re.compile(form)) for style, form in _FORMS]
_BEFORE_THE_WORDS = re.compile(r":?\s*(?:[-–—]\s+)?")


def timed(line: str) -> tuple[float | None, str]:
    """The time that a line opens with, and the line without it."""
    if marked := _MARKED_TIME.match(line):  # The mark closes after the time, or after the name.
        line = marked[2] + ("" if marked[3] else f" {marked[1]}") + line[marked.end() :]
    if match := _LEADING_TIME.match(line):
        return seconds(match["time"]), line[match.end() :]
    return None, line


def opening_of(line: str) -> Opening | None:
    for style, pattern in _PATTERNS:
        if match := pattern.match(line):
            stamp, rest = match.groupdict().get("time"), line[match.end() :]
            rest = _BEFORE_THE_WORDS.sub("", rest, count=1)
            return Opening(
                style, _without_role(match["name"]), seconds(stamp) if stamp else None, rest
            )
    return None


def _without_role(name: str) -> str:
    """Broadcasters write "ANA RUIZ, HOST", but meeting software writes "Ruiz, Ana"."""
    person, _, role = name.partition(",")
    return (person if role and " " in person.strip() and looks_like_name(person) else name).strip()


class Line(NamedTuple):
    text: str
    time: float | None = None
    # A speaker that the format itself gives. The empty one says that it is not known.
    voice: str | None = None
    # False for the second and later lines of a caption.
    opens_block: bool = True


class Parsed(NamedTuple):
    line: Line
    # Without its time and any mark for a change of speaker.
    text: str
    time: float | None
    opening: Opening | None
    changes: bool


def parse(line: Line, captions: bool) -> Iterator[Parsed]:
    whole = opening_of(line.text)
    # A label's own full stop, as in "Bo L. [0:12]", begins nothing.
    head = (
        len(line.text) - len(whole.rest)
        if whole and whole.style is not Style.ALONE and looks_like_name(whole.name)
        else 0
    )
    first, *others = _LABEL_WITHIN.split(line.text[head:])
    for position, text in enumerate([line.text[:head] + first, *others]):
        time, text = (None, text) if captions else timed(text)
        mark = _CHANGE_MARK.match(text)
        text = text[mark.end() :] if mark else text
        if mark and time is None and not captions:
            time, text = timed(text)
        own = line if position == 0 else Line(text)
        opening = whole if text == line.text else opening_of(text)
        yield Parsed(own, text, line.time if time is None else time, opening, bool(mark))
