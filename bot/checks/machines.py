"""The JSON that speech-to-text services and podcast hosts write."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from bot.checks import turns
from bot.checks.openings import Line
from bot.domain.transcripts import Segment

_SPEAKER_KEYS = ("speaker_name", "speaker", "speaker_label", "speaker_id", "speakerName")


class _Layout(NamedTuple):
    # The way to the list of entries, and within one to its start.
    entries: tuple[str | int, ...]
    start: tuple[str | int, ...]
    per_second: int = 1


_DEEPGRAM = ("results", "channels", 0, "alternatives", 0)
# The first that the document has is read.
_LAYOUTS = (
    _Layout(("segments",), ("start",)),  # Whisper and WhisperX.
    _Layout(("segments",), ("startTime",)),  # Podcasting 2.0.
    _Layout(("utterances",), ("start",), 1000),  # AssemblyAI.
    _Layout(("results", "utterances"), ("start",)),  # Deepgram.
    _Layout((*_DEEPGRAM, "paragraphs", "paragraphs"), ("start",)),
    _Layout((*_DEEPGRAM, "words"), ("start",)),
    _Layout(("results", "audio_segments"), ("start_time",)),  # Amazon Transcribe.
    _Layout(("monologues",), ("elements", 0, "ts")),  # Rev.
    _Layout(("transcription",), ("offsets", "from"), 1000),  # whisper.cpp.
    _Layout(("events",), ("tStartMs",), 1000),  # YouTube.
    _Layout(("chunks",), ("timestamp", 0)),  # Transformers.
    _Layout((), ("start",)),  # A bare list. Without times, it is a list of quotes.
    _Layout((), ("startTime",)),
)


def read(document: Any) -> list[Segment]:
    for entries, start in _candidates(document):
        spoken = [(entry, text) for entry in entries if (text := _text(entry))]
        if any(start(entry) is not None for entry, _ in spoken):
            return _segments(spoken, start)
    if isinstance(untimed := _at(document, "segments"), list):
        return _segments([(one, text) for one in untimed if (text := _text(one))], lambda _: None)
    whole = _at(document, "text") or _at(document, *_DEEPGRAM, "transcript")
    whole = whole or _at(document, "results", "transcripts", 0, "transcript")
    return [Segment(None, None, whole)] if isinstance(whole, str) else []


def _candidates(document: Any) -> Iterator[tuple[list[Any], Callable[[Any], float | None]]]:
    # Single words come last. AssemblyAI counts theirs in milliseconds, and others in seconds.
    words = _Layout(("words",), ("start",), 1000 if _at(document, "status") else 1)
    for layout in (*_LAYOUTS, words):
        if isinstance(entries := _at(document, *layout.entries), list):
            yield entries, partial(_start, layout)


def _segments(spoken: list[tuple[Any, str]], start: Callable[[Any], float | None]) -> list[Segment]:
    if all(_speaker(entry) is None for entry, _ in spoken):  # Names may be in the text itself.
        lines = [Line(" ".join(text.split()), start(entry)) for entry, text in spoken]
        return turns.read(lines, captions=True)
    segments, label = [], None
    for entry, text in spoken:
        # Podcast JSON names a speaker where they change; WhisperX omits one it is unsure of.
        carries_on = "body" in entry and "speaker" not in entry
        label = label if carries_on else _speaker(entry)
        segments.append(Segment(label, start(entry), text))
    return segments


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and len(value) > step else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _text(entry: Any) -> str | None:
    for key in ("text", "body", "transcript", "punctuated_word", "word"):
        if isinstance(text := _at(entry, key), str):
            return text.strip()
    for key, part, space in (
        ("segs", "utf8", ""),
        ("elements", "value", ""),
        ("sentences", "text", " "),
    ):
        if isinstance(parts := _at(entry, key), list):
            return space.join(
                one for each in parts if isinstance(one := _at(each, part), str)
            ).strip()
    return None


def _speaker(entry: dict[str, Any]) -> str | None:
    values = (entry.get(key) for key in _SPEAKER_KEYS)
    given = (int(one) if isinstance(one, float) and one.is_integer() else one for one in values)
    return next((str(one) for one in given if isinstance(one, str | int) and one != ""), None)


def _start(layout: _Layout, entry: Any) -> float | None:
    try:
        seconds = float(_at(entry, *layout.start)) / layout.per_second
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if math.isfinite(seconds) and 0 <= seconds < 10**7 else None
