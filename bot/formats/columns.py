"""Named columns, from a table or from JSON objects, as statements."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache, partial
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.statements import FIELDS, State, Statement
from bot.domain.text import fold, mentioned_member, shorten
from bot.formats import cells
from bot.formats.entries import Entry, Item, Remark, Skip

_NAMES = {name: one.about.headings for name, one in FIELDS.items()} | {"number": "id"}
# An id is one of our statement numbers only beside all of these.
_OUR_COLUMNS = {"quote", "speaker", "headline", "kind", "certainty", "debate", "due", "state"}
_BY_TYPE: dict[type, Callable[[str], Any]] = {bool: cells.flag, int: cells.whole_number}
_PARSERS: dict[str, Callable[[str], Any]] = {
    **{name: _BY_TYPE[one.type] for name, one in FIELDS.items() if one.type in _BY_TYPE},
    "speaker": cells.speaker,
    "speaker_member": mentioned_member,
    "link": cells.link,
    "kind": cells.kind,
    "certainty": partial(cells.rating, "certainty"),
    "debate": partial(cells.rating, "debate"),
    "verdict": cells.verdict,
    "state": cells.state,
}
_DATES: dict[str, Callable[..., Any]] = {
    **{name: cells.day for name, one in FIELDS.items() if one.type is date},
    "due": cells.due,
    "said": cells.said,
    "created_at": cells.moment,
}


def column_name(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", fold(cell[:60]))


def meanings(header: Sequence[str]) -> dict[str, int]:
    """The position of each field that the header names."""
    names = [column_name(cell) for cell in header]
    found = {}
    for field, spellings in _NAMES.items():
        if spelling := next((one for one in spellings.split() if one in names), None):
            found[field] = names.index(spelling)
    if not found.keys() >= _OUR_COLUMNS:
        found.pop("number", None)
        found.pop("state", None)
    return found


def read_rows(
    header: Sequence[str], rows: Sequence[tuple[str, Sequence[str]]], today: date
) -> Iterator[Item]:
    """`rows` pairs a label with cells in the order of the header."""
    positions = meanings(header)
    if unused := [
        cell for at, cell in enumerate(header) if cell.strip() and at not in positions.values()
    ]:
        yield Remark(f"Columns left out: {shorten(', '.join(unused), 200)}.")
    parsers = {field: cache(parser) for field, parser in _PARSERS.items()}
    for field in positions.keys() & _DATES.keys():
        day_first = cells.day_first(header[positions[field]], _column(rows, positions[field]))
        parsers[field] = cache(partial(_DATES[field], today=today, day_first=day_first))
    plan = [(field, at, parsers.get(field, cells.text)) for field, at in positions.items()]
    for label, row in rows:
        try:
            values = {
                field: parse(cell)
                for field, at, parse in plan
                if at < len(row) and (cell := row[at].strip())
            }
            yield Entry(label, _statement(values))
        except Refusal as refusal:
            yield Skip(label, str(refusal))


def _column(rows: Iterable[tuple[str, Sequence[str]]], at: int) -> set[str]:
    return {row[at].strip() for _, row in rows if at < len(row)}


def _statement(values: dict[str, Any]) -> Statement:
    if isinstance(period := values.get("said"), str):  # Kept, but not made into a day.
        values |= {
            "said": None,
            "note": " ".join(filter(None, [values.get("note"), f"Said: {period}"])),
        }
    if member := mentioned_member(values.get("speaker") or ""):
        values |= {"speaker": f"member {member}", "speaker_member": member}
    if not values.get("speaker"):
        values["speaker_member"] = None
    if values.get("verdict") and not values.get("evidence"):
        values["evidence"] = "Imported with this verdict and no evidence."
    values.setdefault("quote", "")
    values.setdefault("state", State.LISTED)
    return Statement(**values)
