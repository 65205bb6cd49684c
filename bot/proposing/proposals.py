"""What is asked for, and what comes back."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.checks.finding import Wordless, check
from bot.checks.transcript import Transcript
from bot.domain.statements import Kind
from bot.domain.text import fingerprint
from bot.proposing.sentences import overlapping, sentences_of

MOST_WORDS = 80
USUAL_COUNT, MOST_PROPOSALS = 10, 100


@dataclass(frozen=True, slots=True)
class Request:
    # The day from which a horizon such as "next year" is counted.
    said: date | None = None
    kind: Kind | None = None
    count: int = USUAL_COUNT
    # The people behind labels such as SPEAKER_1.
    names: Mapping[str, str] = field(default_factory=dict)
    # Quotes from this transcript that are on file already, listed or not.
    taken: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class Proposal:
    quote: str
    # The numbers of its sentences.
    sentences: range
    speaker: str | None = None
    at_seconds: float | None = None
    kind: Kind | None = None
    certainty: int | None = None
    debate: int | None = None
    due: date | None = None
    headline: str | None = None
    model_labelled: bool = False


@dataclass(frozen=True, slots=True)
class Proposals:
    best_first: list[Proposal]
    # What whoever asked should know, in plain words.
    remarks: list[str] = field(default_factory=list)


def spoken_for(transcript: Transcript, request: Request) -> set[int]:
    """The sentences that no proposal may hold: those on file, wherever they are said again."""
    sentences, used = sentences_of(transcript), set[int]()
    for quote in request.taken:
        with suppress(Wordless):
            if span := check(transcript, quote).span:
                used |= {fingerprint(sentences[n].text) for n in overlapping(sentences, *span)}
    if not used:
        return set()
    return {n for n, one in enumerate(sentences) if fingerprint(one.text) in used}
