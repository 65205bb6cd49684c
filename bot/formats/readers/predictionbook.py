"""PredictionBook's predictions, from its API or from the archive of the site."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.statements import LIMITS, Kind, State, Statement, Verdict
from bot.domain.text import shorten
from bot.formats import cells, odds, records
from bot.formats.columns import column_name
from bot.formats.entries import Entry, Item, Skip
from bot.formats.readers import yaml_records
from bot.formats.upload import Upload, check_rows

NAME = "PredictionBook"
ORDER = 25

_SIGNS = ({"event", "timeknown"}, {"description", "deadline", "creatorlabel"})
_HAPPENED = {"right": True, "true": True, "wrong": False, "false": False}
_UNJUDGED = ("", "unknown", "none", "null")


def recognises(upload: Upload) -> bool:
    opening = upload.text[:20_000].lower().replace("_", "").replace(" ", "")
    if upload.chosen:
        return False
    if not upload.is_workbook and not any(all(name in opening for name in sign) for sign in _SIGNS):
        return False
    found = _records(upload)
    return bool(found) and any(sign <= set(map(column_name, found[0][1])) for sign in _SIGNS)


def read(upload: Upload, today: date) -> Iterator[Item]:
    found = _records(upload)
    check_rows(len(found))
    for row, record in found:
        fields = {column_name(key): value for key, value in record.items()}
        try:
            visibility = _first(fields, "visibility")
            is_private = visibility not in ("", "visible_to_everyone")
            yield Entry(
                row,
                _prediction(fields, today),
                private=is_private or _first(fields, "private").lower() == "true",
            )
        except Refusal as refusal:
            yield Skip(row, str(refusal))


def _records(upload: Upload) -> list[tuple[str, records.Record]]:
    if upload.is_json_lines:
        return [(row, one if isinstance(one, dict) else {}) for row, one in upload.json_lines]
    if upload.json is None and not yaml_records.recognises(upload):
        return [
            (table.label(number), dict(zip(table.header, row or (), strict=False)))
            for table in upload.unnamed_tables
            for number, row in table.rows
        ]
    document = upload.yaml if upload.json is None else upload.json
    is_single = isinstance(document, dict) and document.keys() & {"event", "deadline"}
    found = [document] if is_single else records.longest_list(document)
    return [(f"entry {position}", one) for position, one in enumerate(found, 1)]


def _first(fields: records.Record, *names: str) -> str:
    return next(filter(None, (records.text(fields.get(name)).strip() for name in names)), "")


def _prediction(fields: records.Record, today: date) -> Statement:
    if _first(fields, "withdrawn").lower() == "true":
        raise Refusal("Its author withdrew it.")
    when = partial(cells.moment, today=today, day_first=None)
    author = _first(fields, "user", "creatorlabel")
    made = when(_first(fields, "timecreated", "createdat"))
    due = cells.due(_first(fields, "timeknown", "deadline"), today=today, day_first=None)
    given = _credences(fields.get("responses"), due, today)
    own = given.pop(author, None)
    verdict, evidence = _verdict(_first(fields, "outcome").lower(), own)
    return Statement(
        quote=_first(fields, "event", "description"),
        speaker=cells.speaker(author),
        headline=odds.headline(own),
        kind=Kind.PREDICTION,
        due=due,
        said=made and made.date(),
        created_at=made,
        source=NAME,
        note=shorten(odds.others(given), LIMITS["note"]) or None,
        state=State.LISTED,
        verdict=verdict,
        evidence=evidence,
    )


def _credences(responses: Any, due: date | None, today: date) -> dict[str, float]:
    """Each person's last odds. A change made after the due date is hindsight."""
    given: dict[str, float] = {}
    for response in responses if isinstance(responses, list) else ():
        if not isinstance(response, dict):
            continue
        actions = response.get("actions")
        fields = response | actions if isinstance(actions, dict) else response
        if not (credence := _first(fields, "credence", "confidence").removesuffix("%")):
            continue
        if not (credence.replace(".", "", 1).isdecimal() and float(credence) <= 100):
            raise Refusal(f"The credence “{shorten(credence, 40)}” is not between 0 and 100.")
        name = _first(fields, "user", "user_label")
        day = cells.day(_first(fields, "time", "created_at"), today=today, day_first=None)
        if name and not (name in given and day and due and day > due):
            given[name] = float(credence)
    return given


def _verdict(outcome: str, percent: float | None) -> tuple[Verdict | None, str | None]:
    if outcome in _UNJUDGED:
        return None, None
    if (happened := _HAPPENED.get(outcome)) is None:
        raise Refusal(f"The outcome “{shorten(outcome, 40)}” is not right, wrong or unknown.")
    evidence = f"Judged {'right' if happened else 'wrong'} on {NAME}"
    if percent is None:  # With no odds, the words are the claim.
        return Verdict.HELD_UP if happened else Verdict.DID_NOT_HOLD, f"{evidence}."
    return odds.judged(happened, percent, evidence)
