"""A transcript as numbered sentences, each within one turn."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from bot.checks.sentences import ends_at, is_punctuated_near
from bot.checks.transcript import Transcript

# Speech without punctuation is cut at its longest pauses, until no piece is longer than this.
_LONGEST_BREATH, _SHORTEST_BREATH = 32, 5


class Sentence(NamedTuple):
    text: str
    label: str | None
    turn: int
    at_seconds: float | None
    tokens: range
    # False if it was cut at a pause, or if a change of speaker runs through it.
    is_whole: bool


_known: WeakKeyDictionary[Transcript, list[Sentence]] = WeakKeyDictionary()


def sentences_of(transcript: Transcript) -> list[Sentence]:
    """Slow on a long transcript, the first time: call it in a thread."""
    if transcript not in _known:
        _known[transcript] = [
            Sentence(
                text_of(transcript, tokens),
                transcript.label_at(tokens.start),
                transcript.turn_of(tokens.start),
                transcript.time_at(tokens.start),
                tokens,
                is_whole,
            )
            for tokens, is_whole in _spans(transcript)
        ]
    return _known[transcript]


def joined(transcript: Transcript, run: Sequence[Sentence]) -> str:
    """The transcript's own text, from the first of these to the last."""
    return text_of(transcript, range(run[0].tokens.start, run[-1].tokens.stop))


def overlapping(sentences: Sequence[Sentence], first: int, last: int) -> range:
    """The numbers of the sentences that hold these tokens."""

    def number(token: int) -> int:
        return bisect_right(sentences, token, key=lambda one: one.tokens.start) - 1

    return range(number(first), number(last) + 1)


def text_of(transcript: Transcript, tokens: range) -> str:
    text = transcript.words.text
    return text[_edge(transcript, tokens.start) : _edge(transcript, tokens.stop)].strip()


def _edge(transcript: Transcript, at: int) -> int:
    """Punctuation goes with the word before it, and an opening mark with the word after."""
    words = transcript.words
    if not 0 < at < len(words):
        return len(words.text) if at else 0
    return words.text.rfind(" ", words.ends[at - 1], words.starts[at]) + 1 or words.starts[at]


def _spans(transcript: Transcript) -> Iterator[tuple[range, bool]]:
    start, opens_cleanly = 0, True
    for at in range(len(transcript.words)):
        ends = ends_at(transcript, at)
        if not ends and transcript.turn_of(at) == transcript.turn_of(at + 1):
            continue
        tokens = range(start, at + 1)
        if is_punctuated_near(transcript, (start + at) // 2):
            yield tokens, opens_cleanly and ends
        else:
            yield from ((breath, False) for breath in _breaths(transcript, tokens))
        start, opens_cleanly = at + 1, ends


def _breaths(transcript: Transcript, tokens: range) -> Iterator[range]:
    start = tokens.start
    while tokens.stop - start > _LONGEST_BREATH:
        ends = range(start + _SHORTEST_BREATH, start + _LONGEST_BREATH)
        stop = max(reversed(ends), key=transcript.pause_after) + 1
        yield range(start, stop)
        start = stop
    yield range(start, tokens.stop)
