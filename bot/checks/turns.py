"""Lines to segments, with who spoke each. A file may mix label styles, and damage any of them.

A line goes on with the previous speaker only if nothing about it could be a label. One that might
be, and cannot be read, ends the turn: what follows is unlabelled.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.checks.cast import ASIDE, CLAUSE_WORDS, LONGEST_NAME, SPOKEN_LEADS, SURE, TIME_OF_DAY, Cast
from bot.checks.lines import CLOCK, looks_like_name, seconds
from bot.checks.openings import Line, Parsed, Style, opening_of, parse, timed
from bot.domain.transcripts import Segment

_INLINE_TIME = re.compile(rf"\[({CLOCK})\]")
_ENDS_SENTENCE = re.compile(r"[.?!…。？！][\"”»’')\]*_]*$")
_STAMP_NEAR_START = re.compile(r".{0,50}?(?:[\[(][\w ]{0,3}:[\w:.]{0,9}[\])]|[\[(]\d+:|:\d+[\])])")
_LEFTOVER = re.compile(r"[:：\])>*_<\[(#]|[^.?!]{0,40}?(?:\*\*|__|>(?!>))|[^.?!\[]{0,40}\]")
_ASIDES = re.compile(rf"\A(?:{ASIDE.pattern}[^\])*_]{{0,60}}[\])*_]*\s*){{1,20}}", re.IGNORECASE)
_COLON_NEAR_START = re.compile(r"(?:\S{1,30} ){0,2}\S{0,30}(?:(?<!\d):(?!//)|:(?!\d\d|//))")
# A few words before a dash, a time, or nothing but the end of the line.
_SET_APART = re.compile(r"(?:\S{1,30} ){0,3}?\S{1,30}?(?= ?[-–—] |: | \W?\w{0,2}:\w|(?<![.?!,…])$)")


def read(lines: Sequence[Line], *, captions: bool) -> list[Segment]:
    """Captions wrap in mid-sentence, and have no titles or show notes."""
    parsed = [one for line in lines for one in parse(line, captions)]
    cast = Cast(parsed, captions)
    labels = [_label(one, cast) for one in parsed]
    if not captions:
        first = _first_spoken(parsed, labels)
        parsed, labels = parsed[first:], labels[first:]
    every_block = captions and _labels_every_block(parsed, labels)
    stamps_alone = sum(
        bool(name and one.opening and one.opening.time is not None and not one.opening.rest)
        for one, name in zip(parsed, labels, strict=True)
    )
    dashed = sum(one.time is not None and one.changes for one in parsed) > len(parsed) / 5
    segments: list[Segment] = []
    label, start, previous = None, None, "."
    for one, name in zip(parsed, labels, strict=True):
        text, start = one.text, start if one.time is None else one.time
        if name is not None:
            label = name or None
            if one.opening and cast.names_speaker(one.opening):
                start = start if one.opening.time is None else one.opening.time
                time, text = timed(one.opening.rest)
                start = start if time is None else time
        elif not captions and _is_title(one, dashed):
            label, start, previous = None, _time_in(text, start), "."
            continue
        elif not text:
            # Where names stand beside their times, a time alone is an unknown speaker's.
            label = (
                None if one.changes or (stamps_alone and one.line.text[:1].isdecimal()) else label
            )
        elif (
            one.changes
            or (
                every_block
                and one.line.opens_block
                and (every_block > 1 or _ENDS_SENTENCE.search(previous))
            )
            or _might_be_label(one, cast, wrapped=not _ENDS_SENTENCE.search(previous))
        ):
            label = None
        previous = text or "."
        spoken, *rest = _INLINE_TIME.split(text)
        segments.append(Segment(label, start, spoken))
        for stamp, spoken in zip(rest[::2], rest[1::2], strict=True):
            start = seconds(stamp)
            segments.append(Segment(label, start, spoken))
    return segments


def _label(one: Parsed, cast: Cast) -> str | None:
    if (
        one.opening
        and cast.names_speaker(one.opening)
        and (one.opening.style in SURE or not one.line.voice)
    ):
        # Two claims that disagree leave the speaker unknown.
        return one.opening.name if one.line.voice in (None, "", one.opening.name) else ""
    return one.line.voice


def _might_be_label(one: Parsed, cast: Cast, *, wrapped: bool) -> bool:
    if not (text := _ASIDES.sub("", one.text)):
        return False
    opening = one.opening if text == one.text else opening_of(text)
    if _LEFTOVER.match(text) or _STAMP_NEAR_START.match(
        _INLINE_TIME.sub("", text) if wrapped else text
    ):
        return True
    if opening and opening.style in SURE and not TIME_OF_DAY.search(opening.name):
        words = re.findall(r"[\w'’]+", opening.name.lower())
        clause = CLAUSE_WORDS.intersection(words) or len(words) > LONGEST_NAME
        lead = opening.name.lower() in SPOKEN_LEADS or (
            wrapped and text[0].islower() and cast.is_everyday(opening.name)
        )
        if not (clause or lead):
            return True
    if (_COLON_NEAR_START.match(text) and not (opening and opening.style in SURE)) or (
        (head := _SET_APART.match(text)) and cast.is_named_in(head[0])
    ):
        return True
    if wrapped:  # A name at the start of a wrapped line is most likely part of the sentence.
        return False
    # Whoever it is may have no sound label anywhere, so its shape alone has to be enough.
    if (head := _SET_APART.match(text)) and not cast.is_everyday(head[0]):
        words = head[0].lower().split()
        alone = head.end() == len(text)
        if not CLAUSE_WORDS.intersection(words) and not (alone and one.line.time is not None):
            return True
    return cast.resembles_a_name(text) or bool(
        opening
        and opening.style in (Style.ALONE, Style.DASH)
        and looks_like_name(opening.name)
        and not opening.name.endswith(".")
        and not cast.is_everyday(opening.name)
    )


def _is_title(one: Parsed, dashed: bool) -> bool:
    """A heading, a chapter line or a timing line. `dashed` says that speech follows such times."""
    text, opening = one.text, one.opening
    if re.fullmatch(r"#{1,6} .*|[-*_=]{3,}|([*_]{1,2})[^*_]+\1|[\d\W]*\d:\d\d[\d\W]*", text):
        return not ASIDE.match(text)
    if not text or _ENDS_SENTENCE.search(text):
        return False
    if opening and opening.style is Style.STAMPED and not opening.rest:
        return not TIME_OF_DAY.search(opening.name)
    return (one.time is not None and one.changes and not dashed) or bool(
        re.fullmatch(rf"[^.]{{1,100}}[\[(]{CLOCK}[\])]", text) and text[0].isupper()
    )


def _time_in(title: str, otherwise: float | None) -> float | None:
    return seconds(match[0]) if (match := re.search(CLOCK, title)) else otherwise


def _first_spoken(parsed: Sequence[Parsed], labels: Sequence[str | None]) -> int:
    """Lines above the first of several turns are show notes, unless their times lead up to it."""
    turns = [at for at, label in enumerate(labels) if label]
    if len(turns) < 2:
        return 0
    first = parsed[turns[0]]
    begins = first.time if first.time is not None or not first.opening else first.opening.time
    above = [(at, one.time) for at, one in enumerate(parsed[: turns[0]]) if one.time is not None]
    if above and begins is not None and all(time <= begins for _, time in above):
        return above[0][0]
    # A chapter's heading gives the first turn its time.
    heading = parsed[turns[0] - 1]
    return turns[0] - (turns[0] > 0 and (not heading.text or _is_title(heading, dashed=False)))


def _labels_every_block(parsed: Sequence[Parsed], labels: Sequence[str | None]) -> int:
    """0 if speakers are named only where they change, 1 if probably not, and 2 if surely not."""
    blocks = [label for one, label in zip(parsed, labels, strict=True) if one.line.opens_block]
    bare = blocks.count(None)
    repeats = sum(bool(one) and one == other for one, other in pairwise(blocks))
    return 2 if repeats > bare else int(bare <= len(blocks) / 4)
