"""A quote in its surroundings, by speaker, with what it keeps and drops told apart."""

from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from bot.checks import sentences
from bot.checks.transcript import Transcript

_SENTENCES_AROUND = 2
_WORDS_AROUND = 45


class Role(StrEnum):
    QUOTED = "quoted"
    DROPPED = "dropped"
    # The rest of its own sentences, and other sentences.
    NEAR = "near"
    AROUND = "around"


class Piece(NamedTuple):
    speaker: str | None
    role: Role
    text: str


def surroundings(
    transcript: Transcript,
    tokens: Sequence[int],
    dropped: Collection[int],
    name_of: Callable[[str | None], str | None],
) -> tuple[Piece, ...]:
    """The pieces, joined as they are, give the transcript's own text, with … where it is cut."""
    words, first, last = transcript.words, tokens[0], tokens[-1]
    start = min([first, *sentences.opening(transcript, first)])
    end = max([last, *sentences.closing(transcript, last)])
    if not sentences.is_punctuated_near(transcript, first):
        start, end = max(start, first - _WORDS_AROUND // 2), min(end, last + _WORDS_AROUND // 2)
    outer_start, outer_end = start, end
    for _ in range(_SENTENCES_AROUND):
        if outer_start > 0:
            outer_start = min([outer_start - 1, *sentences.opening(transcript, outer_start - 1)])
        if outer_end < len(words) - 1:
            outer_end = max([outer_end + 1, *sentences.closing(transcript, outer_end + 1)])
    shown = range(max(outer_start, start - _WORDS_AROUND), min(outer_end, end + _WORDS_AROUND) + 1)

    def part(at: int) -> tuple[str | None, Role]:
        if at in dropped:
            role = Role.DROPPED
        elif first <= at <= last:
            role = Role.QUOTED
        else:
            role = Role.NEAR if start <= at <= end else Role.AROUND
        return name_of(transcript.label_at(at)), role

    pieces, done = [], words.starts[shown.start]
    for (speaker, role), run in groupby(shown, part):
        *_, final = run
        upto = words.starts[final + 1] if final + 1 < len(words) else len(words.text)
        # Punctuation goes with the word before it, and an opening mark with the word after.
        upto = words.text.rfind(" ", words.ends[final], upto) + 1 or max(upto, words.ends[final])
        if upto > done:
            pieces.append(Piece(speaker, role, words.text[done:upto]))
            done = upto
    if shown.start > outer_start:
        pieces[0] = pieces[0]._replace(text=f"… {pieces[0].text}")
    if shown[-1] < outer_end:
        pieces[-1] = pieces[-1]._replace(text=f"{pieces[-1].text.rstrip()} …")
    return tuple(pieces)
