"""Named columns, from a table or from JSON objects, as statements."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache, partial
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.statements import FIELDS, Kind, State, Statement
from bot.domain.text import fold, mentioned_member, shorten
from bot.formats import cells, choosing, looks
from bot.formats.choosing import Chosen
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
    "source_link": cells.link,
    "at_seconds": cells.position,
    "kind": cells.kind,
    "certainty": partial(cells.rating, "certainty"),
    "debate": partial(cells.rating, "debate"),
    "verdict": cells.verdict,
    "state": cells.state,
}
_DATES: dict[str, Callable[..., Any]] = {
    **{name: cells.past_day for name, one in FIELDS.items() if one.type is date},
    "due": cells.due,
    "said": cells.said,
    "created_at": cells.moment,
}
# A column of these that holds no dates at all meant something else by its heading.
_INCIDENTAL_DATES = ("created_at", "source_date")
_SPOKEN = {"text", "content", "body", "word", "transcript", "segs"}
_STARTS = {"start", "starttime", "startms", "tstartms", "begin", "offset"}
_ENDS = {"end", "endtime", "endms", "ddurationms", "duration", "dur"}


def column_name(cell: str) -> str:
    return _column_name(cell[:60])


@lru_cache(maxsize=1000)
def _column_name(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", fold(cell))


def meanings(header: Sequence[str], chosen: Chosen | None = None) -> dict[str, int]:
    """The position of each field that the header names, or that someone chose a column for."""
    chosen = chosen or {}
    picked = {
        field: at
        for field, name in chosen.items()
        if name and (at := choosing.position(header, name)) is not None
    }
    names = ["" if at in picked.values() else column_name(cell) for at, cell in enumerate(header)]
    found = {}
    for field, spellings in _NAMES.items():
        spelling = next((one for one in spellings.split() if one in names), None)
        if spelling and field not in chosen:
            found[field] = names.index(spelling)
    if not found.keys() | picked.keys() >= _OUR_COLUMNS:
        found.pop("number", None)
        found.pop("state", None)
    return found | picked


def check_not_dialogue(header: Sequence[str]) -> None:
    """Captions and chat logs also call their words `text`, and are cut wherever a line ends."""
    names = set(map(column_name, header))
    is_turn = (names & _STARTS and names & _ENDS) or names >= {"role", "content"}
    if is_turn and names & _SPOKEN and not any("quot" in name for name in names):
        raise looks.refusal(looks.TRANSCRIPT, ", ".join(header))


def read_rows(
    header: Sequence[str],
    rows: Sequence[tuple[str, Sequence[str]]],
    today: date,
    chosen: Chosen | None = None,
) -> Iterator[Item]:
    """`rows` pairs a label with cells in the order of the header."""
    positions = meanings(header, chosen)
    stamps = _column(rows, positions["created_at"]) if "created_at" in positions else ()
    if looks.share(map(cells.POSITION.fullmatch, stamps)) > 0.5:  # A place in a recording.
        positions.setdefault("at_seconds", positions.pop("created_at"))
    parsers = {field: cache(parser) for field, parser in _PARSERS.items()}
    for field in sorted(positions.keys() & _DATES.keys()):
        column = _column(rows, positions[field])
        day_first = cells.day_first(header[positions[field]], column)
        parsers[field] = cache(partial(_DATES[field], today=today, day_first=day_first))
        if field in _INCIDENTAL_DATES and column and not _reads_any(parsers[field], column):
            del positions[field]
    if unused := [
        cell for at, cell in enumerate(header) if cell.strip() and at not in positions.values()
    ]:
        yield Remark(f"Columns left out: {shorten(', '.join(unused), 200)}.")
    predicts = "quote" in positions and column_name(header[positions["quote"]]) == "prediction"
    plan = [(field, at, parsers.get(field, cells.text)) for field, at in positions.items()]
    for label, row in rows:
        try:
            values = {
                field: parse(cell)
                for field, at, parse in plan
                if at < len(row) and (cell := row[at].strip()) and not cells.ERROR.fullmatch(cell)
            }
            if predicts and values.get("speaker"):
                values.setdefault("kind", Kind.PREDICTION)
            yield Entry(label, _statement(values))
        except Refusal as refusal:
            yield Skip(label, str(refusal))


def _column(rows: Iterable[tuple[str, Sequence[str]]], at: int) -> set[str]:
    return {row[at].strip() for _, row in rows if at < len(row)} - {""}


def _reads_any(parse: Callable[[str], Any], column: Iterable[str]) -> bool:
    for cell in column:
        with suppress(Refusal):
            parse(cell)
            return True
    return False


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
