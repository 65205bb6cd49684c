"""What a matching quote leaves out or adds. Only what is listed as harmless goes unremarked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from bot.checks import english, sentences
from bot.checks.align import Match, Quote
from bot.checks.locate import Difference
from bot.checks.tokens import ASKS, GAP, LOOSE, PAUSE, STOP
from bot.checks.transcript import Transcript
from bot.checks.words import Words
from bot.domain.text import shorten


class Cut(StrEnum):
    BEFORE = "before"
    AFTER = "after"
    ELLIPSIS = "ellipsis"
    DROPPED = "dropped"
    ADDED = "added"
    QUESTION = "question"
    UNPUNCTUATED = "unpunctuated"


_WORDING = {
    Cut.BEFORE: "the sentence begins “{}”",
    Cut.AFTER: "the sentence goes on “{}”",
    Cut.ELLIPSIS: "the ellipsis covers “{}”",
    Cut.DROPPED: "it leaves out “{}”",
    Cut.ADDED: "it adds “{}”",
    Cut.QUESTION: "it was a question: “… {}”",
    Cut.UNPUNCTUATED: "the transcript has no punctuation, so the sentence may run on",
}


class Caveat(NamedTuple):
    kind: Cut
    words: str

    def __str__(self) -> str:
        return _WORDING[self.kind].format(shorten(self.words, 120))


@dataclass(slots=True)
class Comparison:
    caveats: list[Caveat] = field(default_factory=list)
    # The transcript's tokens that the caveats are about.
    dropped: set[int] = field(default_factory=set)
    # The transcript's fillers that the quote has too.
    fillers: set[int] = field(default_factory=set)
    # One article put for another, which is no caveat but a different quote.
    swaps: list[Difference] = field(default_factory=list)


def compare(quote: Quote, transcript: Transcript, match: Match) -> Comparison:
    found, words = Comparison(), transcript.words
    (first_said, first_heard), (last_said, last_heard) = match.pairs[0], match.pairs[-1]
    stretches = [
        (Cut.BEFORE, range(first_said.start), sentences.opening(transcript, first_heard.start))
    ]
    for (said, heard), (next_said, next_heard) in pairwise(match.pairs):
        between = range(said.stop, next_said.start)
        if between or heard.stop < next_heard.start:
            kind = Cut.ELLIPSIS if any(quote.keys[at] == GAP for at in between) else Cut.DROPPED
            stretches.append((kind, between, list(range(heard.stop, next_heard.start))))
    rest = sentences.closing(transcript, last_heard.stop - 1)
    cut = quote.cut_word
    cut_short = (
        cut is not None and cut in last_said and quote.keys[cut] != words.keys[last_heard.start]
    )
    stretches.append(
        (Cut.AFTER, range(last_said.stop, len(quote)), [*last_heard] * cut_short + rest)
    )

    for kind, said, heard_tokens in stretches:
        _compare_stretch(found, quote, transcript, kind, said, heard_tokens)
    found.caveats += _questions(
        quote, transcript, match, [] if found.dropped.intersection(rest) else rest
    )
    if any(one.kind is Cut.UNPUNCTUATED for one in found.caveats):
        others = [one for one in found.caveats if one.kind is not Cut.UNPUNCTUATED]
        found.caveats = [Caveat(Cut.UNPUNCTUATED, ""), *others]
    return found


def _compare_stretch(
    found: Comparison,
    quote: Quote,
    transcript: Transcript,
    kind: Cut,
    said: range,
    heard: list[int],
) -> None:
    """`said` and `heard` are what each side has between two matched words, or beyond the ends."""
    words = transcript.words
    added = [at for at in said if quote.keys[at] != GAP]
    if len(added) < len(said):
        heard = [at for at in heard if words.keys[at] != GAP or kind is not Cut.ELLIPSIS]
    meant = _meant(words, heard)
    added, dropped = _unshared(quote, _meant(quote, added), words, meant, kind)
    found.fillers.update(set(meant) - set(dropped))
    dropped = [at for at in dropped if not _is_harmless(words, at, transcript)]
    if kind is Cut.DROPPED and heard:
        own = transcript.label_at(heard[0] - 1)
        dropped = [
            at
            for at in dropped
            if transcript.label_at(at) == own or words.keys[at] not in english.BACKCHANNELS
        ]
    added = [at for at in added if not _is_harmless(quote, at, None)]
    # Of a longer cut, only an article next to the matched words stands where the quote's does.
    beside = {Cut.DROPPED: dropped, Cut.AFTER: dropped[:1]}.get(kind, dropped[-1:])
    ours, theirs = _articles(quote, added), _articles(words, beside)
    if ours and theirs and _same_key(quote, ours[-1]) != _same_key(words, theirs[-1]):
        found.swaps.append(Difference(_written(quote, ours[-1:]), _written(words, theirs[-1:])))
    if added:
        found.caveats.append(Caveat(Cut.ADDED, _written(quote, added)))
    if not dropped:
        return
    if kind in (Cut.BEFORE, Cut.AFTER) and not sentences.is_punctuated_near(transcript, dropped[0]):
        found.caveats.append(Caveat(Cut.UNPUNCTUATED, ""))
        return
    span = [at for at in heard if dropped[0] <= at <= dropped[-1]]
    found.caveats.append(Caveat(kind, _written(words, span)))
    found.dropped.update(span)


def _meant(words: Words, tokens: Sequence[int]) -> list[int]:
    """Without the first tries of anything that was stuttered."""
    stuttered: set[int] = set()
    for at in tokens:
        if not words.has(at, LOOSE):
            for to in words.skips(at):
                if to <= tokens[-1] + 1 and not words.has(to - 1, ASKS):
                    stuttered.update(range(at, to))
        elif words.keys[at] not in english.HESITATIONS:
            following = at + 1
            while words.key(following) in english.HESITATIONS:
                following += 1
            if words.key(following) == words.keys[at] and not words.has(following - 1, STOP):
                stuttered.add(at)
    return [at for at in tokens if at not in stuttered]


def _unshared(
    quote: Words, said: list[int], words: Words, heard: list[int], kind: Cut
) -> tuple[list[int], list[int]]:
    """Less the fillers that both sides have, paired outwards from the matched words."""
    step = -1 if kind is Cut.BEFORE else 1
    said, heard = said[::step], heard[::step]
    keys = [_same_key(quote, at) for at in said], [_same_key(words, at) for at in heard]
    shared_said: set[int] = set()
    shared_heard: set[int] = set()
    for i, j, size in SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks():
        # A filler far from the quote is not the one that it has.
        inwards = heard[:j] if kind in (Cut.BEFORE, Cut.AFTER) else []
        if all(words.has(at, LOOSE) for at in inwards):
            shared_said.update(said[i : i + size])
            shared_heard.update(heard[j : j + size])
    return sorted(set(said) - shared_said), sorted(set(heard) - shared_heard)


def _is_harmless(words: Words, at: int, transcript: Transcript | None) -> bool:
    """The allow-list: hesitations, fillers set off by commas, and a sentence's opening words."""
    key = words.keys[at]
    if key in english.HESITATIONS and words.has(at, LOOSE):
        foreign = key in english.FALSE_FRIENDS and not words.has(at, PAUSE)
        return not (foreign and transcript and not sentences.is_english_near(transcript, at))
    phrase = _filler_phrase(words, at)
    if phrase and words.has(phrase.stop - 1, PAUSE):
        opens = phrase.start == 0 or words.has(phrase.start - 1, PAUSE)
        # "I like," ends a clause, but "it is, like," and "it's you know," do not.
        if opens or len(phrase) == 2:
            return True
    return _is_opener(words, at) and _only_openers_before(words, at, transcript)


