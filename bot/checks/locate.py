"""Where in a transcript a quote might be. Nothing here decides that it is verbatim."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from bot.checks import english
from bot.checks.align import LONGEST_ELISION, Quote, openings
from bot.checks.tokens import GAP, LOOSE
from bot.checks.transcript import Transcript
from bot.checks.words import Words

_ANCHORS, _MOST_PLACES = 3, 20_000
_SLACK = 40
_FUZZY_LENGTH = 400
_STRAY_DISTANCE = 8
_WINDOW, _MOST_PAIRS = 20_000, 20_000
# A passage is the quote's if it has this share of its words in order, or of its word pairs.
_IN_ORDER, _PAIRS = 0.7, 0.45


class Difference(NamedTuple):
    """Either side may be empty."""

    quoted: str
    heard: str


class Resemblance(NamedTuple):
    tokens: list[int]
    share: float
    differences: list[Difference]


def _pieces(quote: Quote) -> list[list[int]]:
    """The quote's words between its ellipses, fillers aside."""
    runs = groupby(range(len(quote)), key=lambda at: quote.keys[at] == GAP)
    pieces = ([at for at in run if not quote.has(at, LOOSE)] for gap, run in runs if not gap)
    return [piece for piece in pieces if piece]


def near_rare_words(quote: Quote, transcript: Transcript) -> list[range]:
    """Where the quote could begin, going by the rarest words of its first piece."""
    piece = [at for at in _pieces(quote)[0] if at != quote.cut_word]
    present = [at for at in piece if quote.keys[at] in transcript.places]
    if not present:  # A short quote may be spaced differently throughout.
        return [range(len(transcript.words))] if len(piece) <= _ANCHORS else []
    present.sort(key=lambda at: len(transcript.places[quote.keys[at]]))
    bounds = sorted(
        (max(place - 2 * at - _SLACK * bool(at), 0), place + 1)
        for at in present[:_ANCHORS]
        for place in transcript.places[quote.keys[at]][:_MOST_PLACES]
    )
    stretches: list[range] = []
    for start, stop in bounds:
        if stretches and start <= stretches[-1].stop:
            earlier = stretches.pop()
            start, stop = earlier.start, max(stop, earlier.stop)
        stretches.append(range(start, stop))
    return stretches


def starts(
    quote: Quote, transcript: Transcript, stretches: list[range]
) -> Iterator[tuple[int, int]]:
    """(quote, transcript) positions whose words begin alike."""
    keys = transcript.words.keys
    candidates = [(at, quote.keys[at], quote.has(at, LOOSE)) for at in openings(quote, 0)]
    for stretch in stretches:
        for quote_at, key, loose in candidates:
            for at in stretch:
                # A leading filler starts a match only as part of a word: "a lot", "alot".
                if (keys[at].startswith(key) or key.startswith(keys[at])) and not (
                    loose and keys[at] == key
                ):
                    yield quote_at, at


def fuzzy_stretch(quote: Quote, transcript: Transcript) -> range:
    """The tokens around the best fuzzy match for the quote's longest piece."""
    pieces = _pieces(quote)
    piece = max(pieces, key=len)
    needle = " ".join(quote.keys[at] for at in piece)[:_FUZZY_LENGTH]
    if not transcript.plain:
        return range(0)
    start = transcript.token_at(_best_offset(needle, transcript.plain))
    before = LONGEST_ELISION * (piece is not pieces[0]) + piece[0] + len(piece) + _STRAY_DISTANCE
    after = LONGEST_ELISION * (piece is not pieces[-1]) + 2 * (len(quote) - piece[0]) + _SLACK
    return range(max(start - before, 0), min(start + after, len(transcript.words)))


def _best_offset(needle: str, text: str) -> int:
    """In windows, since no other thread runs while one is searched."""
    best = (-1.0, 0)
    for start in range(0, len(text), _WINDOW):
        window = text[start : start + _WINDOW + 2 * _FUZZY_LENGTH]
        found = fuzz.partial_ratio_alignment(needle, window, score_cutoff=max(best[0], 0))
        if found and found.score > best[0] and (len(window) > len(needle) or not start):
            best = found.score, start + found.dest_start
    return best[1]


def _shared_runs(said: list[str], heard: list[str]) -> list[tuple[int, int, int]]:
    """difflib's runs read better, but it is cubic in words that repeat."""
    counts = Counter(heard)
    if sum(counts[key] for key in said) > _MOST_PAIRS:
        return [
            (one.a, one.b, one.size) for one in Indel.opcodes(said, heard).as_matching_blocks()
        ][:-1]
    return [
        (i, j, size)
        for i, j, size in SequenceMatcher(None, said, heard, autojunk=False).get_matching_blocks()[
            :-1
        ]
    ]


