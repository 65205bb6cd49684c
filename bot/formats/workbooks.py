"""An xlsx file's cells, as the person who saved it saw them."""

import html
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from bot.domain.dates import spell_position
from bot.formats import sizes

_MOST_COLUMNS = 100
_SHEET_ROWS = 2**20
# openpyxl's streaming mode drops these, and its other mode builds every cell of any range.
_LAYOUT = re.compile(rb"<(?:\w+:)?(row(?=[^<>]* hidden=)|mergeCell|hyperlink)\s([^<>]*)>")
_ATTRIBUTE = re.compile(r"(\w+)=[\"']([^\"']*)")
_LINK_FORMULA = re.compile(
    rb'<c r="([A-Z]+\d+)"[^<>]*><f[^<>]*>HYPERLINK\((?:"|&quot;)([^<"]+?)(?:"|&quot;)\s*[,;)]'
)

# A row's number and a column's position.
Place = tuple[int, int]


@dataclass(slots=True)
class Layout:
    hidden_rows: set[int] = field(default_factory=set)
    links: dict[Place, str] = field(default_factory=dict)
    # For the first cell of a merged range, the range's last row.
    merged: dict[Place, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sheet:
    # Empty if it is the only one.
    title: str
    is_hidden: bool
    layout: Layout
    rows: Iterator[tuple[int, list[str]]]


def sheets(data: bytes) -> Iterator[Sheet]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    with ZipFile(BytesIO(data)) as archive:
        sizes.check_workbook(archive)
        with warnings.catch_warnings(action="ignore"):
            found: list[Any] = load_workbook(
                BytesIO(data), read_only=True, data_only=True
            ).worksheets
        for sheet in found:
            layout = _layout(archive, sheet._worksheet_path)
            title = sheet.title if len(found) > 1 else ""
            yield Sheet(title, sheet.sheet_state != "visible", layout, _rows(sheet, layout))


def _layout(archive: ZipFile, path: str) -> Layout:
    from openpyxl.packaging.relationship import get_dependents
    from openpyxl.utils import range_boundaries

    def corners(reference: str) -> tuple[Place, int]:
        column, row, _, last_row = range_boundaries(reference)
        return (row or 1, (column or 1) - 1), last_row or _SHEET_ROWS

    layout, xml = Layout(), archive.read(path)
    folder, _, name = path.rpartition("/")
    relations = f"{folder}/_rels/{name}.rels"
    related: Any = get_dependents(archive, relations) if relations in archive.namelist() else ()
    targets = {one.Id: one.Target for one in related}
    for match in _LAYOUT.finditer(xml):
        values = dict(_ATTRIBUTE.findall(match[2].decode()))
        if match[1] == b"mergeCell":
            first, last_row = corners(values["ref"])
            layout.merged[first] = last_row
        elif match[1] == b"hyperlink" and values.get("id") in targets:
            layout.links[corners(values["ref"])[0]] = targets[values["id"]]
        elif values.get("hidden") in ("1", "true") and "r" in values:
            layout.hidden_rows.add(int(values["r"]))
    for reference, target in _LINK_FORMULA.findall(xml):
        layout.links[corners(reference.decode())[0]] = html.unescape(target.decode())
    return layout


def _rows(sheet: Any, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    # By column: the value of a merged cell, and the last row that shows it.
    spanning: dict[int, tuple[str, int]] = {}
    rows = sheet.iter_rows(min_row=1, max_row=_SHEET_ROWS, max_col=_MOST_COLUMNS)
    for number, row in enumerate(rows, 1):
        filled = {at: _shown(cell) for at, cell in enumerate(row) if cell.value is not None}
        if not filled:
            continue
        for at, text in filled.items():
            if last_row := layout.merged.get((number, at)):
                spanning[at] = text, last_row
        filled |= {at: text for at, (text, last_row) in spanning.items() if number <= last_row}
        yield number, [filled.get(at, "") for at in range(max(filled) + 1)]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime | time | timedelta):
        return _shown_time(value, re.sub(r'"[^"]*"|\[[^\]]{3,}\]', "", cell.number_format.lower()))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("_x000D_", "")


def _shown_time(value: datetime | time | timedelta, style: str) -> str:
    if isinstance(value, datetime):
        if "y" in style and "d" not in style:  # The stored day is one that nobody typed.
            return f"{value:%B %Y}" if "m" in style else str(value.year)
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    seconds = round(value.total_seconds())
    # Typed as 12:30 or 51:20, it is stored as that many hours and minutes.
    if seconds % 60 == 0 and ("s" not in style or value.days):
        return f"{seconds // 3600}:{seconds // 60 % 60:02}"
    return spell_position(seconds)
