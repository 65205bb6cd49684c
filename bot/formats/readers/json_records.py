"""A JSON list of quotes, or JSON Lines."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.files import parse_json
from bot.domain.text import counted
from bot.formats.columns import column_name, meanings, read_rows
from bot.formats.entries import Item, Remark, Skip
from bot.formats.upload import Upload, check_nesting, check_rows

NAME = "JSON"
ORDER = 30

_MOST_FIELDS = 100


def recognises(upload: Upload) -> bool:
    return upload.is_json_lines or upload.json is not None


def read(upload: Upload, today: date) -> Iterator[Item]:
    records: list[tuple[str, dict[str, Any]]] = []
    for row, value in _values(upload):
        if isinstance(value, Remark):
            yield value
        elif isinstance(value, Refusal):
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
        values, others = _entries(upload.json)
        if others:
            yield "", Remark(f"Left out, in lists that hold no quotes: {counted(others, 'item')}.")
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


def _is_quote(value: Any) -> bool:
    if not isinstance(value, dict) or (position := meanings(list(value)).get("quote")) is None:
        return False
    return isinstance(list(value.values())[position], str)


def _lists_in(value: Any) -> Iterator[list[Any]]:
    """Every list under any wrappers. A quote that stands alone is a list of one."""
    if isinstance(value, list) or _is_quote(value):
        yield value if isinstance(value, list) else [value]
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _lists_in(inner)


def _entries(document: Any) -> tuple[list[Any], int]:
    """The entries of the lists that hold quotes, and how many those of other lists are."""
    lists = list(_lists_in(document)) or [[document]]
    chosen = [one for one in lists if any(map(_is_quote, one))] or lists
    entries = [entry for one in chosen for entry in one]
    return entries, sum(map(len, lists)) - len(entries)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return "" if value is None or isinstance(value, dict | list) else str(value)
