"""A transcript as it is stored and exported."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

# What a curator types to name the speech that carries no label.
UNLABELLED = "unlabelled"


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
