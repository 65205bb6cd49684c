"""Each sentence that makes a claim, with as little around it as it needs."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from bot.checks.sentences import is_punctuated_near
from bot.checks.tokens import STOP
from bot.checks.transcript import Transcript
from bot.domain.statements import LIMITS, Kind
from bot.proposing import cues, subjects
from bot.proposing.gist import gist_of
from bot.proposing.horizons import Horizon, horizons_in
from bot.proposing.proposals import MOST_WORDS
from bot.proposing.sentences import joined, sentences_of
from bot.proposing.weighing import MOST_CLARITY, WORTH_PROPOSING, claim_in, clarity

_FEWEST_WORDS = 4
_BORROWED_SUBJECT, _NO_SUBJECT = 1.25, 4
# How many sentences of a turn an advert is taken to run for, before and after its telltale.
_ADVERT_BEFORE, _ADVERT_AFTER = 3, 8
_LONGEST_HEADING = 9
# "That is my bet for next year" closes a prediction, and does not date the following one.
_THAT_WAS = re.compile(rf"{cues.OPENERS}(?:that|it|those|they)\b")
# For how many sentences a horizon, or the word "prediction", sets the topic.
_TOPIC_LASTS = 5


class Passage(NamedTuple):
    score: float
    sentences: range
    quote: str
    gist: str
    topics: set[str]
    kind: Kind
    horizons: list[Horizon]


class Passages:
    def __init__(self, transcript: Transcript, said: date | None, taken: set[int]) -> None:
        self._transcript = transcript
        self._sentences = sentences_of(transcript)
        self._gists = [gist_of(transcript, one.tokens) for one in self._sentences]
        self._horizons = [horizons_in(gist, said) for gist in self._gists]
        self._looks_ahead = [
            any(not one.is_now for one in horizons) or bool(cues.ABOUT_PREDICTING.search(gist))
            for gist, horizons in zip(self._gists, self._horizons, strict=True)
        ]
        self._barred = taken | set(self._adverts())

    def best_first(self) -> list[Passage]:
        found = filter(None, map(self._around, range(len(self._sentences))))
        return sorted(found, key=lambda one: -one.score)

    def _adverts(self) -> Iterator[int]:
        for n, gist in enumerate(self._gists):
            if cues.ADVERT.search(gist):
                near = range(n - _ADVERT_BEFORE, n + _ADVERT_AFTER + 1)
                yield from (other for other in near if self._same_turn(n, other))

    def _same_turn(self, n: int, other: int) -> bool:
        sentences = self._sentences
        return 0 <= other < len(sentences) and sentences[other].turn == sentences[n].turn

    def _is_breath(self, n: int) -> bool:
        tokens = self._sentences[n].tokens
        return not is_punctuated_near(self._transcript, (tokens.start + tokens.stop - 1) // 2)

    def _may_quote(self, n: int, beside: int) -> bool:
        if n in self._barred or not self._same_turn(beside, n):
            return False
        one, gist = self._sentences[n], self._gists[n]
        if "?" in one.text or any(cue.search(gist) for cue in cues.EXCLUDED):
            return False
        return one.is_whole or self._is_breath(n)

    def _amid_forecasts(self, n: int) -> bool:
        return any(self._looks_ahead[max(n - _TOPIC_LASTS, 0) : n])

    def _is_heading(self, n: int) -> bool:
        """As in "Five years from now." or "My prediction for 2030.\""""
        gist = self._gists[n]
        if not self._horizons[n] or cues.PAST.search(gist) or _THAT_WAS.match(gist):
            return False
        return self._is_bare_horizon(n) or subjects.awaits_main_clause(gist)

    def _is_bare_horizon(self, n: int) -> bool:
        gist = self._gists[n]
        if not self._horizons[n] or gist.count(" ") >= _LONGEST_HEADING:
            return False
        return not (subjects.topics(gist) or cues.FUTURE.search(gist))

    def _around(self, n: int) -> Passage | None:
        gist = self._gists[n]
        if gist.count(" ") + 1 < _FEWEST_WORDS or subjects.awaits_main_clause(gist):
            return None
        if self._is_bare_horizon(n):
            return None
        heading = [] if self._horizons[n] else self._heading_over(n)
        horizons = heading or self._horizons[n]
        claim = claim_in(gist, horizons, self._amid_forecasts(n))
        is_promising = claim and claim.strength + MOST_CLARITY >= WORTH_PROPOSING
        if not (claim and is_promising and self._may_quote(n, n)):
            return None
        if claim.kind is not Kind.PREDICTION:
            heading, horizons = [], []
        run, cost = self._run(n, bool(heading))
        quote = joined(self._transcript, self._sentences[run.start : run.stop])
        whole, words = " ".join(self._gists[run.start : run.stop]), len(quote.split())
        if words > MOST_WORDS or len(quote) > LIMITS["quote"] or _cuts_reported_speech(quote):
            return None
        score = claim.strength + clarity(whole, words) - cost - self._doubt(run, whole)
        if score < WORTH_PROPOSING:
            return None
        return Passage(score, run, quote, whole, subjects.topics(whole), claim.kind, horizons)

    def _heading_over(self, n: int) -> list[Horizon]:
        if not (n and self._is_heading(n - 1) and self._may_quote(n - 1, n)):
            return []
        leads = not cues.PAST.search(self._gists[n])
        return [one._replace(is_heading=leads and not one.is_now) for one in self._horizons[n - 1]]

    def _run(self, n: int, has_heading: bool) -> tuple[range, float]:
        """The sentences that this one needs, and what needing them takes off its score."""
        gist, first, last, cost = self._gists[n], n - has_heading, n, 0.0
        if subjects.leans_back(gist) or subjects.is_fragment(gist):
            if not has_heading and self._names_subject(n - 1, n):
                first, cost = n - 1, _BORROWED_SUBJECT
            else:
                cost = _NO_SUBJECT
        if self._is_breath(n):
            last += subjects.breaks_off(gist) and self._may_quote(n + 1, n)
        elif first == n and not subjects.topics(gist) and self._names_subject(n + 1, n):
            last, cost = n + 1, cost + _BORROWED_SUBJECT
        return range(first, last + 1), cost

    def _doubt(self, run: range, gist: str) -> float:
        """That the speaker finished the thought, and that it was their own."""
        last, before = run[-1], run.start - 1
        stops = self._transcript.words.has(self._sentences[last].tokens[-1], STOP)
        doubt = 3 * subjects.breaks_off(gist) + 2 * (not (stops or self._is_breath(last)))
        if self._same_turn(last, before) and cues.RECAP.search(self._gists[before]):
            doubt += 3 * (not (cues.THINKS.search(gist) or cues.FORETELLS.search(gist)))
        return doubt

    def _names_subject(self, n: int, beside: int) -> bool:
        if not self._may_quote(n, beside):
            return False
        gist = self._gists[n]
        stands = not (subjects.leans_back(gist) or subjects.is_fragment(gist))
        return stands and len(subjects.topics(gist)) >= 2


def _cuts_reported_speech(quote: str) -> bool:
    return bool(quote.count('"') % 2) or quote.count("“") != quote.count("”")