def resemblance(quote: Quote, transcript: Transcript, stretch: range) -> Resemblance | None:
    """How the quote differs from this stretch, or None if the stretch is some other passage."""
    words = transcript.words
    said, heard = quote.content(0, len(quote)), words.content(stretch.start, stretch.stop)
    said_keys, heard_keys = [quote.keys[at] for at in said], [words.keys[at] for at in heard]
    blocks = _shared_runs(said_keys, heard_keys)
    runs = [(said[i : i + size], heard[j : j + size]) for i, j, size in blocks]
    # A common word that matches far outside the passage is chance.
    while len(runs) > 1 and len(runs[0][0]) < 3 and _is_stray(quote, runs[0], runs[1]):
        del runs[0]
    while len(runs) > 1 and len(runs[-1][0]) < 3 and _is_stray(quote, runs[-2], runs[-1]):
        del runs[-1]
    tokens = [at for _, run in runs for at in run]
    if len(tokens) < 2:
        return None
    pairs = set(pairwise(said_keys))
    shared_pairs = len(pairs & set(pairwise(heard_keys))) / len(pairs)
    in_order = len(tokens) / len(said)
    dense = len(words.content(tokens[0], tokens[-1] + 1)) <= 2 * len(tokens) or GAP in quote.keys
    one_word_off = len(said) - len(tokens) <= 1
    if not (
        (dense and (in_order >= _IN_ORDER or one_word_off))
        or (shared_pairs >= _PAIRS and len(said) > 7)
    ):
        return None
    return Resemblance(tokens, in_order, list(_differences(quote, transcript, runs)))


_Run = tuple[list[int], list[int]]


def _is_stray(quote: Quote, left: _Run, right: _Run) -> bool:
    if GAP in quote.keys[left[0][-1] : right[0][0]]:
        return False
    return (right[1][0] - left[1][-1]) - (right[0][0] - left[0][-1]) > _STRAY_DISTANCE


def _differences(quote: Quote, transcript: Transcript, runs: list[_Run]) -> Iterator[Difference]:
    words = transcript.words
    pairs = [pair for said, heard in runs for pair in zip(said, heard, strict=True)]
    (first_said, first_heard), (last_said, last_heard) = pairs[0], pairs[-1]
    # Words of the quote that overhang the match are set against as many of the transcript's.
    lead, tail = len(quote.content(0, first_said)), len(quote.content(last_said + 1, len(quote)))
    before = words.content(max(first_heard - 3 * lead, 0), first_heard)[-lead:]
    after = words.content(last_heard + 1, min(last_heard + 1 + 3 * tail, len(words)))[:tail]
    opening = (-1, (before[0] if before else first_heard) - 1)
    closing = (len(quote), (after[-1] if after else last_heard) + 1)
    for (said_from, heard_from), (said_to, heard_to) in pairwise([opening, *pairs, closing]):
        said, heard = quote.content(said_from + 1, said_to), words.content(heard_from + 1, heard_to)
        if said_to < len(quote) and GAP in quote.keys[said_from + 1 : said_to]:
            heard = [at for at in heard if words.is_negation(at)][:1]
        elif (
            heard
            and heard_from >= 0
            and transcript.interjection(heard[0], transcript.label_at(heard_from))
        ):
            heard = [
                at for at in heard if transcript.label_at(at) == transcript.label_at(heard_from)
            ]
        if not _forgiven(quote, said, words, heard):
            yield Difference(_written(quote, said), _written(words, heard))


def _written(words: Words, tokens: list[int]) -> str:
    return words.written(tokens[0], tokens[-1] + 1) if tokens else ""


def _forgiven(quote: Quote, said: list[int], words: Words, heard: list[int]) -> bool:
    """Keeps spacing, stutters and the cut word out of the differences that are shown."""
    said_letters, heard_letters = _letters(quote, said), _letters(words, heard)
    if said == [quote.cut_word] and heard_letters.startswith(said_letters):
        return True
    readings = {(ending[1:], word) for ending, words in english.READINGS.items() for word in words}
    same = said_letters == heard_letters and not any(map(str.isdecimal, said_letters))
    return same or not readings.isdisjoint(
        [(said_letters, heard_letters), (heard_letters, said_letters)]
    )


def _letters(words: Words, tokens: list[int]) -> str:
    keys = [words.keys[at] for at in tokens]
    if keys and not any(key[0].isdecimal() or key in english.NEGATIONS for key in keys):
        earlier = words.content(max(tokens[0] - 3 * len(keys), 0), tokens[0])[-len(keys) :]
        if [words.keys[at] for at in earlier] == keys or any(
            to > tokens[-1] for to in words.skips(tokens[0])
        ):
            return ""
    return "".join(key.lstrip("'") for key in keys)
