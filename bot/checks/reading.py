"""A transcript file, recognised by its content, as segments."""

import math
import re
from typing import Any

from bot.checks import captions, prose
from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE, check_size, decode, parse_json, unwrapped
from bot.domain.text import one_line
from bot.domain.transcripts import Segment

LARGEST_FILE = 10 * MEGABYTE
_LONGEST_LABEL = 80
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_MARKUP = re.compile(r"\s*(<[!?a-zA-Z]|%PDF|\{\\rtf)")
_CELL_BREAK = re.compile(r"[,;]\S|\t")


def read_transcript(data: bytes) -> list[Segment]:
    check_size(len(data), LARGEST_FILE)
    text = unwrapped(decode(data))
    if _JSON.match(text):
        segments = _from_json(parse_json(text))
    elif captions.recognises(text):
        segments = captions.read(text)
    elif _MARKUP.match(text) or _is_table(text):
        segments = []
    else:
        segments = prose.read(text)
    tidy = [
        Segment(one_line(label or "")[:_LONGEST_LABEL] or None, start, spoken)
        for label, start, raw in segments
        if (spoken := one_line(raw))
    ]
    if not _is_speech(" ".join(segment.text for segment in tidy[:200])[:20_000]):
        raise Refusal(
            "This file is not a transcript: I found no speech in it. Give WebVTT, SRT, Whisper or "
            "podcast JSON, Markdown or plain text."
        )
    return tidy


def _is_table(text: str) -> bool:
    lines = [line for line in text[:5000].splitlines()[:20] if line.strip()]
    has_header = bool(lines) and re.fullmatch(r'["\w ]{1,30}([,;\t]["\w][\w "]{0,30})+', lines[0])
    return bool(has_header) and all(_CELL_BREAK.search(line) for line in lines[:-1] or lines)


def _is_speech(sample: str) -> bool:
    letters = sum(map(str.isalpha, sample))
    code = sum(map(sample.count, "{}=_<>|\\"))
    return letters > 0.35 * len(sample) and code <= max(0.02 * len(sample), 8)


def _from_json(document: Any) -> list[Segment]:
    """Whisper, WhisperX and Podcasting 2.0 all keep a list of segments."""
    entries = document.get("segments") if isinstance(document, dict) else document
    if not isinstance(entries, list):
        whole = document.get("text") if isinstance(document, dict) else None
        return [Segment(None, None, whole)] if isinstance(whole, str) else []
    segments = []
    label = None
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(
            text := entry.get("text", entry.get("body")), str
        ):
            continue
        start = _seconds(entry.get("start", entry.get("startTime")))
        if start is None and entries is document:  # A bare list without times is a list of quotes.
            continue
        # Podcast JSON names a speaker where they change; WhisperX omits one it is unsure of.
        speaker = entry.get("speaker", label if "body" in entry else None)
        label = str(speaker) if isinstance(speaker, str | int) else None
        segments.append(Segment(label, start, text))
    return segments


def _seconds(value: Any) -> float | None:
    try:
        seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if math.isfinite(seconds) and 0 <= seconds < 10**7 else None
