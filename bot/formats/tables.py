"""Finding the header and rows of a CSV, TSV or xlsx file."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE
from bot.formats.columns import column_name, meanings
from bot.formats.entries import LARGEST_UNPACKED, MOST_ROWS

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30
_TITLE_ROWS = 2
_MOST_COLUMNS = 100
_SHEET_ROWS = 2**20
_LINE = re.compile(r"[^\n]*\n|[^\n]+")

# A row's number as a spreadsheet shows it, and its cells; None if its quote marks are broken.
Row = tuple[int, list[str] | None]


@dataclass(frozen=True, slots=True)
class Table:
    sheet: str
    # Empty when the sheet has no header that we know.
    header: list[str]
    rows: list[Row]
    rows_above: int = 0

    def label(self, number: int) -> str:
        return f"{self.sheet} row {number}" if self.sheet else f"row {number}"


def too_many_rows() -> Refusal:
    return Refusal(
        f"The file has more than {MOST_ROWS:,} rows, which is the limit. Split it into smaller "
        "files."
    )


def _header_score(cells: Sequence[str] | None) -> int:
    names = [column_name(cell) for cell in cells or ()]
    if "questiontitle" in names:
        return len(names)
    found = meanings(cells or ())
    return len(found) if "quote" in found else 0


def _table(sheet: str, rows: Iterator[Row]) -> Table:
    filled = list(
        islice(
            (row for row in rows if row[1] is None or any(map(str.strip, row[1]))),
            MOST_ROWS + _HEADER_WITHIN + 1,
        )
    )
    scores = [_header_score(cells) for _, cells in filled[:_HEADER_WITHIN]]
    if max(scores, default=0) == 1:  # One word that could head a column proves little further down.
        del scores[_TITLE_ROWS + 1 :]
    if not any(scores):
        return Table(sheet, [], filled)
    at = max(range(len(scores)), key=lambda row: (scores[row], row if scores[row] == 1 else -row))
    if len(filled) - at - 1 > MOST_ROWS:
        raise too_many_rows()
    return Table(sheet, filled[at][1] or [], filled[at + 1 :], rows_above=at)


def from_text(text: str) -> list[Table]:
    """The separator is the one under which a header appears."""
    opening = _LINE.findall(text.lstrip()[:20_000])
    scores = {
        separator: max(
            (
                _header_score(cells)
                for _, cells in islice(_records(opening, separator), _HEADER_WITHIN)
            ),
            default=0,
        )
        for separator in _SEPARATORS
    }
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        return []
    table = _table("", _records(_LINE.findall(text), separator))
    # "Quotes" above lines that are not CSV is the title of a typed list.
    ragged = [cells is None or len(cells) != len(table.header) for _, cells in table.rows[:200]]
    is_typed = scores[separator] == 1 and (
        any(ragged) if len(table.header) == 1 else ragged and all(ragged)
    )
    return [table] if table.header and not is_typed else []


def _records(lines: list[str], separator: str) -> Iterator[Row]:
    """After a record with broken quote marks, reading resumes on its second line."""
    number = start = 0
    while start < len(lines):
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(
            rest, delimiter=separator, strict=True, skipinitialspace=separator != "\t"
        )
        done = 0
        try:
            for cells in reader:
                spanned, done = lines[start + done : start + reader.line_num], reader.line_num
                for row in (separator == "\t" and _whole_rows(spanned)) or [cells]:
                    number += 1
                    yield number, row
            return
        except csv.Error:
            number += 1
            line = lines[start + done]
            # Tab-separated files are often written with no quoting at all.
            yield (
                number,
                line.rstrip("\n").split("\t") if separator == "\t" and "\t" in line else None,
            )
            start += done + 1


def _whole_rows(lines: list[str]) -> list[list[str]]:
    """Tab-separated lines that a stray quote mark ran together: each has all of the cells."""
    rows = [line.rstrip("\n").split("\t") for line in lines] if len(lines) > 1 else []
    return rows if len({len(row) for row in rows}) == 1 and len(rows[0]) > 1 else []


def from_workbook(data: bytes) -> list[Table]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    try:
        with ZipFile(BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise Refusal(
                    f"The workbook unpacks to more than {LARGEST_UNPACKED // MEGABYTE} MB. Save "
                    "it as CSV, or split it."
                )
        with warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets
        found = []
        for sheet in sheets:
            rows = sheet.iter_rows(
                min_row=1, max_row=_SHEET_ROWS, max_col=_MOST_COLUMNS, values_only=True
            )
            cells = ((n, _cells(row)) for n, row in enumerate(rows, 1) if any(row))
            found.append(_table(sheet.title if len(sheets) > 1 else "", cells))
        return found
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets many kinds of error out of a damaged file.
        raise Refusal(
            "This is not an xlsx workbook that I can open. Save it as .xlsx or CSV."
        ) from error


def _cells(row: Sequence[object]) -> list[str]:
    last = max(at for at, value in enumerate(row) if value is not None)
    return [_cell(value) for value in row[: last + 1]]


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")
