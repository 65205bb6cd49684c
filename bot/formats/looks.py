"""What text looks like: a saying, or the code, log, transcript or prose that is no list of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

from bot.domain.errors import Refusal
from bot.domain.text import UNSPACED, one_line, shorten

ACCEPTED = (
    "I read CSV, xlsx, JSON or YAML with a quote column; exports from Kindle, Goodreads, Readwise, "
    "Fatebook, PredictionBook, NadekoBot and DiscordChatExporter; fortune files; and text with "
    'entries like "words" - Name.'
)
TRANSCRIPT = "a transcript, which /source add takes"
SETTINGS = "settings (INI, TOML or YAML)"
PROSE = "running text"

_KINDS = {
    "a log": re.compile(
        r"^\W{0,2}(\d{4}[-/]\d\d[-/]\d\d[ T]\d|[A-Z][a-z]{2} +\d+ \d\d:\d\d|\d+\.\d+\.\d+\.\d+ )"
        r"|(^|[\[ ])(TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)(\]|:| -|  )"
        r"|^(TRACE|DEBUG|INFO|WARN|ERROR) |^\[ *\d+\.\d+\]"
    ),
    TRANSCRIPT: re.compile(
        r"^\W{0,3}\d{1,2}:\d\d(?!\d| ?[ap]\.?m)|\d --> \d|^\W{0,3}(?i:speaker)[ _]?(\d+|[A-Z])\b"
        r"|^\W{0,2}[A-Z][\w .'*\]-]{0,40}[ (\[\\*]{1,3}\d{1,2}:\d\d[\d:.]*([\\)\]*:]+( |$)|$)"
    ),
    SETTINGS: re.compile(
        r"^\[[\w .\"'\[\]:-]+\]$|^[\w.\"-]+ ?= ?\S*|^(- )?[a-z_][\w.-]*:( +[^\s\"“]+)?$"
        r"|^(- )?[a-z]+[_.][\w.-]+: "
    ),
    "source code": re.compile(
        r"[{}]$|^[{}\])]|\);|[=!]==?\s|=>|\s[+|:]?=\s|\w\(\)|\w[.:]\w+\(|\w_\w+\(|\\[a-z]+[{\[]"
        r"|^(//|/\*|#!|#include|#define|%|\$ |```|\"\"\"|</?[a-zA-Z!?])|^[a-z@].*[;(\[]$"
        r"|^(def|class|import|from \S+ import|return|func|fn|const|package|export|sudo) "
        r"|^(SELECT|INSERT|CREATE|ALTER|FROM|WHERE|RUN|COPY) |\s--?[a-z][\w-]*[= ]\S*[/.]\w"
    ),
}
# Versions, paths, addresses and identifiers: common in release notes and manuals, rare in speech.
_TECHNICAL = re.compile(
    r"\d\.\d+\.\d|\bv\d|\w[/_@\\]\w|\w\.[a-z]{1,4}\b(?!\.)|[`=]|<\w|#\d{3}|\s--[a-z]|\w\(\d?\)"
)
_WORD = regex.compile(rf"[{UNSPACED}]|\p{{L}}[\p{{L}}\p{{M}}'’]*")
_WORDLIKE = regex.compile(r"[\p{L}\p{M}\p{So}\s.,'’!?。，、]")
_SENTENCE_BREAK = regex.compile(r"(?<!\b\p{Lu}\p{Ll}?)[.!?][\"”’]? +[\"“]?\p{Lu}|[。！？].")
# A sentence that opens like this leans on the one before.
_LEANS_BACK = re.compile(
    r"(and|but|so|however|also|then|this|these|that|he|she|his|her|they|their|it (was|had|also)|"
    r"meanwhile|therefore|instead|finally|later|yeah|okay|um|uh|for example|in addition)\b",
    re.IGNORECASE,
)
_REPLY = re.compile(
    r"(yeah|yes|yep|no,|right|okay|ok|so|well|and|but|sure|exactly|thanks?|welcome|um|uh|oh|hi|"
    r"hello|good (morning|evening)|absolutely)\b",
    re.IGNORECASE,
)
_LONGEST_SAYING = 300
_ENOUGH_TO_JUDGE = 500


def refusal(found: str, example: str = "") -> Refusal:
    shown = f" (“{shorten(one_line(example[:200]), 50)}”)" if example else ""
    return Refusal(f"This is not a list of quotes: it looks like {found}{shown}. {ACCEPTED}")


def share(findings: Iterable[object]) -> float:
    found = list(map(bool, findings))
    return sum(found) / len(found) if found else 0


def machine_kind(line: str) -> str | None:
    """What a line is, if its shape shows that nobody said it."""
    line = line.strip()[:_ENOUGH_TO_JUDGE]
    return next((kind for kind, shape in _KINDS.items() if shape.search(line)), None)


def commonest_kind(lines: Sequence[str], at_least: float) -> tuple[str, str] | None:
    """The kind, with an example, if that share of the lines are not speech."""
    found = [(kind, line) for line in lines if (kind := machine_kind(line))]
    if not found or len(found) < at_least * len(lines):
        return None
    counts = Counter(kind for kind, _ in found)
    counts["source code"] *= 3  # Assignments look like settings, but settings have no calls.
    commonest = counts.most_common(1)[0][0]
    return next(pair for pair in found if pair[0] == commonest)


def is_words(text: str, at_least: int = 1) -> bool:
    text = text[:_ENOUGH_TO_JUDGE]
    return (
        len(_WORD.findall(text)) >= at_least
        and len(_WORDLIKE.findall(text)) >= 0.8 * len(text)
        and not re.fullmatch(r"\S*\w[./_]\w\S*", text)
        and not machine_kind(text)
    )


def is_saying(text: str, fewest_words: int = 2) -> bool:
    """Short enough, and whole enough, to stand with nothing to mark it as a quote."""
    return (
        len(text) <= _LONGEST_SAYING
        and is_words(text, fewest_words)
        and len(_SENTENCE_BREAK.findall(text)) <= (1 if len(text) > 140 else 3)
        and text[-1] not in ",;:"
    )


def is_technical(text: str) -> bool:
    return bool(_TECHNICAL.search(text, 0, _ENOUGH_TO_JUDGE))


def has_several_sentences(text: str) -> bool:
    return bool(_SENTENCE_BREAK.search(text))


def is_narrative(sentences: Sequence[str]) -> bool:
    leaning = sum(bool(_LEANS_BACK.match(one)) for one in sentences)
    return leaning > max(1, len(sentences) / 4)


def is_conversation(turns: Sequence[tuple[str, str]]) -> bool:
    """Whether speakers and their words follow on from one another, as collected quotes do not."""
    # Scripts and newspapers write labels in capitals, and give a full name only once.
    in_capitals = all(speaker.isupper() for speaker, _ in turns)
    turns = [(speaker.split()[-1] if in_capitals else speaker, words) for speaker, words in turns]
    speakers = Counter(speaker for speaker, _ in turns)
    if len(turns) < 4 or not 1 < len(speakers) <= len(turns) / 2:
        return False
    replies = share(
        one != other and (asked.endswith("?") or _REPLY.match(answer))
        for (one, asked), (other, answer) in pairwise(turns)
    )
    alternates = share(one != other for (one, _), (other, _) in pairwise(turns)) > 0.9
    two_voices = sum(count for _, count in speakers.most_common(2)) > 0.9 * len(turns)
    return (
        replies > 0.4
        or (alternates and two_voices and (replies > 0.1 or in_capitals))
        or share(len(words) > _LONGEST_SAYING for _, words in turns) > 0.3
    )
