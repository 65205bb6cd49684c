"""A transcript prepared for checking: its words, who spoke each, and when."""

import math
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from bot.checks.tokens import GAP, STOP
from bot.checks.words import Words
from bot.domain.transcripts import Segment

_LONGEST_INTERJECTION = 8
_LONGEST_SENTENCE = 45
_LETTERS_A_SECOND = 16


class Transcript:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._times = [segment.start for segment in segments]
        self._offsets = array("I", accumulate((len(one.text) + 1 for one in segments), initial=0))
        self.words = Words(" ".join(segment.text for segment in segments))
        # A turn is one speaker's unbroken stretch; these give each turn's label and first token.
        self.labels: list[str | None] = []
        self._turns = array("I")
        done = 0
        for label, turn in groupby(segments, key=lambda segment: segment.label):
            first, done = done, done + sum(1 for _ in turn)
            before = len(self.words)
            self.words.read(self._offsets[first], self._offsets[done] - 1)
            if len(self.words) > before:
                self.labels.append(label)
                self._turns.append(before)
        self._turns.append(len(self.words))

        self.places: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for at, key in enumerate(self.words.keys):
            self.places[key].append(at)
        # The words without fillers, as one string for fuzzy matching.
        self._content = array("I", self.words.content(0, len(self.words)))
        keys = [self.words.keys[at] for at in self._content]
        self.plain = " ".join(keys)
        self._plain_offsets = array("I", accumulate((len(key) + 1 for key in keys), initial=0))

    @cached_property
    def partners(self) -> set[frozenset[str]]:
        """The pairs of labels that each answer the other."""
        steps = set(pairwise(self.labels))
        return {
            frozenset((one, other))
            for one, other in steps
            if one and other and (other, one) in steps
        }

    def token_at(self, plain_offset: int) -> int:
        index = bisect_right(self._plain_offsets, plain_offset) - 1
        return self._content[min(index, len(self._content) - 1)]

    def turn_of(self, at: int) -> int:
        return bisect_right(self._turns, at) - 1

    def label_at(self, at: int) -> str | None:
        return self.labels[self.turn_of(at)]

    def time_at(self, at: int) -> float | None:
        return self._times[bisect_right(self._offsets, self.words.starts[at]) - 1]

    def pause_after(self, at: int) -> float:
        """Roughly, in seconds. Captions give only their starts, so it is what the words leave."""
        words, cue = self.words, bisect_right(self._offsets, self.words.starts[at]) - 1
        if at + 1 < len(words) and words.starts[at + 1] < self._offsets[cue + 1]:
            return -math.inf
        began, following = [*self._times[cue : cue + 2], None][:2]
        if began is None or following is None:
            return 0
        return following - began - (self._offsets[cue + 1] - self._offsets[cue]) / _LETTERS_A_SECOND

    def interjection(self, at: int, speaker: str | None) -> range | None:
        """The brief turn here, if it is someone else's and the speaker goes on after it."""
        turn = self.turn_of(at)
        if not 0 < turn < len(self.labels) - 1:
            return None
        tokens = range(self._turns[turn], self._turns[turn + 1])
        before, label, after = self.labels[turn - 1 : turn + 2]
        # Unlabelled words in the middle of a turn may well be the speaker's own.
        between = before == speaker == after and label not in (None, speaker)
        return tokens if between and len(tokens) <= _LONGEST_INTERJECTION else None

    def ends_sentence(self, at: int) -> bool:
        if at < 0 or at >= len(self.words) - 1 or self.words.has(at, STOP):
            return True
        if GAP in (self.words.keys[at], self.words.keys[at + 1]):
            return True
        return self.turn_of(at) != self.turn_of(at + 1)

    def passage(self, start: int, end: int) -> tuple[str, str, str]:
        """The text before, of and after some tokens, out to one more sentence each way."""
        words, first, last = self.words, start, end - 1
        for extra in (0, 1):
            first, last = max(first - extra, 0), min(last + extra, len(words) - 1)
            floor, ceiling = first - _LONGEST_SENTENCE, last + _LONGEST_SENTENCE
            while first > floor and not self.ends_sentence(first - 1):
                first -= 1
            while last < ceiling and not self.ends_sentence(last):
                last += 1
        close = words.ends[last]
        while words.text[close : close + 1] in tuple('.?!。？！”"…'):
            close += 1
        begin, finish = words.starts[start], words.ends[end - 1]
        return (
            words.text[words.starts[first] : begin],
            words.text[begin:finish],
            words.text[finish:close],
        )
