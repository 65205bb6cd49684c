"""A text as parallel arrays of tokens, with its fillers and stutters known."""

import sys
from array import array
from collections.abc import Iterator

from bot.checks import english, numbers
from bot.checks.tokens import BROKEN, GAP, JOINED, LOOSE, PAUSE, STOP, scan

_LONGEST_STUTTER = 5


class Words:
    """Arrays rather than objects, because a transcript can have two million tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.keys: list[str] = []
        self.starts = array("I")
        self.ends = array("I")
        self.flags = bytearray()

    def __len__(self) -> int:
        return len(self.keys)

    def read(self, start: int, end: int, *, dots_are_gaps: bool = False) -> None:
        """Add one speaker's unbroken stretch of the text."""
        first = len(self)
        for token in numbers.normalised(scan(self.text, start, end, dots_are_gaps=dots_are_gaps)):
            self.keys.append(sys.intern(token.key))
            self.starts.append(token.start)
            self.ends.append(token.end)
            self.flags.append(token.flags)
        for at in range(first, len(self)):
            for filler in range(at, at + self._filler_length(at, first)):
                self.flags[filler] |= LOOSE

    def has(self, at: int, flag: int) -> bool:
        return 0 <= at < len(self.keys) and bool(self.flags[at] & flag)

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def written(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.ends[end - 1]] if start < end else ""

    def is_negation(self, at: int) -> bool:
        # "No, it works" answers a question; it does not negate what follows.
        answers = self.keys[at] == "no" and self.has(at, PAUSE)
        return self.keys[at] in english.NEGATIONS and not answers

    def content(self, start: int, end: int) -> list[int]:
        return [
            at for at in range(start, end) if not self.flags[at] & LOOSE and self.keys[at] != GAP
        ]

    def skips(self, at: int) -> Iterator[int]:
        """Where reading may resume if the filler or stutter at this position is passed over."""
        if at >= len(self):
            return
        if self.flags[at] & LOOSE:
            yield at + 1
            return
        key = self.keys[at]
        if self.flags[at] & BROKEN and not self.is_negation(at) and key.isalpha():
            following = self.key(at + 1)
            if following.startswith(key) and following not in english.NEGATIONS:
                yield at + 1
        if key not in self.keys[at + 1 : at + 3 * _LONGEST_STUTTER]:
            return
        ahead = [
            n
            for n in range(at, min(at + 4 * _LONGEST_STUTTER, len(self)))
            if not self.flags[n] & LOOSE
        ]
        keys = [self.keys[n] for n in ahead]
        for length in range(1, _LONGEST_STUTTER + 1):
            if keys[:length] == keys[length : 2 * length] and self._may_stutter(ahead[:length]):
                yield ahead[length]

    def _may_stutter(self, phrase: list[int]) -> bool:
        """Not "fifty fifty" or "not not", which mean more than their half."""
        keys = [self.keys[at] for at in phrase]
        if GAP in keys:
            return False
        if all(key[0].isdecimal() for key in keys):
            return self.written(phrase[0], phrase[-1] + 1).lower() == "one"
        return len(keys) > 1 or not self.is_negation(phrase[0]) or self.has(phrase[0], PAUSE)

    def _filler_length(self, at: int, first: int) -> int:
        key = self.keys[at]
        if key not in _FILLER_STARTS:
            return 0
        if key in english.HESITATIONS:
            return 0 if self.has(at, JOINED) or self._is_short_for_something(at) else 1
        length = 2 if key in ("you", "i") else 1
        if self.has(at, JOINED) or self.has(at + length, JOINED):
            return 0
        before = "" if at == first or self.has(at - 1, PAUSE) else self.keys[at - 1]
        after = "" if self.has(at + length - 1, PAUSE) else self.key(at + length)
        if key == "you":
            meant = after and (
                before in english.KNOW_MEANS_AFTER or after in english.KNOW_MEANS_BEFORE
            )
            meant = meant or before in ("do", "did", "not", "if")
            return 2 if self.key(at + 1) == "know" and not meant else 0
        if key == "i":
            meant = before in english.MEAN_MEANS_AFTER or after in english.MEAN_MEANS_BEFORE
            meant = meant or (after == "it" and self.has(at + 2, STOP))
            return 2 if self.key(at + 1) == "mean" and not meant else 0
        if key == "like":
            return int(before not in english.LIKE_MEANS_AFTER or after in _VERBS_AFTER_FILLER)
        if key == "so":
            return int(
                before not in english.SO_MEANS_AFTER and after not in english.SO_MEANS_BEFORE
            )
        if key == "a":  # "Plan A", "a few".
            is_letter = bool(before) and (self.text[self.starts[at]] == "A" or self.has(at, STOP))
            return int(not is_letter and after not in english.A_MEANS_BEFORE)
        return 1

    def _is_short_for_something(self, at: int) -> bool:
        """True of "the ER" and "5 mm"."""
        if self.written(at, at + 1).isupper():
            return not self.text[max(self.starts[at] - 20, 0) : self.ends[at] + 20].isupper()
        after_number = self.key(at - 1)[:1].isdecimal() and not self.has(at - 1, PAUSE)
        return self.keys[at] == "mm" and after_number


_FILLER_STARTS = english.HESITATIONS | english.ARTICLES | {"you", "i", "like", "so", "and"}
# "They like are" has a filler; "they like art" has a verb.
_VERBS_AFTER_FILLER = frozenset(
    "are is was were do did have had can will would could go get".split()
)
