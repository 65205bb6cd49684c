"""Fatebook's CSV export: one row for each forecast, and no question id."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import partial

from bot.domain.errors import Refusal
from bot.domain.statements import LIMITS, Kind, State, Statement, Verdict
from bot.domain.text import counted, fold, name_key, shorten
from bot.formats import cells, odds
from bot.formats.columns import column_name
from bot.formats.entries import Entry, Item, Remark, Skip
from bot.formats.upload import Upload

NAME = "Fatebook CSV"
ORDER = 40

_Row = dict[str, str]
_QUESTION = ("questiontitle", "multiplechoiceoption", "questioncreatedby", "questioncreatedat")
_DATES = ("questioncreatedat", "questionresolveby", "forecastcreatedat", "resolvedat")
_CLOCK = re.compile(r"[T ]([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d))?(?!\d)")


def recognises(upload: Upload) -> bool:
    return (
        upload.json is None
        and not upload.chosen
        and any("questiontitle" in map(column_name, table.header) for table in upload.tables)
    )


def read(upload: Upload, today: date) -> Iterator[Item]:
    table = next(table for table in upload.tables if table.header)
    names = [column_name(cell).replace("questionresolution", "resolution") for cell in table.header]
    questions: dict[tuple[str, ...], list[tuple[int, _Row]]] = defaultdict(list)
    for number, values in table.rows:
        if values is None:
            yield Skip(table.label(number), "Its quote marks do not pair up.")
            continue
        row = defaultdict(str, zip(names, map(str.strip, values), strict=False))
        questions[tuple(row[name] for name in _QUESTION)].append((number, row))
    every = [row for rows in questions.values() for _, row in rows]
    # One program wrote all of the date columns, so they share an order.
    order = cells.day_first("Question resolve by", {row[name] for row in every for name in _DATES})
    yield Remark(
        f"{counted(len(every), 'forecast row')} make {counted(len(questions), 'question')}."
    )
    for rows in questions.values():
        label, first = table.label(rows[0][0]), rows[0][1]
        try:
            statement = _prediction([row for _, row in rows], today, order)
            yield Entry(
                label,
                statement,
                private=first["questionsharedpublicly"].lower() not in ("true", "yes", "1"),
            )
        except Refusal as refusal:
            yield Skip(label, str(refusal))


def _prediction(rows: list[_Row], today: date, day_first: bool | None) -> Statement:
    """The question is the quote, but the verdict judges its author's last forecast."""
    when = partial(_moment, today=today, day_first=day_first)
    first, author = rows[0], rows[0]["questioncreatedby"]
    earliest = datetime.min.replace(tzinfo=UTC)
    made = sorted(
        (row for row in rows if row["forecast"]),
        key=lambda row: when(row["forecastcreatedat"]) or earliest,
    )
    given = {row["forecastcreatedby"]: _percent(row["forecast"]) for row in made}
    own = next((given.pop(one) for one in list(given) if name_key(one) == name_key(author)), None)
    note = " ".join(filter(None, [first["questionnotes"], odds.others(given)]))
    asked, due = when(first["questioncreatedat"]), when(first["questionresolveby"])
    verdict, evidence = _verdict(first["resolution"].upper(), own)
    return Statement(
        quote=" — ".join(filter(None, [first["questiontitle"], first["multiplechoiceoption"]])),
        speaker=author or None,
        headline=odds.headline(own),
        kind=Kind.PREDICTION,
        due=due and due.date(),
        said=asked and asked.date(),
        created_at=asked,
        source="Fatebook",
        note=shorten(note, LIMITS["note"]) or None,
        state=State.LISTED,
        verdict=verdict,
        evidence=evidence,
        resolved_at=when(first["resolvedat"]) if verdict else None,
    )


def _verdict(resolution: str, percent: float | None) -> tuple[Verdict | None, str | None]:
    if not resolution:
        return None, None
    if resolution not in ("YES", "NO", "AMBIGUOUS"):
        raise Refusal(f"The resolution “{shorten(resolution, 40)}” is not YES, NO or AMBIGUOUS.")
    evidence = f"Resolved {resolution} on Fatebook"
    if resolution == "AMBIGUOUS":
        return Verdict.VOID, f"{evidence}."
    return odds.judged(resolution == "YES", percent, evidence)


def _percent(cell: str) -> float:
    if match := re.fullmatch(r"([0-9]*[.,]?[0-9]+(?:e[+-]?[0-9]{1,2})?) ?(%?)", fold(cell)):
        percent = round(float(match[1].replace(",", ".")) * (1 if match[2] else 100), 2)
        if percent <= 100:
            return percent
    raise Refusal(f"The forecast “{shorten(cell, 40)}” is not between 0 and 1.")


def _moment(cell: str, *, today: date, day_first: bool | None) -> datetime | None:
    """Fatebook does not pad its seconds."""
    if not (day := cells.day(cell, today=today, day_first=day_first)):
        return None
    hour, minute, second = (
        (int(part or 0) for part in match.groups())
        if (match := _CLOCK.search(cell))
        else (12, 0, 0)
    )
    return datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=UTC)
