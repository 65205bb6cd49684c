"""WebVTT and SRT.

Read here because webvtt-py silently drops cues whose times look like `0.000`, which podcast
hosts write, and a dropped cue can hide a "not".
"""

import html
import re

from bot.checks.lines import PREFIX, seconds, speaker_prefixes
from bot.domain.transcripts import Segment

_TIME = r"\d{1,5}(?::\d{1,2}){0,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*({_TIME})[ \t]*-->[ \t]*{_TIME}.*$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?[ \t]+([^<>\n]{1,200})>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>\n]{0,200}>|\{\\[^{}\n]{0,80}\}")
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
    return _by_voice(cues) if _VOICE.search(text) else _by_prefix(cues)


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
    return html.unescape(_TAG.sub("", text)).strip()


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


def _by_voice(cues: list[tuple[float, list[str]]]) -> list[Segment]:
    segments = []
    label = None
    for start, lines in cues:
        before, *voiced = _VOICE.split(" ".join(lines))
        segments.append(Segment(label, start, _plain(before)))
        for voice, spoken in zip(voiced[::2], voiced[1::2], strict=True):
            segments.append(Segment(html.unescape(voice), start, _plain(spoken)))
            # A closed voice tag does not carry on into the next cue.
            label = None if "</v>" in spoken else html.unescape(voice)
    return segments


def _by_prefix(cues: list[tuple[float, list[str]]]) -> list[Segment]:
    plain = [(start, [_plain(line) for line in lines]) for start, lines in cues if lines]
    speakers = speaker_prefixes([lines[0] for _, lines in plain])
    speakers |= speaker_prefixes([line for _, lines in plain for line in lines[1:]])
    segments = []
    label = None
    for start, lines in plain:
        for line in lines:
            if (match := PREFIX.match(line)) and match[1].strip() in speakers:
                label, line = match[1].strip(), line[match.end() :]
            elif line.startswith(">>"):  # A new speaker, unnamed.
                label, line = None, line[2:]
            segments.append(Segment(label, start, line))
    return segments
