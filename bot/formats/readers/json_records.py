"""A JSON list of quotes, or JSON Lines."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.files import parse_json
from bot.formats.columns import column_name, meanings, read_rows
from bot.formats.entries import Item, Skip
from bot.formats.upload import Upload, check_nesting, check_rows

NAME = "JSON"
ORDER = 30

_MOST_FIELDS = 100


def recognises(upload: Upload) -> bool:
    return upload.is_json_lines or upload.json is not None


def read(upload: Upload, today: date) -> Iterator[Item]:
    records: list[tuple[str, dict[str, Any]]] = []
    for row, value in _values(upload):
        if isinstance(value, Refusal):
            yield Skip(row, "It is not valid JSON.")
        elif isinstance(value, dict | str):
            records.append((row, value if isinstance(value, dict) else {"quote": value}))
        else:
            yield Skip(row, "It is neither an object nor text.")
    # Records may spell a field differently from one another, so each is read by its own keys.
    layouts = {
        keys: meanings(keys) for keys in dict.fromkeys(tuple(record) for _, record in records)
    }
    fields = list(dict.fromkeys(field for layout in layouts.values() for field in layout))
    if records and "quote" not in fields:
        raise Refusal("No field in this JSON holds the quote. Name it quote, text or content.")
    used = {keys[at] for keys, layout in layouts.items() for at in layout.values()}
    unused = [
        key
        for key in dict.fromkeys(key for keys in layouts for key in keys)
        if key not in used and not meanings([key])
    ]
    rows = []
    for row, record in records:
        layout, values = layouts[tuple(record)], list(record.values())
        rows.append(
            (row, [_text(values[layout[field]]) if field in layout else "" for field in fields])
        )
    header = ["id" if field == "number" else column_name(field) for field in fields]
    yield from read_rows(header + unused[:_MOST_FIELDS], rows, today)


def _values(upload: Upload) -> Iterator[tuple[str, Any]]:
    if not upload.is_json_lines:
        values = _list_in(upload.json)
        check_rows(len(values))
        yield from ((f"entry {position}", value) for position, value in enumerate(values, 1))
        return
    lines = [
        (number, line) for number, line in enumerate(upload.text.split("\n"), 1) if line.strip()
    ]
    check_rows(len(lines))
    for number, line in lines:
        try:
            check_nesting(value := parse_json(line))
            yield f"line {number}", value
        except Refusal as refusal:
            yield f"line {number}", refusal


def _list_in(document: Any) -> list[Any]:
    """The list itself, one quote, the longest list in a wrapper, or the values of a map by id."""
    if isinstance(document, list):
        return document
    lists = [value for value in document.values() if isinstance(value, list)]
    position = meanings(list(document)).get("quote")
    if position is not None and isinstance(list(document.values())[position], str):
        return [document]
    if lists:
        return max(lists, key=len)
    return (
        list(document.values())
        if all(isinstance(value, dict) for value in document.values())
        else [document]
    )


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return "" if value is None or isinstance(value, dict | list) else str(value)
