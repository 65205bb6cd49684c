"""Who speaks in a file, judged from all of its lines together."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from bot.checks import english
from bot.checks.labels import is_short_for, names_nobody
from bot.checks.lines import looks_like_name
from bot.checks.openings import Opening, Parsed, Style

SURE = (Style.STAMPED, Style.MARKED_COLON, Style.COLON)
ASIDE = re.compile(
    r"[\[(*_]+(?:music|applause|laugh|chuckl|cough|sigh|pause|silence|noise|inaudible|"
    r"unintelligible|crosstalk|\.\.\.|…| ?__ ?\])",
    re.IGNORECASE,
)
TIME_OF_DAY = re.compile(r"\b(?:at|to|by|around|until|till|is|was|from|about|um|à)$")
# A phrase with one of these in it, or that is one of the next, is speech despite its colon.
CLAUSE_WORDS = english.SUBJECTS | frozenset(
    "is are was were be it this here's that's it's there's said say says think thought like my "
    "our your but so".split()
)
SPOKEN_LEADS = frozenset(
    "first second third finally again look listen well so okay yes no one two three also "
    "remember example problem reason result quote spoiler".split()
)
_EVERYDAY = english.EVERYDAY | SPOKEN_LEADS
LONGEST_NAME, _LONGEST_LABEL, _MOST_COMPARED = 6, 3, 20


class Cast:
    """What the whole file says about which of its lines open with a speaker."""

    def __init__(self, parsed: Sequence[Parsed], captions: bool) -> None:
        self._vocabulary = set(re.findall(r"\b[a-zß-ÿа-я]+\b", " ".join(_words(parsed))))
        self._vocabulary |= _EVERYDAY
        openings = [one.opening for one in parsed if one.opening]
        self._counts = Counter(one.name.casefold() for one in openings)
        blocks = [one for one in parsed if one.line.opens_block and one.text]
        prefixed = sum(bool(one.opening and one.opening.style in SURE) for one in blocks)
        self._labels_throughout = len(blocks) > 1 and prefixed >= 0.8 * len(blocks)
        sure = [one for one in openings if one.style in SURE and self._is_name(one)]
        self.names = {one.name for one in sure} | {
            one.line.voice for one in parsed if one.line.voice
        }
        self._known = {name.casefold() for name in self.names}
        unsure = [one for one in openings if one.style not in SURE and self._is_name(one)]
        # A style that the file uses for somebody is believed of a newcomer too.
        self._styles = {
            one.style
            for one in unsure
            if one.name.casefold() in self._known
            or (
                self._counts[one.name.casefold()] > 1
                and not (captions and one.style is Style.ALONE)
            )
            or (not sure and one.style is Style.MARKED and len(unsure) > 1 and not one.rest)
        }
        self.names |= {one.name for one in unsure if self.names_speaker(one)}
        self._known = {name.casefold() for name in self.names}
        # Each line is compared with these, so there are few.
        self._regulars = sorted(
            self.names, key=lambda name: (-self._counts[name.casefold()], name)
        )[:_MOST_COMPARED]
        self._likenesses = list(map(_letters, self._regulars))
        self._parts = {part for name in self._likenesses for part in name.split() if len(part) > 2}

    def names_speaker(self, opening: Opening) -> bool:
        name = opening.name.casefold()
        if opening.style in SURE:
            return name in self._known
        # A bare word or one before a dash is too often just speech.
        plain = opening.style in (Style.ALONE, Style.DASH, Style.HEADING)
        if opening.style not in self._styles or (
            plain and opening.name.islower() and name not in self._known
        ):
            return False
        return name in self._known or (
            self._is_name(opening)
            and (
                self._counts[name] > 1
                or not plain
                or (" " in name and opening.style is not Style.HEADING)
            )
        )

    def _is_name(self, opening: Opening) -> bool:
        name, recurs = opening.name, self._counts[opening.name.casefold()] > 1
        words = re.findall(r"[\w'’]+", name.lower())
        if len(words) > LONGEST_NAME or ASIDE.match(f"[{name}") or TIME_OF_DAY.search(name):
            return False
        if names_nobody(name):
            return opening.style in SURE or len(name) > 1
        if not recurs and words[-1].isdecimal():  # As in "Episode 12: The Pier".
            return False
        if opening.style not in SURE:
            ends_oddly = name[-1] in ",…" or re.search(r"\w\w\.$", name)
            return (
                looks_like_name(name)
                and not ends_oddly
                and not self.is_everyday(name, recurs and opening.style is not Style.ALONE)
            )
        handle = not CLAUSE_WORDS.intersection(words) and looks_like_name(name.title())
        if self._labels_throughout or opening.style is not Style.COLON:
            titled = opening.style is Style.STAMPED and not opening.rest and not recurs
            if titled:  # It may be a chapter.
                return (
                    looks_like_name(name) or (handle and len(words) == 1)
                ) and not self.is_everyday(name)
            return handle or looks_like_name(name)
        if looks_like_name(name):
            return not self.is_everyday(name, recurs)
        return handle and self._counts[name.casefold()] > 2

    def is_everyday(self, name: str, recurs: bool = False) -> bool:
        """Made of ordinary words. A name that recurs may be one, as Mark and Will are."""
        words = set(re.findall(r"[^\W\d_]{2,}", name.lower()))
        return bool(words) and words <= (_EVERYDAY - {"will"} if recurs else self._vocabulary)

    def is_named_in(self, text: str) -> bool:
        """Whether the text has a part of a speaker's name in it."""
        return any(
            process.extractOne(word, self._parts, scorer=fuzz.ratio, score_cutoff=75)
            and not self.is_everyday(word)
            for word in _letters(text).split()
        )

    def resembles_a_name(self, text: str) -> bool:
        """Whether the text opens with a speaker's name, however it is mangled."""
        opening = _letters(text[:100]).split()
        for name in self._likenesses:
            size = len(name.split())
            start = " ".join(opening[:size])
            if fuzz.ratio(name, start) >= 75 or start.startswith(name):
                # "Ana, what do you think?" is said to her.
                addressed = re.match(rf"(?:[\w.]+ ){{{size - 1}}}\w+(?:[,?!]|['’]s)", text)
                if not addressed and (start == name or not self.is_everyday(start)):
                    return True
        words = text.split(maxsplit=2)
        first = words[0].rstrip("*?_[]()<>|;")
        runs_on = len(words) > 1 and words[1][0].isupper() and first[-1:].isalnum()
        if first.islower() or text.isupper() or not runs_on:
            return False
        # "Cy Park I agree" has lost its colon, and so has "LIND I agree".
        known = any(is_short_for(first, name) for name in self._regulars)
        return known or (
            not self.is_everyday(first)
            and len(first) > 1
            and (words[0] == first or first.isupper())
        )


def _words(parsed: Sequence[Parsed]) -> Iterator[str]:
    """The speech, without addresses and the openings of lines, which may be labels."""
    for one in parsed:
        yield re.sub(r"\S*[/@]\S*", "", " ".join(one.text.split()[_LONGEST_LABEL:]))


def _letters(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
