"""The JSON that `/data export` writes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.domain.dates import YEARS
from bot.domain.errors import Refusal
from bot.domain.files import TooLarge
from bot.domain.reactions import Reaction
from bot.domain.scores import PERCENTS, Forecast
from bot.domain.statements import (
    FIELDS,
    MACHINE_FIELDS,
    MEMBER_FIELDS,
    Change,
    State,
    Statement,
    checked_text,
)
from bot.domain.text import LARGEST_ID, clean, shorten
from bot.domain.transcripts import Segment
from bot.formats.entries import (
    LARGEST_KEPT_NUMBER,
    MOST_ROWS,
    USE_THE_TERMINAL,
    Belongings,
    Entry,
    Item,
    Skip,
)
from bot.formats.export import FORMAT_NAME, FORMAT_VERSION
from bot.formats.upload import Upload

NAME = "Wisdom Ledger export"
ORDER = 10

_STATEMENT = TypeAdapter(Statement)
_HISTORY = TypeAdapter(list[Change])
_REACTIONS = TypeAdapter(list[Reaction])
_FORECASTS = TypeAdapter(list[Forecast])
_BELONGINGS = TypeAdapter(Belongings)
_LONGEST_OLD_VALUE = 2000
_TIMES = [name for name, one in FIELDS.items() if one.type in (date, datetime)]
_NUMBERS = [name for name, one in FIELDS.items() if one.type is int and not one.about.member]
_DIGEST = re.compile("[0-9a-f]{1,64}")


def recognises(upload: Upload) -> bool:
    return isinstance(upload.json, dict) and str(upload.json.get("format")).startswith(FORMAT_NAME)


def read(upload: Upload, today: date) -> Iterator[Item]:
    document = upload.json
    version = re.fullmatch(rf"{FORMAT_NAME}/([0-9]{{1,6}})", str(document["format"]))
    if not version or int(version[1]) > FORMAT_VERSION:
        raise Refusal(
            "This export comes from a newer version of Wisdom Ledger. Upgrade the bot first."
        )
    if not isinstance(records := document.get("statements"), list):
        raise Refusal("This export has no list of statements. Export it again.")
    if isinstance(shelved := document.get("shelved"), list):
        records = [*records, *shelved]
    if len(records) > MOST_ROWS and not upload.unlimited:
        raise TooLarge(f"This export has more than {MOST_ROWS:,} statements. {USE_THE_TERMINAL}")
    yield _belongings(document)
    for position, record in enumerate(records, 1):
        row = f"entry {position}"
        try:
            yield _entry(row, record)
        except ValidationError as error:
            yield Skip(row, _explained(error))
        except Refusal as refusal:
            yield Skip(row, str(refusal))


def _entry(row: str, record: Any) -> Entry:
    if not isinstance(record, dict):
        raise Refusal("It is not a JSON object.")
    one = _STATEMENT.validate_python(
        {"state": State.LISTED, **record, "number": record.get("id") or 0}
    )
    history = _HISTORY.validate_python(record.get("history") or [])
    forecasts = _FORECASTS.validate_python(record.get("forecasts") or [])
    pressed = _REACTIONS.validate_python(record.get("reactions") or [])
    members = [getattr(one, name) for name in MEMBER_FIELDS] + [press.member for press in pressed]
    members += [change.by for change in history] + [forecast.member for forecast in forecasts]
    times = [getattr(one, name) for name in _TIMES] + [press.at for press in pressed]
    times += [change.at for change in history] + [forecast.at for forecast in forecasts]
    _require(
        all(0 <= (getattr(one, name) or 0) <= LARGEST_KEPT_NUMBER for name in _NUMBERS), "a number"
    )
    _require(all(member is None or 0 < member <= LARGEST_ID for member in members), "a member id")
    _require(
        all(_is_sound(moment) for moment in times if moment), "a date, or a time with no zone,"
    )
    _require(all(forecast.percent in PERCENTS for forecast in forecasts), "a forecast")
    distinct = {(p.kind, p.member, p.round) for p in pressed if 0 <= p.round <= LARGEST_KEPT_NUMBER}
    _require(len(distinct) == len(pressed), "a vote, reminder or guess")
    _require(all(map(_is_plain, history)), "a history line")
    _require(set((one.machine_filled or "").split()) <= set(MACHINE_FIELDS), "a machine's mark")
    _require(
        bool(one.state is not State.SHELVED or one.starter_key)
        and bool(one.speaker or not one.speaker_member),
        "a state or speaker",
    )
    if "quotation_basis" in record:
        return Entry(row, one, history, forecasts, complete=True, reactions=pressed)
    unchecked = replace(one, attribution_basis=None, override=None, doubt=None)
    return Entry(row, unchecked, history, forecasts, reactions=pressed)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise Refusal(f"It has {what} that no export of ours could hold. Correct or remove it.")


def _is_sound(moment: date) -> bool:
    return moment.year in YEARS and not (isinstance(moment, datetime) and moment.tzinfo is None)


def _is_plain(change: Change) -> bool:
    texts = [
        change.action,
        *change.before,
        *(value for value in change.before.values() if isinstance(value, str)),
    ]
    scalars = all(isinstance(value, str | int | None) for value in change.before.values())
    longest = max(
        len(str(value)) for name, value in [*change.before.items(), ("", "")] if name != "quote"
    )
    fits = (
        len(change.action) <= 50
        and longest <= 500
        and len(str(change.before.get("quote"))) <= _LONGEST_OLD_VALUE
    )
    return scalars and fits and all(clean(text) == text for text in texts)


def _belongings(document: dict[str, Any]) -> Belongings:
    try:
        found = _BELONGINGS.validate_python(document)
    except ValidationError as error:
        raise Refusal(f"This export is damaged. {_explained(error)}") from None
    people = [person for pair in found.aliases + found.alias_steps for person in pair]
    digests = [
        *found.forgotten,
        *(one for names in found.opted_out_names.values() for one in names),
    ]
    _require(all(map(_DIGEST.fullmatch, digests)), "a digest")
    _require(all(map(_is_sound, found.forgotten.values())), "a time")
    _require(0 <= found.next_number <= LARGEST_KEPT_NUMBER, "a number")
    _require(not any(member for (_, member), _ in found.aliases), "a merged member")
    members = [
        *found.opted_out,
        *found.opted_out_names,
        *found.member_names,
        *(member for _, member in people if member is not None),
    ]
    _require(all(0 < member <= LARGEST_ID for member in members), "a member id")
    _require(
        all(name and checked_text("speaker", name) == name for name, _ in people),
        "a merged speaker",
    )
    names = found.member_names.values()
    _require(all(name and checked_text("speaker", name) == name for name in names), "a name")
    for one in found.transcripts:
        _require(
            all(name and checked_text("speaker", name) == name for name in one.people), "a name"
        )
        texts = [*one.names, *one.names.values(), *(label for label, _, _ in one.segments if label)]
        _require(
            bool(one.segments and clean(one.title)) and all(clean(text) == text for text in texts),
            "a transcript",
        )
        _require(
            all(0 <= (start or 0) <= LARGEST_KEPT_NUMBER for _, start, _ in one.segments),
            "a transcript time",
        )
    transcripts = [
        replace(
            one,
            title=checked_text("source", one.title) or "",
            link=checked_text("link", one.link),
            recording=checked_text("link", one.recording),
            segments=[Segment(label, start, clean(text)) for label, start, text in one.segments],
        )
        for one in found.transcripts
    ]
    return replace(found, transcripts=transcripts)


def _explained(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{shorten('.'.join(map(str, first['loc'])), 60)}: {first['msg']}."
