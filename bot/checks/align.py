"""The check itself: walk a quote and a transcript together, forgiving only what is listed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.checks import edges, english
from bot.checks.tokens import GAP, JOINED, LOOSE, PAUSE, STOP
from bot.checks.transcript import Transcript
from bot.checks.words import Words

LONGEST_ELISION = 400
_MOST_PIECES, _MOST_OPENINGS = 4, 20
# A quote of ellipses and common words can be read in endless ways. Giving up never passes it.
_MOST_STEPS, _STEPS_AN_ELISION = 100_000, 200


class Quote(Words):
    def __init__(self, text: str, *, dots_are_gaps: bool = True) -> None:
        super().__init__(text)
        self.read(0, len(text), dots_are_gaps=dots_are_gaps)
        if not self.content(0, len(self)):  # All of "Yeah." is filler, and all of it must be there.
            self.flags = bytearray(flag & ~LOOSE for flag in self.flags)
        last = len(self) - 2
        cut = last >= 0 and self.keys[-1] == GAP and self.ends[last] == self.starts[-1]
        # The position of a last word that may have been cut short.
        self.cut_word = last if cut and self.keys[last].isalpha() else None


class Match(NamedTuple):
    """The transcript tokens that a quote's words matched, and a word whose loss matters."""

    tokens: list[int]
    lost: int | None
    # Each run of the quote's tokens, with the transcript's that it matched.
    pairs: tuple[tuple[range, range], ...] = ()


class _Step(NamedTuple):
    quote_at: int
    at: int
    speaker: str | None
    lost: int | None
    matched: range
    previous: "_Step | None"
    # Where in the quote the matched words begin.
    quote_from: int = 0


def walk(
    quote: Quote, transcript: Transcript, starts: Iterable[tuple[int, int]]
) -> Iterator[Match]:
    """Every way of reading the whole quote from one of these (quote, transcript) positions."""
    words = transcript.words
    seen: set[tuple[int, int, str | None, str | None, bool]] = set()
    steps_left = _MOST_STEPS
    for quote_at, start in starts:
        if (steps_left := steps_left - 1) < 0:
            return
        if words.has(start, JOINED):
            continue
        opener = transcript.label_at(start)
        stack = [
            _Step(to, at, opener, None, range(start, at), None, quote_at)
            for to, at in _matches(quote, words, quote_at, start)
        ]
        if stack and (lost := edges.negation_before(transcript, start)) is not None:
            stack = [step._replace(lost=lost) for step in stack]
        while stack:
            step = stack.pop()
            state = (step.quote_at, step.at, opener, step.speaker, step.lost is None)
            steps_left -= 1
            if state in seen:
                continue
            seen.add(state)
            steps_left -= _STEPS_AN_ELISION * (quote.key(step.quote_at) == GAP)
            if steps_left < 0:
                return
            if step.quote_at < len(quote):
                stack.extend(_next_steps(quote, transcript, step))
            elif match := _finish(quote, transcript, step):
                steps_left -= len(quote) + step.at - start
                yield match


def _next_steps(quote: Quote, transcript: Transcript, step: _Step) -> Iterator[_Step]:
    """The last one yielded is tried first."""
    words, here = transcript.words, step.at

    def moved(quote_at: int, at: int, lost: int | None = None) -> _Step:
        lost = step.lost if lost is None else lost
        return _Step(quote_at, at, step.speaker, lost, range(0), step)

    if quote.keys[step.quote_at] == GAP:
        if quote.content(step.quote_at, len(quote)):
            for quote_at, at, lost in _elisions(quote, transcript, step):
                for to, end in _matches(quote, words, quote_at, at):
                    yield moved(to, end, lost)._replace(
                        speaker=transcript.label_at(at), matched=range(at, end), quote_from=quote_at
                    )
        else:
            yield moved(len(quote), here)
        return
    for quote_at in quote.skips(step.quote_at):
        yield moved(quote_at, here)
    if here >= len(words):
        return
    for at in words.skips(here):
        yield moved(step.quote_at, at)
    if (turn := transcript.interjection(here, step.speaker)) and turn.start == here:
        yield moved(step.quote_at, turn.stop)
    for quote_at, at in _matches(quote, words, step.quote_at, here):
        if quote.has(step.quote_at, LOOSE) and at == here + 1 and quote_at == step.quote_at + 1:
            yield moved(quote_at, at)  # A shared filler says nothing about who is speaking.
        else:
            yield moved(quote_at, at)._replace(
                speaker=transcript.label_at(here), matched=range(here, at), quote_from=step.quote_at
            )


