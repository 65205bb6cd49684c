"""What a quote leaves out just beyond its ends. Each function gives the lost word's position."""

from itertools import takewhile

from bot.checks import english, sentences
from bot.checks.sentences import REACH
from bot.checks.tokens import GAP, LOOSE, PAUSE, STOP
from bot.checks.transcript import Transcript
from bot.checks.words import Words

# How many words back a negation still governs the quote: past a comma, and within a clause.
_NEAR, _IN_CLAUSE = 3, 6
_LONGEST_ASIDE, _STUTTER_REACH = 10, 20


def negation_before(transcript: Transcript, start: int) -> int | None:
    words, speaker = transcript.words, transcript.label_at(start)
    if words.keys[start] in english.CLAUSE_OPENERS or not sentences.opening(transcript, start):
        return None
    for earlier in range(start - 1, max(start - _STUTTER_REACH, -1), -1):
        if words.has(earlier, STOP):  # A word that ends one sentence may well open the next.
            break
        if start in words.skips(earlier) and not words.has(earlier, LOOSE):
            start = earlier  # The quote begins with the last try at a stuttered phrase.
    at, distance, reach, commas = start - 1, 0, _IN_CLAUSE, 0
    while at >= 0 and distance < (_LONGEST_ASIDE if commas == 1 else reach):
        if transcript.label_at(at) != speaker:
            if not (turn := transcript.interjection(at, speaker)):
                return None
            at = turn.start - 1
        if words.has(at, STOP) or words.keys[at] == GAP or words.keys[at] in english.CLAUSE_OPENERS:
            return None
        if not words.has(at, LOOSE):
            if words.has(at, PAUSE) and not words.has(at + 1, LOOSE):
                reach, commas = _NEAR, commas + 1
                if commas == 2:  # An aside, as in "We will not, in any case, sell it".
                    distance = 0
            if words.is_negation(at) and distance < reach:
                return at
            distance += 1
        at -= 1
    return None


def negation_after(transcript: Transcript, last: int) -> int | None:
    """Keeps "I think it is" from being cut out of "I think it is, um, not"."""
    words, following = transcript.words, last + 1
    while (
        following < last + REACH and words.has(following, LOOSE) and not words.has(following, STOP)
    ):
        following += 1
    if (
        english.is_adverb(words.key(following))
        and not words.has(last, PAUSE)
        and not words.has(following, PAUSE)
    ):
        following += 1
    runs_on = not transcript.ends_sentence(last) and (
        following > last + 1 or not words.has(last, PAUSE)
    )
    return following if runs_on and words.key(following) in ("not", "never") else None


def dropped_beside_filler(
    quote: Words, transcript: Transcript, first: int, last: int
) -> int | None:
    """Tells "So it works", which drops a hedge from "So maybe it works", from a mere trim."""
    words = transcript.words
    for order, edge, step in (
        (range(len(quote)), first, -1),
        (reversed(range(len(quote))), last, 1),
    ):
        fillers = {quote.keys[at] for at in takewhile(lambda at: quote.has(at, LOOSE), order)}
        passed: list[int] = []
        at = edge + step
        while fillers and 0 <= at < len(words) and len(passed) <= _NEAR:
            if not words.has(at, LOOSE):
                if transcript.ends_sentence(min(at, at - step)):
                    break
                passed.append(at)
            elif passed and words.keys[at] in fillers:
                return passed[0]
            else:
                fillers.discard(words.keys[at])
            at += step
    return None
