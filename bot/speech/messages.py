"""What the bot and its child tell each other, as one line of JSON each."""

from enum import StrEnum
from typing import NamedTuple

LONGEST_HOURS = 6


class Order(NamedTuple):
    audio: str
    model: str
    hints: list[str]


class Cue(NamedTuple):
    start: float
    end: float
    text: str


class Fault(StrEnum):
    NOT_AUDIO = "not audio"
    TOO_LONG = "too long"
    NO_LIBRARY = "no library"
    NO_MODEL = "no model"
    CRASH = "crash"


class Failed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
