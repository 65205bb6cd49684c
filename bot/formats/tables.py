"""Finding the header and rows of a CSV, TSV or xlsx file."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count as counter
from itertools import islice

from bot.domain.errors import Refusal
from bot.formats import grouping, looks, sizes, typed, workbooks
from bot.formats.choosing import Chosen
from bot.formats.columns import column_name, meanings
from bot.formats.entries import LARGEST_UNPACKED, MOST_ROWS
from bot.formats.entries import too_many_rows as too_many_rows
from bot.formats.layout import lines_of

# Past the module's own limit, the lines of one long cell would be read as rows.
csv.field_size_limit(LARGEST_UNPACKED)

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30
_ROOM_FOR_HEADERS = 1000
_TITLE_ROWS = 2
_LINES_IN_A_CELL = 50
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
    # The number of the row that was taken for the header on its looks alone.
    guessed_header: int | None = None
    is_hidden: bool = False
    layout: workbooks.Layout = field(default_factory=workbooks.Layout)

    def label(self, number: int) -> str:
        return f"{self.sheet} row {number}" if self.sheet else f"row {number}"


class _Lines:
    """A text's lines, cut out as they are asked for: a list of them would be a second copy."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = array("L", [0])
        self._starts.extend(map(re.Match.end, _LINE.finditer(text)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, at: int) -> str:
        return self._text[self._starts[at] : self._starts[at + 1]]


def _header_score(cells: Sequence[str] | None, chosen: Chosen | None) -> int:
    names = [column_name(cell) for cell in cells or ()]
    if "questiontitle" in names:
        return len(names)
    found = meanings(cells or (), chosen)
    return len(found) if "quote" in found else 0


def _table(sheet: str, rows: Iterator[Row], chosen: Chosen | None) -> Table:
    filled = list(
        islice(
            (row for row in rows if row[1] is None or any(map(str.strip, row[1]))),
            MOST_ROWS + _HEADER_WITHIN + 1,
        )
    )
    scores = [_header_score(cells, chosen) for _, cells in filled[:_HEADER_WITHIN]]
    if max(scores, default=0) == 1:  # One word that could head a column proves little further down.
        del scores[_TITLE_ROWS + 1 :]
    if not any(scores):
        return Table(sheet, [], filled)
    at = max(range(len(scores)), key=lambda row: (scores[row], row if scores[row] == 1 else -row))
    if len(filled) - at - 1 > MOST_ROWS:
        raise too_many_rows()
    return Table(sheet, filled[at][1] or [], filled[at + 1 :], rows_above=at)


def from_text(text: str, chosen: Chosen | None = None) -> list[Table]:
    """The separator is the one under which a header appears."""
    opening = _LINE.findall(text.lstrip()[:20_000])
    scores = {
        separator: max(
            (
                _header_score(cells, chosen)
                for _, cells in islice(_records(opening, separator), _HEADER_WITHIN)
            ),
            default=0,
        )
        for separator in _SEPARATORS
    }
    separator = max(scores, key=scores.__getitem__)
    if not scores[separator]:
        return []
    table = _table("", _records(_Lines(text), separator), chosen)
    # "Quotes" above lines that are not CSV is the title of a typed list.
    ragged = [cells is None or len(cells) != len(table.header) for _, cells in table.rows[:200]]
    is_typed = scores[separator] == 1 and (
        any(ragged) if len(table.header) == 1 else ragged and all(ragged)
    )
    if len(table.header) == 1 and not chosen:
        is_typed = is_typed or _is_typed_list(table.header[0], text.lstrip()[:20_000])
    is_code = looks.share(ragged) > 0.5 and looks.commonest_kind(opening, 0.15)
    return [table] if table.header and not (is_typed or is_code) else []


def _is_typed_list(title: str, opening: str) -> bool:
    """Whether the entries under a lone heading have credits, or run over lines."""
    entries = grouping.passages(lines_of(opening))[1:]
    return (
        title.startswith("# ")
        or looks.share(
            one.credit
            or one.text.startswith(">")
            or (one.text[0] != '"' and len(one.lines) > 1 and len(one.lines[0].text) > 20)
            or (one.text[0] != '"' and (typed.split(one.text) or ("", None))[1])
            for one in entries
        )
        >= 0.25
    )


def unnamed(text: str) -> list[Table]:
    """A table known by its shape alone: rows of one width, and separators that no space follows."""
    opening = [line for line in _LINE.findall(text.lstrip()[:20_000]) if line.strip()][:200]
    found = []
    for separator in _SEPARATORS:
        rows = [cells or [] for _, cells in _records(opening, separator)]
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        even = [row for row in rows if len(row) == width]
        if count < 2 or count < 0.6 * len(rows) or looks.share(any(r[1:]) for r in even) < 0.5:
            continue
        mark = re.escape(separator)
        tight = re.compile(rf"{mark}(?![\s\d\"”'’-])|(?<!\d){mark}\d|{mark}\"\w")
        is_labelled = _is_header(even[0]) and (
            meanings(even[0])
            or (count == len(rows) > 2 and all(len(cell.split()) == 1 for cell in even[0]))
        )
        if is_labelled or looks.share(map(tight.search, opening)) > 0.6:
            found.append((count, width, separator))
    if not found:
        return []
    return [with_header(_table("", _records(_Lines(text), max(found)[2]), None))]


def with_header(table: Table) -> Table:
    """Takes the first full row for the header, or numbers the columns if that row is data."""
    opening = [cells or [] for _, cells in table.rows[:_HEADER_WITHIN]]
    if not any(opening):
        return table
    filled = [sum(bool(cell.strip()) for cell in row) for row in opening]
    at = next(at for at, count in enumerate(filled) if count >= min(2, max(filled)))
    first = opening[at]
    repeats = any(cell and cell in row for row in opening[at + 1 :] for cell in first)
    if len(table.rows) - at > MOST_ROWS + 1:
        raise too_many_rows()
    if not _is_header(first) or (repeats and not meanings(first)):
        width = Counter(map(len, opening)).most_common(1)[0][0]
        return replace(table, header=[f"column {n + 1}" for n in range(width)])
    header = [
        cell.strip() if cell.strip() and cell not in first[:n] else f"column {n + 1}"
        for n, cell in enumerate(first)
    ]
    rows, number = table.rows[at + 1 :], table.rows[at][0]
    return replace(table, header=header, rows=rows, rows_above=at, guessed_header=number)


def _is_header(cells: Sequence[str]) -> bool:
    return not any(
        len(cell.split()) > 4 or re.search(r"\w{4}[.!]$|^\d[\d\W]*$", cell.strip())
        for cell in cells
    )


def _records(lines: list[str] | _Lines, separator: str) -> Iterator[Row]:
    """After a record with broken quote marks, reading resumes on the line after it."""
    number = start = read_in_vain = 0
    while start < len(lines):
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(
            rest, delimiter=separator, strict=True, skipinitialspace=separator != "\t"
        )
        done = 0
        try:
            for cells in reader:
                spanned, done = range(start + done, start + reader.line_num), reader.line_num
                rows = _whole_rows([lines[at] for at in spanned]) if separator == "\t" else []
                for row in rows or [cells]:
                    number += 1
                    yield number, row
            return
        except csv.Error:
            read_in_vain += reader.line_num - done
            if read_in_vain > sizes.MOST_LINES and isinstance(lines, _Lines):
                raise Refusal(
                    "Too many of the file's quote marks do not pair up. Inside a quoted cell, "
                    'write " twice.'
                ) from None
            number += 1
            line = lines[start + done]
            # Tab-separated files are often written with no quoting at all.
            yield (
                number,
                line.rstrip("\n").split("\t") if separator == "\t" and "\t" in line else None,
            )
            start += done + _broken_lines(lines, start + done, separator)


def _broken_lines(lines: list[str] | _Lines, at: int, separator: str) -> int:
    """How many lines a broken record has, so that the end of its cell is not taken for a row."""
    if separator == "\t" and "\t" in lines[at]:
        return 1
    is_open = lines[at].count('"') % 2
    following = range(at + 1, min(at + _LINES_IN_A_CELL, len(lines))) if is_open else ()
    for count, line in enumerate((lines[later] for later in following), 2):
        if line.count('"') % 2:
            closes = re.search(rf'"({re.escape(separator)}|$)', line) and line[0] != '"'
            return count if closes else 1
    return 1


def _whole_rows(lines: list[str]) -> list[list[str]]:
    """Tab-separated lines that a stray quote mark ran together: each has all of the cells."""
    rows = [line.rstrip("\n").split("\t") for line in lines] if len(lines) > 1 else []
    return rows if len({len(row) for row in rows}) == 1 and len(rows[0]) > 1 else []


def _counted(rows: Iterator[Row], so_far: Iterator[int]) -> Iterator[Row]:
    """The limit is for all of a workbook's sheets together."""
    for row in rows:
        if any(row[1] or ()) and next(so_far) > MOST_ROWS + _ROOM_FOR_HEADERS:
            raise too_many_rows()
        yield row


def from_workbook(data: bytes, chosen: Chosen | None = None) -> list[Table]:
    found: list[Table] = []
    rows = counter(1)
    try:
        for sheet in workbooks.sheets(data):
            if sheet.is_hidden:
                found.append(Table(sheet.title, [], [], is_hidden=True))
                continue
            table = _table(sheet.title, _counted(sheet.rows, rows), chosen)
            found.append(replace(table, layout=sheet.layout))
        return found
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets many kinds of error out of a damaged file.
        raise Refusal(
            "This is not an xlsx workbook that I can open. Save it as .xlsx or CSV."
        ) from error
