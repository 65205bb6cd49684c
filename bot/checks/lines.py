"""What caption files and text transcripts share: clock times and `Name:` prefixes."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.checks.labels import names_nobody

CLOCK = r"\d{1,3}:\d{2}(?::\d{2})?(?:[.,]\d{1,3})?"
PREFIX = re.compile(r"(?:>> ?|- )?([^\W\d_][^:：\n,;!?\"“”]{0,59})(?::(?:\s+|$)|：)")
_HEADINGS = frozenset(
    (
        "break music intro outro note notes remember example warning update edit title date "
        "source sources transcript summary topic topics episode duration recorded published "
        "link links chapter tip first second third finally again look listen well so okay yes "
        "no ps important step one two three problem reason result translation quote spoiler"
    ).split()
)
_PARTICLES = frozenset("de der den van von la le da di del bin al of".split())


def seconds(clock: str) -> float:
    parts = clock.replace(",", ".").split(":")
    return round(sum(float(part) * 60**place for place, part in enumerate(reversed(parts))), 3)


def looks_like_name(label: str) -> bool:
    words = label.split()
    if not 0 < len(words) <= 5 or words[0].lower() in _HEADINGS:
        return False
    return names_nobody(label) or not any(
        word[0].islower() and word not in _PARTICLES for word in words
    )


def speaker_prefixes(lines: Sequence[str]) -> set[str]:
    """Which of the prefixes that open these lines are speakers, and not a phrase with a colon."""
    counts = Counter(match[1].strip() for line in lines if (match := PREFIX.match(line)))
    if counts.total() >= 0.8 * len(lines) and len(lines) > 1:
        return {
            label for label in counts if len(label.split()) <= 6 and label.lower() not in _HEADINGS
        }
    return {
        label
        for label, count in counts.items()
        if looks_like_name(label)
        or (count > 2 and " " not in label and label.lower() not in _HEADINGS)
    }
