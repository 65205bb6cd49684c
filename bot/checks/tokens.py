"""Text to words in a form that can be compared, each remembering where it was written."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from bot.checks import english
from bot.domain.text import UNSPACED

# Stands where a transcript admits that words are missing, and where a quote has an ellipsis.
GAP = "…"

PAUSE = 1  # Punctuation follows.
STOP = 2  # The sentence ends here.
JOINED = 4  # Part of the same written word as the token before.
LOOSE = 8  # A filler.
BROKEN = 16  # Broken off, as in "th- the".
ASKS = 32  # A question mark follows.

_LETTERS = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+"
_NOISES = r"(?:music|applause|laugh|chuckl|cough|sigh|pause|silence|noise|sic\b)[^\])\n]{0,30}"
_TOKEN = regex.compile(
    rf"(?P<word>{_LETTERS}(?:['’]{_LETTERS})*|[{UNSPACED}])"
    rf"|(?P<noise>[\[(](?i:{_NOISES})[\])]|\[[\d:.]{{4,12}}\])"
    r"|(?P<gap>[\[(](?:\.\.\.|…|(?i:inaudible|unintelligible|crosstalk)[^\])\n]{0,30}| ?__ ?)[\])])"
    r"|(?P<dots>…|\.(?: ?\.){2,})"
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.])\.\d+|\p{N})"
    r"|(?P<minus>(?<![^\s(])-(?=[$€£]?\d))"
    r"|(?P<symbol>[%&]|(?<=\p{L})#|[\p{Sc}\p{Sm}\p{So}--[|~♪]])"
    r"|(?P<stop>[.?!。？！؟।]+(?!(?<=\.)\p{L}))"
    r"|(?P<broken>(?<=\p{L})(?:-{1,2}|—)(?=\s))"
    r"|(?P<pause>[,;:—–()，、；：،]|--|(?<=\s)-)",
    regex.V1,
)
_QUESTION_MARKS = frozenset("?？؟")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "prof", "vs"])


@dataclass(slots=True)
class Token:
    key: str
    start: int
    end: int
    flags: int = 0


def scan(text: str, start: int, end: int, *, dots_are_gaps: bool) -> Iterator[Token]:
    """A token is held back until the punctuation after it has been seen."""
    held: Token | None = None
    for match in _TOKEN.finditer(text, start, end):
        kind, written = match.lastgroup, match[0]
        if kind == "word":
            keys = _word_keys(written)
        elif kind == "number":
            keys = [("0" if written[0] == "." else "") + written.replace(",", "")]
        elif kind == "gap" or (kind == "dots" and dots_are_gaps):
            keys = [GAP]
        elif kind in ("minus", "symbol"):
            keys = ["minus" if kind == "minus" else english.SYMBOLS.get(written, written)]
        else:
            in_initials = (
                held
                and written == "."
                and len(held.key) == 1
                and text[held.start - 1 : held.start] == "."
            )
            if held and kind != "noise" and not in_initials:  # "U.S." ends no sentence.
                ends_sentence = kind == "stop" and held.key not in _ABBREVIATIONS
                held.flags |= PAUSE | STOP * ends_sentence | BROKEN * (kind == "broken")
                held.flags |= ASKS * (kind == "stop" and not _QUESTION_MARKS.isdisjoint(written))
            continue
        begin = match.start()
        joined = (
            held is not None
            and GAP not in (held.key, keys[0])
            and text[held.end : begin] in ("", "-")
            and not (written > "\u0e00" and _UNSPACED.match(written))
        )
        if held and joined and text[held.end : begin] == "-" and _is_false_start(held.key, keys[0]):
            held.flags, joined = held.flags | BROKEN, False
        for key in keys:
            if held:
                yield held
            held = Token(key, begin, match.end(), JOINED * joined)
            joined = True
    if held:
        yield held


def _is_false_start(fragment: str, word: str) -> bool:
    """True of "I-I" and "th-think", but not of "re-read" or "t-test"."""
    only_consonants = len(fragment) > 1 and not set(fragment) & set("aeiouy")
    return fragment.isalpha() and (
        fragment == word or (only_consonants and word.startswith(fragment))
    )


def _word_keys(written: str) -> list[str]:
    if written.isascii():
        word = written.lower()
    else:
        word = unicodedata.normalize("NFKC", written).casefold().replace("’", "'")
    if whole := english.WHOLE_CONTRACTIONS.get(word):
        return whole.split()
    if "'" not in word:
        return [word]
    for ending, meaning in english.ENDINGS.items():
        if word.endswith(ending) and word != ending:
            return [*_word_keys(word.removesuffix(ending)), meaning]
    return word.split("'")