def _filler_phrase(words: Words, at: int) -> range | None:
    if words.has(at, LOOSE):
        if words.keys[at] == "like":
            return range(at, at + 1)
        for start in (at, at - 1):
            if (words.key(start), words.key(start + 1)) in (("you", "know"), ("i", "mean")):
                return range(start, start + 2)
    return None


def _is_opener(words: Words, at: int) -> bool:
    key = words.keys[at]
    if key == "all" and words.key(at + 1) == "right":
        return words.has(at + 1, PAUSE)
    if key == "so":  # "So few came" says more than "Few came".
        return words.has(at, LOOSE)
    return key in english.OPENERS or (key in english.OPENERS_WITH_COMMA and words.has(at, PAUSE))


def _only_openers_before(words: Words, at: int, transcript: Transcript | None) -> bool:
    for earlier in range(at - 1, -1, -1):
        if words.has(earlier, STOP) or (transcript and sentences.ends_at(transcript, earlier)):
            return True
        filler = words.keys[earlier] in english.HESITATIONS or _filler_phrase(words, earlier)
        if not (filler or _is_opener(words, earlier) or words.keys[earlier] == GAP):
            return False
    return True


def _questions(
    quote: Quote, transcript: Transcript, match: Match, rest: list[int]
) -> Iterator[Caveat]:
    """A question mark on one side only. `rest` is what harmlessly follows the last word."""
    words = transcript.words
    following = [(said.start, heard.start) for said, heard in match.pairs[1:]]
    following.append((len(quote), (rest[-1] if rest else match.tokens[-1]) + 1))
    for (said, heard), (said_to, heard_to) in zip(match.pairs, following, strict=True):
        ours = range(said.stop - 1, said_to)
        # What an ellipsis or an interjection covers has a caveat of its own.
        theirs = [heard.stop - 1]
        theirs += takewhile(lambda at: words.has(at, LOOSE), range(heard.stop, heard_to))
        asked = any(quote.has(at, ASKS) for at in ours)
        if asked and not any(words.has(at, ASKS) for at in range(heard.stop - 1, heard_to)):
            if sentences.is_punctuated_near(transcript, heard.start):
                yield Caveat(Cut.ADDED, "?")
        elif not asked and any(words.has(at, ASKS) for at in theirs):
            yield Caveat(Cut.QUESTION, f"{words.written(heard.start, heard.stop)}?")


def _articles(words: Words, tokens: list[int]) -> list[int]:
    return [at for at in tokens if words.keys[at] in english.ARTICLES]


def _same_key(words: Words, at: int) -> str:
    return "a" if words.keys[at] == "an" else words.keys[at]


def _written(words: Words, tokens: list[int]) -> str:
    runs = [[at for _, at in run] for _, run in groupby(enumerate(tokens), lambda p: p[1] - p[0])]
    return " … ".join(words.written(run[0], run[-1] + 1) for run in runs)
