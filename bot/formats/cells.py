"""Single values as people write them in spreadsheets."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import TypeVar

from bot.domain.dates import NUMERIC_DATE, YEARS, parse_day, parse_due
from bot.domain.errors import Refusal
from bot.domain.statements import WEB_LINK, Kind, State, Verdict
from bot.domain.text import fold, shorten
from bot.formats.entries import LARGEST_KEPT_NUMBER

Choice = TypeVar("Choice", bound=StrEnum)

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")
_BLANKS = frozenset(
    ["", "-", "–", "—", "?", "??", "???", "n/a", "none", "null", "unrated", "tbd", "unknown"]
)
# What a formula leaves when it fails.
ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NULL!|NUM!|SPILL!|CALC!|ERROR!|NV|WERT!)")
POSITION = re.compile(r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?:[.,]\d+)?")
_HOST = re.compile(r"[\w.-]+\.(?!(?:txt|pdf|docx?|html?|png|jpe?g|mp[34])$)[a-z]{2,}(?:[:/?#].*)?")
_UNKNOWN = _BLANKS | {"unattributed", "(unknown)"}
_CLOCK = re.compile(r"(?:T|,? (?:at )?)\d{1,2}:\d{1,2}.*$", re.IGNORECASE)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_YES = frozenset(["yes", "y", "true", "1", "x", "✓"])
_NO = _BLANKS | {"no", "n", "false", "0"}


def text(cell: str) -> str:
    return cell[1:] if cell[0] == "'" and FORMULA.match(cell) else cell


def speaker(cell: str) -> str | None:
    return None if cell.lower() in _UNKNOWN else text(cell)


def link(cell: str) -> str | None:
    if cell.lower() in _BLANKS:
        return None
    is_bare = _HOST.fullmatch(cell.lower()) and WEB_LINK.fullmatch(f"https://{cell}")
    return f"https://{cell}" if is_bare else cell


def position(cell: str) -> int:
    if match := POSITION.fullmatch(cell):
        return int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3])
    return whole_number(cell)


def _choice(options: type[Choice], cell: str) -> Choice | None:
    if cell.lower() in _BLANKS:
        return None
    letters = re.sub(r"[\W_]", "", fold(cell).replace("n't", " not"))
    for option in options:
        if option.replace("-", "") == letters:
            return option
    raise Refusal(
        f"“{shorten(cell, 40)}” is not a {options.__name__.lower()}. Use one of: "
        f"{', '.join(options)}."
    )


def kind(cell: str) -> Kind | None:
    return _choice(Kind, cell)


def verdict(cell: str) -> Verdict | None:
    return _choice(Verdict, cell)


def state(cell: str) -> State:
    chosen = _choice(State, cell)
    return State.WITHDRAWN if chosen is State.SHELVED else chosen or State.LISTED


def rating(name: str, cell: str) -> int | None:
    if cell.lower() in _BLANKS or cell == "▯" * 5:
        return None
    if match := re.fullmatch(r"([1-5])(?:[.,]0+)?(?:e\+0+)?(?: ?(?:/|of|out of) ?5)?", fold(cell)):
        return int(match[1])
    if match := re.fullmatch(r"([▮★]{1,5})[▯☆]{0,4}", cell):
        return len(match[1])
    raise Refusal(f"The {name} rating “{shorten(cell, 40)}” is not 1 to 5. Write it like 4 or 4/5.")


def whole_number(cell: str) -> int:
    if (match := re.fullmatch(r"#?([0-9]{1,10})(?:[.,]0+)?", cell)) and int(
        match[1]
    ) <= LARGEST_KEPT_NUMBER:
        return int(match[1])
    raise Refusal(f"“{shorten(cell, 40)}” should be a whole number up to {LARGEST_KEPT_NUMBER:,}.")


def flag(cell: str) -> bool:
    if cell.lower() not in _YES | _NO:
        raise Refusal(f"“{shorten(cell, 40)}” should be yes or no.")
    return cell.lower() in _YES


def day_first(column: str, cells: Collection[str]) -> bool | None:
    """Whether a column's dates put the day first. None if no date in it depends on that."""
    matches = [
        match for cell in sorted(cells) if (match := NUMERIC_DATE.fullmatch(_CLOCK.sub("", cell)))
    ]
    days = [match[0] for match in matches if int(match[2]) <= 12 < int(match[1]) <= 31]
    months = [match[0] for match in matches if int(match[1]) <= 12 < int(match[2]) <= 31]
    either = [
        match[0]
        for match in matches
        if int(match[1]) != int(match[2]) and max(int(match[1]), int(match[2])) <= 12
    ]
    if either and bool(days) == bool(months):
        cause = f"mixes {days[0]} with {months[0]}" if days else "never shows which comes first"
        raise Refusal(
            f"The dates in the column “{shorten(column, 40)}” are ambiguous: {either[0]} could "
            "have "
            f"the day or the month first, and the column {cause}. Write them like 2027-03-01."
        )
    return bool(days) if bool(days) != bool(months) else None


def day(cell: str, *, today: date, day_first: bool | None, past: bool = False) -> date | None:
    if cell.lower() in _BLANKS:
        return None
    cell = fold(cell).upper()
    if re.fullmatch(r"[2-7][0-9]{4}(\.0+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(days=int(cell[:5]))
    if re.fullmatch(r"[0-9]{9,10}|[0-9]{12,13}", cell):
        return _from_unix(cell).date()
    if re.fullmatch(r"(19|20)[0-9]{6}", cell):
        cell = f"{cell[:4]}-{cell[4:6]}-{cell[6:]}"
    if not re.search(r"\d", cell):
        raise _undated(cell)
    return parse_day(_CLOCK.sub("", cell), today, day_first=day_first, past=past)


def past_day(cell: str, *, today: date, day_first: bool | None) -> date | None:
    return day(cell, today=today, day_first=day_first, past=True)


def due(cell: str, *, today: date, day_first: bool | None) -> date | None:
    if NUMERIC_DATE.match(cell):
        return day(cell, today=today, day_first=day_first)
    with suppress(Refusal):
        return day(cell, today=today, day_first=day_first)
    last_day = parse_due(cell, today)
    if not re.search(r"\d{4}", cell):
        raise _undated(cell)
    return last_day


def said(cell: str, *, today: date, day_first: bool | None) -> date | str | None:
    """A day; or the cell itself if it is anything vaguer."""
    try:
        return past_day(cell, today=today, day_first=day_first)
    except Refusal:
        return cell


def moment(cell: str, *, today: date, day_first: bool | None) -> datetime | None:
    if re.fullmatch(r"[0-9]{9,10}|[0-9]{12,13}", cell):
        return _from_unix(cell)
    with suppress(ValueError):
        if (given := datetime.fromisoformat(cell)).year in YEARS:
            return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
    # Noon UTC is the same date in nearly every zone.
    found = past_day(cell, today=today, day_first=day_first)
    return datetime.combine(found, time(12), UTC) if found else None


def _from_unix(digits: str) -> datetime:
    return datetime.fromtimestamp(int(digits) / (1000 if len(digits) > 10 else 1), UTC)


def _undated(cell: str) -> Refusal:
    return Refusal(f"“{shorten(cell, 40)}” is no fixed date. Write it like 2027-03-01.")