def _matches(quote: Quote, words: Words, quote_at: int, at: int) -> Iterator[tuple[int, int]]:
    """Positions just past the same word on both sides."""
    said, heard = quote.keys[quote_at], words.keys[at]
    if said == heard == "no" and _comma_changes_no(quote, quote_at, words, at):
        return
    if (
        said == heard
        or heard in english.READINGS.get(said, ())
        or said in english.READINGS.get(heard, ())
    ) or (quote_at == quote.cut_word and _begins(said, words, at)):
        yield quote_at + 1, at + 1
    elif said.lstrip("'")[0] == heard.lstrip("'")[0]:
        spellings = dict(_respaced(words, at))
        for letters, to in _respaced(quote, quote_at):
            if letters in spellings:
                yield to, spellings[letters]


def _comma_changes_no(quote: Quote, quote_at: int, words: Words, at: int) -> bool:
    """Tells "No, models are safe" from "No models are safe", where the transcript has commas."""
    following = quote.key(quote_at + 1)
    if not following or following in english.AFTER_AN_ANSWER or words.has(at, STOP):
        return False
    punctuated = any(words.has(near, PAUSE) for near in range(at - 20, at + 20))
    return punctuated and quote.has(quote_at, PAUSE) != words.has(at, PAUSE)


def _begins(fragment: str, words: Words, at: int) -> bool:
    """Whether a cut word is the start of this one. "no…" is not the start of "now"."""
    if fragment in english.NEGATIONS or words.is_negation(at):
        return False
    return words.keys[at].startswith(fragment) or words.written(at, at + 1).lower().startswith(
        fragment
    )


def _respaced(words: Words, start: int) -> Iterator[tuple[str, int]]:
    """The letters of one to four tokens run together, where that cannot change the meaning."""
    letters = ""
    for at in range(start, min(start + _MOST_PIECES, len(words))):
        key = words.keys[at]
        if key == GAP or (key in english.NEGATIONS and key != "non") or key[0].isdecimal():
            return
        # "a typical" is not "atypical", nor "in correct" "incorrect".
        if letters in ("a", "in", "an") and len(key) > 3 and not words.has(at, JOINED):
            return
        letters += key.lstrip("'")
        yield letters, at + 1
        if words.has(at, PAUSE) and len(key) > 1:
            return


def openings(quote: Quote, start: int) -> list[int]:
    """Where matching may begin: here, or past the fillers, stutters and ellipses that follow."""
    found, pending = list[int](), [start]
    while pending and len(found) < _MOST_OPENINGS:
        at = pending.pop()
        if at < len(quote) and at not in found:
            found.append(at)
            pending += [at + 1] if quote.keys[at] == GAP else quote.skips(at)
    return [at for at in found if quote.keys[at] != GAP]


def _elisions(
    quote: Quote, transcript: Transcript, step: _Step
) -> Iterator[tuple[int, int, int | None]]:
    """Where the quote may resume, furthest first, each with a negation that it would lose."""
    words = transcript.words
    resumes = [at for at in openings(quote, step.quote_at) if not quote.has(at, LOOSE)]
    initials = {quote.keys[at][0] for at in resumes}
    found: list[tuple[int, int, int | None]] = []
    in_first_sentence = not words.has(step.at - 1, STOP)
    lost_from_first: int | None = None
    lost_from_current: int | None = None
    for at in range(step.at, min(step.at + LONGEST_ELISION, len(words))):
        whole_words = at == step.at or not (words.has(at, JOINED) or words.has(step.at, JOINED))
        if whole_words and words.keys[at][0] in initials:
            lost = lost_from_current if lost_from_first is None else lost_from_first
            found += [(resume, at, lost) for resume in resumes]
        if words.is_negation(at):
            lost_from_current = at
            if in_first_sentence:
                lost_from_first = at
        if words.has(at, STOP) and not transcript.interjection(at, step.speaker):
            in_first_sentence, lost_from_current = False, None
    return reversed(found)


def _finish(quote: Quote, transcript: Transcript, last: _Step) -> Match | None:
    pairs: list[tuple[range, range]] = []
    step: _Step | None = last
    while step:
        if step.matched:
            pairs.append((range(step.quote_from, step.quote_at), step.matched))
        step = step.previous
    pairs.reverse()
    tokens = [at for _, heard in pairs for at in heard]
    words, after = transcript.words, tokens[-1] + 1
    lost = last.lost
    if lost is None:
        lost = edges.negation_after(transcript, tokens[-1])
    if lost is None and words.has(after, JOINED) and quote.cut_word is None:
        return None  # "GPT" is not "GPT-4".
    if lost is None:
        lost = edges.dropped_beside_filler(quote, transcript, tokens[0], tokens[-1])
    return Match(tokens, lost, tuple(pairs))
