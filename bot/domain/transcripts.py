"""A transcript as it is stored and exported."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

# What a curator types to name the speech that carries no label.
UNLABELLED = "unlabelled"
# Opens a note at the top of the WebVTT that our speech to text writes.
MACHINE_NOTE = "NOTE Machine-transcribed"


class Segment(NamedTuple):
    """A run of speech: a caption, a line or a paragraph."""

    label: str | None
    start: float | None
    text: str


@dataclass(frozen=True, slots=True)
class TranscribedSource:
    title: str
    link: str | None
    published: date | None
    segments: list[Segment]
    # Names that a curator gave to labels. The empty label stands for unlabelled speech.
    names: dict[str, str] = field(default_factory=dict)
    machine_made: bool = False
    # Those whom its podcast says are in it.
    people: list[str] = field(default_factory=list)
    # The audio, for a curator to listen to. Its address may be private.
    recording: str | None = None
