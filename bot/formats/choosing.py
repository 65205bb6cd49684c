"""Asking which column is which, when a file's own names do not say."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.domain.errors import Refusal
from bot.domain.statements import FIELDS
from bot.domain.text import fold, one_line, shorten

IMPORTABLE = tuple(name for name, one in FIELDS.items() if one.about.headings)
# For a field, the name of the column that holds it; or "" to leave the field empty.
Chosen = Mapping[str, str]

_NAMED = 20
_SAMPLED_ROWS = 50


class Column(NamedTuple):
    name: str
    sample: str


class NoQuoteColumn(Refusal):
    """The file holds records, and someone has to say which of these columns is the quote."""

    def __init__(self, columns: Sequence[Column], noun: str) -> None:
        super().__init__(
            f"No {noun} is named quote, text or statement. Found: {listed(columns)}. "
            + ("Add a header row that names one." if noun == "column" else "Rename one.")
        )
        self.columns = columns
        self.noun = noun


def listed(columns: Sequence[Column]) -> str:
    names = [shorten(one_line(column.name), 40) for column in columns[:_NAMED]]
    return ", ".join(names) + (f" and {len(columns) - _NAMED} more" * (len(columns) > _NAMED))


def sampled(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[Column]:
    opening = [row for row, _ in zip(rows, range(_SAMPLED_ROWS), strict=False)]
    return [
        Column(name, shorten(one_line(_first_filled(opening, at)[:500]), 100))
        for at, name in enumerate(header)
        if name.strip()
    ]


def _first_filled(rows: Sequence[Sequence[str]], at: int) -> str:
    return next((row[at] for row in rows if at < len(row) and row[at].strip()), "")


def position(header: Sequence[str], name: str) -> int | None:
    if name in header:
        return header.index(name)
    wanted = fold(name.strip())
    return next((at for at, cell in enumerate(header) if fold(cell.strip()) == wanted), None)


def check(chosen: Chosen, columns: Sequence[Column]) -> None:
    for name in filter(None, chosen.values()):
        if position([column.name for column in columns], name) is None:
            raise Refusal(
                f"The file has no column “{shorten(name, 40)}”. Choose from: {listed(columns)}."
            )
