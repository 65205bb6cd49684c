"""Speech in the one spelling that the rules are written for."""

import re

from bot.checks import english
from bot.checks.tokens import LOOSE, PAUSE, STOP
from bot.checks.transcript import Transcript

_KEPT = english.ARTICLES | {"and"}
_SPANS = frozenset("year years month months".split())
_STUTTER = re.compile(r"(?<!\S)((?:\S+ ){1,5}?)\1+")
_ENGLISH = english.TELLTALES | english.COMMON | {"is", "of", "by", "year", "years"}
# The share of these words below which a text is taken for another language.
_LEAST_ENGLISH = 0.15


def gist_of(transcript: Transcript, tokens: range) -> str:
    """Small letters, figures, contractions spelt out, and no fillers or stutters.

    "Um, two years, it's it's gonna rain" is "2 years , it 's going to rain". Only a pause after a
    span of time is kept, since it tells a heading from a subject.
    """
    keys, flags, parts = transcript.words.keys, transcript.words.flags, list[str]()
    for at in tokens:
        key = keys[at]
        if not flags[at] & LOOSE or key in _KEPT:
            parts.append(key)
            if key in _SPANS and flags[at] & (PAUSE | STOP):
                parts.append(",")
    return _STUTTER.sub(r"\1", " ".join(parts) + " ").strip()


def is_english(transcript: Transcript) -> bool:
    count = sum(len(transcript.places.get(key, ())) for key in _ENGLISH)
    return count >= _LEAST_ENGLISH * len(transcript.words)


def any_of(*patterns: str) -> re.Pattern[str]:
    """Whole words of a gist."""
    return re.compile(rf"(?<![^ ])(?:{'|'.join(patterns)})(?![^ ])")
