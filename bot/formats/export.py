"""Our own files: lossless JSON, and CSV for spreadsheets."""

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from io import StringIO
from typing import Any

from pydantic_core import to_jsonable_python

from bot.domain.reactions import Reaction
from bot.domain.scores import Forecast
from bot.domain.statements import FIELDS, MEMBER_FIELDS, Change, Statement
from bot.domain.transcripts import TranscribedSource
from bot.formats.cells import FORMULA
from bot.formats.entries import Belongings, Person

FORMAT_NAME = "wisdom-ledger"
FORMAT_VERSION = 1

_ALWAYS = ("id", "quote", "speaker", "headline", "kind", "certainty", "debate", "due")
_CHECKS = ("quotation_basis", "attribution_basis")
# Left out unless true, as they were added after the format was released.
_LATER_FLAGS = ("shown_whole", "proposed", "machine_transcribed", "from_message", "unreviewed")
_RELEASED_COLUMNS = (
    *_ALWAYS,
    *("verdict", "evidence", "source", "source_link", "source_date", "link", "said", "at_seconds"),
    *("note", "on_wall", "in_ledger", "state", "model_labelled", "speaker_member", "created_at"),
)
CSV_COLUMNS = tuple(
    dict.fromkeys([*_RELEASED_COLUMNS, *(name for name in FIELDS if FIELDS[name].about.headings)])
)

_Record = tuple[Statement, Sequence[Change], Sequence[Forecast]]
Exported = _Record | tuple[*_Record, Sequence[Reaction]]


class ExportFormat(StrEnum):
    JSON = "json"
    CSV = "csv"


def as_record(statement: Statement) -> dict[str, Any]:
    values: dict[str, Any] = to_jsonable_python(statement)
    del values["speaker_id"], values["source_id"]
    for name in _LATER_FLAGS:
        values[name] = values[name] or None
    values = {"id": values.pop("number")} | values
    # Discord ids are strings, as in Discord's own JSON: JavaScript would round them.
    for name in MEMBER_FIELDS:
        values[name] = values[name] and str(values[name])
    return {
        name: value
        for name, value in values.items()
        if value is not None or name in _ALWAYS + _CHECKS
    }


def json_opening() -> str:
    return f'{{"format": "{FORMAT_NAME}/{FORMAT_VERSION}",\n"statements": [\n'


def full_record(
    statement: Statement,
    history: Sequence[Change],
    forecasts: Sequence[Forecast],
    reactions: Sequence[Reaction] = (),
) -> dict[str, Any]:
    record = as_record(statement)
    if history:
        record["history"] = [
            to_jsonable_python(one) | {"by": one.by and str(one.by)} for one in history
        ]
    for name, made in (("forecasts", forecasts), ("reactions", reactions)):
        if made:
            record[name] = [to_jsonable_python(one) | {"member": str(one.member)} for one in made]
    return record


def json_rows(batch: Iterable[Exported], *, first: bool) -> str:
    """One statement to a line."""
    lines = (json.dumps(full_record(*one), ensure_ascii=False) for one in batch)
    return ("" if first else ",\n") + ",\n".join(lines)


def json_closing(belongings: Belongings, shelved: Iterable[Exported] = ()) -> str:
    def pairs(found: list[tuple[Person, Person]]) -> list[Any]:
        return [[[name, member and str(member)] for name, member in pair] for pair in found]

    given = to_jsonable_python(replace(belongings, transcripts=[])) | {
        "aliases": pairs(belongings.aliases),
        "transcripts": [_transcript(one) for one in belongings.transcripts],
        "opted_out": list(map(str, belongings.opted_out)),
        "alias_steps": pairs(belongings.alias_steps),
        "shelved": [full_record(*one) for one in shelved],
    }
    members = (
        f'"{name}": {json.dumps(value, ensure_ascii=False)}'
        for name, value in given.items()
        if value or name in ("transcripts", "aliases", "opted_out")
    )
    return "\n],\n" + ",\n".join(members) + "}\n"


def _transcript(source: TranscribedSource) -> dict[str, Any]:
    later = ("machine_made", "people", "recording")
    return {
        name: value
        for name, value in to_jsonable_python(source).items()
        if value or name not in later
    }


def csv_opening() -> str:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    return "\ufeff" + ",".join(CSV_COLUMNS) + "\r\n"


def csv_rows(batch: Iterable[Exported]) -> str:
    text = StringIO()
    writer = csv.writer(text)
    for statement in (one[0] for one in batch):
        record = as_record(statement)
        # A bare id would be rounded to 15 digits.
        record["speaker_member"] = statement.speaker_member and f"<@{statement.speaker_member}>"
        writer.writerow(_cell(record.get(name)) for name in CSV_COLUMNS)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
