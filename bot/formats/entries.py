"""What every reader yields, and the limits that all of them obey."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE, TooLarge
from bot.domain.reactions import Reaction
from bot.domain.scores import Forecast
from bot.domain.statements import Change, Statement
from bot.domain.transcripts import TranscribedSource

LARGEST_FILE = 100 * MEGABYTE
LARGEST_UNPACKED = 200 * MEGABYTE
MOST_ROWS = 200_000
DEEPEST_NESTING = 20
# Leaves room to count on from any number that a file brings.
LARGEST_KEPT_NUMBER = 10**9
USE_THE_TERMINAL = (
    "Whoever hosts me can import a JSON export of any size with: wisdom-ledger import FILE "
    "--server ID"
)

Person = tuple[str, int | None]


def too_many_rows() -> Refusal:
    return TooLarge(
        f"The file has more than {MOST_ROWS:,} rows, which is the limit. Split it into smaller "
        "files."
    )


def too_deep() -> Refusal:
    return TooLarge(
        f"The file is nested more than {DEEPEST_NESTING} levels deep. Export it as a flat list."
    )


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise too_many_rows()


@dataclass(frozen=True, slots=True)
class Entry:
    """A statement from a file. A number other than 0 is one that it would like to keep."""

    row: str
    statement: Statement
    history: Sequence[Change] = ()
    forecasts: Sequence[Forecast] = ()
    # From our own export, with its checks on record: nobody needs to vouch for it again.
    complete: bool = False
    private: bool = False
    reactions: Sequence[Reaction] = ()


@dataclass(frozen=True, slots=True)
class Skip:
    row: str
    reason: str

    @property
    def position(self) -> tuple[str, int]:
        """Sorts skips as the file has them: by sheet, then by number."""
        match = re.search(r"(?:row|line|entry|message) (\d+)", self.row)
        return (self.row[: match.start()], int(match[1])) if match else (self.row, 0)


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the person importing should know about the file as a whole."""

    text: str


@dataclass(frozen=True, slots=True)
class Belongings:
    """What our own export holds besides statements."""

    transcripts: list[TranscribedSource] = field(default_factory=list)
    aliases: list[tuple[Person, Person]] = field(default_factory=list)
    opted_out: list[int] = field(default_factory=list)
    # The rest are written only where they say something.
    # For a spelling that was merged twice over, the one that it was merged into first.
    alias_steps: list[tuple[Person, Person]] = field(default_factory=list)
    opted_out_names: dict[int, list[str]] = field(default_factory=dict)
    forgotten: dict[str, datetime] = field(default_factory=dict)
    starter_off: bool = False
    # Set if the last numbers given out were deleted since.
    next_number: int = 0
    member_names: dict[int, str] = field(default_factory=dict)


Item = Entry | Skip | Remark | Belongings
