"""WebVTT, SRT and SBV.

Read here because webvtt-py silently drops cues whose times look like `0.000`, which podcast
hosts write, and a dropped cue can hide a "not".
"""

import html
import re
from collections.abc import Iterator

from bot.checks import turns
from bot.checks.lines import seconds
from bot.checks.openings import Line
from bot.domain.transcripts import Segment

_TIME = r"\d{1,5}(?::\d{1,2}){0,2}(?:[.,]\d{1,3})?"
_SBV = r"\d{1,2}:\d\d:\d\d\.\d{3}"
_TIMING = re.compile(
    rf"^[^\S\n]*({_TIME}(?=[^\S\n]*-->[^\S\n]*\d)|{_SBV}(?=,{_SBV})).*$", re.MULTILINE
)
_BROKEN_TIMING = re.compile(r".{0,16}-->.*|[\d\W]*\d:\d\d[.,:]\d[\d\W]*")
_VOICE = re.compile(r"<[vV](?:\.[\w.-]{1,80})?\s+([^<>\n]{1,200})>")
_BROKEN_VOICE = re.compile(r"<[vV]\b[^<>\n]{0,80}>|<[vV]\w+ [^<>\n]{0,80}>")
_TAG = re.compile(
    r"</?(?:[biuc]|v|font|span|ruby|rt|lang|br|\d[\d:.]*)\b[^<>\n]{0,200}>|\{\\[^{}\n]{0,80}\}",
    re.IGNORECASE,
)
_WORD_TIME = re.compile(r"<\d\d:\d\d:\d\d\.\d{3}><c")


def recognises(text: str) -> bool:
    return text.lstrip().startswith("WEBVTT") or _TIMING.search(text, 0, 5000) is not None


def read(text: str) -> list[Segment]:
    _, *parts = _TIMING.split(text)
    cues = [
        (seconds(time), _payload(body)) for time, body in zip(parts[::2], parts[1::2], strict=True)
    ]
    if _WORD_TIME.search(text) or "Kind: captions" in text[:200]:
        cues = _without_rolling_repeats(cues)
    return turns.read(list(_lines(cues)), captions=True)


def _payload(body: str) -> list[str]:
    """A cue's lines. What follows an empty line is the next cue's id, or a note."""
    payload, blank, rest = body.strip("\n").partition("\n\n")
    lines = [line.strip() for line in payload.split("\n") if line.strip()]
    # With no empty line between, or no text at all, the next cue's number comes last.
    if (
        not blank
        and lines
        and lines[-1].isdecimal()
        and not body.endswith("\n\n")
        and (len(lines) > 1 or body.startswith("\n\n"))
    ):
        lines.pop()
    # A stray empty line inside a cue must not cost the words after it.
    later = [
        block for block in rest.split("\n\n")[:-1] if not re.match(r"\s*(NOTE|STYLE|REGION)", block)
    ]
    return lines + [line.strip() for block in later for line in block.split("\n") if line.strip()]


def _plain(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", text)).split())


def _without_rolling_repeats(cues: list[tuple[float, list[str]]]) -> list[tuple[float, list[str]]]:
    """YouTube opens each cue with the line that closed the one before."""
    kept = []
    last = None
    for start, payload in cues:
        lines = list(filter(_plain, payload))
        if lines and _plain(lines[0]) == last and not _WORD_TIME.search(lines[0]):
            lines = lines[1:]
        if lines:
            last = _plain(lines[-1])
            kept.append((start, lines))
    return kept


def _lines(cues: list[tuple[float, list[str]]]) -> Iterator[Line]:
    voice: str | None = None
    for start, payload in cues:
        opens = True
        for line in payload:
            if _BROKEN_TIMING.fullmatch(line):
                opens = True
                continue
            marked = _BROKEN_VOICE.sub(
                lambda tag: tag[0] if _VOICE.match(tag[0]) else "<v ?>", line
            )
            before, *voiced = _VOICE.split(marked)
            for name, spoken in [(None, before), *zip(voiced[::2], voiced[1::2], strict=True)]:
                if name is not None:
                    voice = " ".join(html.unescape(name).split()).strip("?")
                if text := _plain(spoken):
                    yield Line(text, start, voice, opens)
                    voice, opens = None, False
                if "</v>" in spoken:
                    voice = ""  # A closed voice does not carry on.
