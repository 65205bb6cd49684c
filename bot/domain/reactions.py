"""What members do about a statement with one press: vote on it, ask for a reminder, or guess."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Gesture(StrEnum):
    VOTE = "vote"
    REMINDER = "reminder"
    GUESS = "guess"


@dataclass(frozen=True, slots=True)
class Reaction:
    kind: Gesture
    member: int
    at: datetime
    # They agree, or they guessed right.
    yes: bool = True
    # Which round of /guess it was.
    round: int = 0


class Tally(NamedTuple):
    yes: int = 0
    no: int = 0

    def __bool__(self) -> bool:
        return bool(self.yes or self.no)
