"""Transcripts in text or Markdown, and plain prose."""

import re
from collections.abc import Sequence

from bot.checks.lines import CLOCK, PREFIX, looks_like_name, seconds, speaker_prefixes
from bot.domain.transcripts import Segment

_STAMP = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_NAME = r"(?P<name>[^\W\d_][^:*\[\]\n]{0,59}?)"
# Ways of opening a turn. A file uses one, and the commonest is taken to be it.
_STYLES = [
    re.compile(rf"\*\*{_NAME}:?\*\*:? {{0,3}}{_STAMP}:?\s*"),  # **Name** [00:03:19]: text
    re.compile(rf"{_NAME} {{0,3}}[\[(](?P<time>{CLOCK})[\])]:\s*"),  # Name (0:12): text
    re.compile(rf"\*{{0,2}}{_NAME}\*{{0,2}}[ \t-]{{1,5}}{_STAMP}\*{{0,2}}:?$"),  # Name 0:12
    re.compile(rf"\*\*{_NAME}(?::\*\*|\*\*:)\s*"),  # **Name:** text
]
_LEADING_TIME = re.compile(
    rf"[\[(]({CLOCK})(?: ?--> ?{CLOCK})?[\])]:?\s*|({CLOCK})$|(\d\d:\d\d:\d\d)\s+"
)
_INLINE_TIME = re.compile(rf"\[({CLOCK})\]")
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
_TRANSCRIPT_HEADING = re.compile(
    r"^#{1,6} \W{0,3}(full )?transcript\b.*$", re.IGNORECASE | re.MULTILINE
)
_NOT_SPEECH = re.compile(r"#{1,6} |:::|!\[|[-*_=]{3,}$")
_ESCAPE = re.compile(r"\\([^\w\s])")
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\(https?://[^)\s]{1,1000}\)")

_Line = tuple[float | None, str]


def read(text: str) -> list[Segment]:
    text = _FRONT_MATTER.sub("", text.replace("\xa0", " "))
    if heading := _TRANSCRIPT_HEADING.search(text):
        text = text[heading.end() :]
    text = _LINK.sub(r"\1", _ESCAPE.sub(r"\1", text))
    lines = [
        _timed(line)
        for raw in text.split("\n")
        if (line := raw.strip()) and not _NOT_SPEECH.match(line)
    ]
    openings = _turn_openings([line for _, line in lines])
    # Whatever stands above the first of several turns is show notes.
    first = min(openings) if len(openings) > 1 else 0
    segments = []
    label, start = None, None
    for number, (time, line) in enumerate(lines):
        start = start if time is None else time
        if opening := openings.get(number):
            label, line = opening[1].strip(), line[opening.end() :]
            if stamp := opening.groupdict().get("time"):
                start = seconds(stamp)
        if number < first and (time is None or not line):
            continue
        spoken, *rest = _INLINE_TIME.split(line.removeprefix("> "))
        segments.append(Segment(label, start, spoken))
        for stamp, spoken in zip(rest[::2], rest[1::2], strict=True):
            start = seconds(stamp)
            segments.append(Segment(label, start, spoken))
    return segments


def _timed(line: str) -> _Line:
    if match := _LEADING_TIME.match(line):
        return seconds(match[1] or match[2] or match[3]), line[match.end() :]
    return None, line


def _turn_openings(lines: Sequence[str]) -> dict[int, re.Match[str]]:
    """The lines that begin a turn, by position. Group 1 of each match is the label."""
    candidates = []
    for style in _STYLES:
        matches = {n: match for n, line in enumerate(lines) if (match := style.match(line))}
        candidates.append({n: match for n, match in matches.items() if _is_label(match)})
    speakers = speaker_prefixes([line for line in lines if line])
    prefixed = {n: match for n, line in enumerate(lines) if (match := PREFIX.match(line))}
    candidates.append({n: match for n, match in prefixed.items() if match[1].strip() in speakers})
    return max(candidates, key=len)


def _is_label(match: re.Match[str]) -> bool:
    """A handle may be in lower case, but "we met at 10:30" is a sentence."""
    name = match["name"].strip()
    return looks_like_name(name) or (
        looks_like_name(name.title()) and (" " not in name or match[0].startswith("*"))
    )
