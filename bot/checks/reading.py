"""A transcript file, recognised by its content, as segments."""

import re

from bot.checks import captions, machines, markup, prose
from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE, check_size, decode, parse_json, unwrapped
from bot.domain.text import one_line
from bot.domain.transcripts import Segment

LARGEST_FILE = 10 * MEGABYTE
_LONGEST_LABEL = 80
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_MARKUP = re.compile(r"\s*(<[!?a-z]|<(?:HTML|BODY|CITE|P)\b|%PDF|\{\\rtf)")
_CELL_BREAK = re.compile(r"[,;]\S|\t")


def read_transcript(data: bytes) -> list[Segment]:
    check_size(len(data), LARGEST_FILE)
    text = unwrapped(decode(data))
    if _JSON.match(text):
        segments = machines.read(parse_json(text))
    elif captions.recognises(text):
        segments = captions.read(text)
    elif _MARKUP.match(text):
        segments = markup.read(text)
    elif _is_table(text):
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
            "This file is not a transcript: I found no speech in it. Give WebVTT, SRT, SBV, TTML, "
            "JSON from a speech-to-text service, a podcast's JSON or HTML, Markdown or plain text."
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
