"""The list of records in a JSON or YAML document, read as the rows of a table are."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any

from bot.domain.text import counted
from bot.formats import choosing, looks
from bot.formats.choosing import Chosen, Column, NoQuoteColumn
from bot.formats.columns import check_not_dialogue, meanings, read_rows
from bot.formats.entries import Item, Remark, Skip, check_rows

Record = dict[str, Any]

_MOST_FIELDS = 100
_JUDGED = 200
# Leaves room for lists of tags or authors beside the quotes.
_ITEMS_A_ROW = 2


def read_document(document: Any, today: date, chosen: Chosen, form: str) -> Iterator[Item]:
    lists = list(_lists_in(document, chosen))
    if not chosen:
        for first in islice(_first_records(document), _JUDGED):
            check_not_dialogue(list(first))
    taken = (
        [one for _, one in lists if any(_is_quote(value, chosen) for value in one)]
        or [one for key, one in lists if not chosen and _are_quotes(key, one)]
        or _unnamed(document, [one for _, one in lists], form)
    )
    values = [value for one in taken for value in one]
    if (others := sum(len(one) for _, one in lists) - len(values)) > 0:
        yield Remark(f"Left out, in lists that hold no quotes: {counted(others, 'item')}.")
    check_rows(len(values))
    yield from read_values(
        [(f"entry {position}", value) for position, value in enumerate(values, 1)], today, chosen
    )


def read_values(values: Sequence[tuple[str, Any]], today: date, chosen: Chosen) -> Iterator[Item]:
    records: list[tuple[str, Record]] = []
    for row, value in values:
        if isinstance(value, dict | str):
            records.append((row, value if isinstance(value, dict) else {"quote": value}))
        else:
            yield Skip(row, "It is neither an object nor text.")
    # Records may spell a field differently from one another, so each is read by its own keys.
    layouts = {
        keys: meanings(keys, chosen) for keys in dict.fromkeys(tuple(one) for _, one in records)
    }
    spellings: dict[str, str] = {}
    for keys, layout in layouts.items():
        spellings = {field: keys[at] for field, at in layout.items()} | spellings
    every_key = list(dict.fromkeys(key for keys in layouts for key in keys))
    if records and (chosen or "quote" not in spellings):
        columns = _columns(every_key, records, chosen)
        choosing.check(chosen, columns)
        if "quote" not in spellings:
            raise NoQuoteColumn(columns, "field") if columns else looks.refusal("data with no text")
    used = {keys[at] for keys, layout in layouts.items() for at in layout.values()}
    unused = [key for key in every_key if key not in used and not meanings([key])]
    rows = []
    for row, record in records:
        layout, cells = layouts[tuple(record)], list(record.values())
        rows.append(
            (row, [text(cells[layout[field]]) if field in layout else "" for field in spellings])
        )
    yield from read_rows([*spellings.values(), *unused[:_MOST_FIELDS]], rows, today, spellings)


def holds_quotes(document: Any, chosen: Chosen) -> bool:
    return any(_is_quote(value, chosen) for _, one in _lists_in(document, chosen) for value in one)


def longest_list(document: Any) -> list[Record]:
    lists = (_records(one) for _, one in _lists_in(document, {}))
    return max(lists, key=len, default=[])


def text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return "" if value is None or isinstance(value, dict | list) else str(value)


def _columns(
    keys: Sequence[str], records: Sequence[tuple[str, Record]], chosen: Chosen
) -> list[Column]:
    keys = keys if chosen else keys[:_MOST_FIELDS]
    return choosing.sampled(keys, ([text(one.get(key)) for key in keys] for _, one in records))


def _records(values: Any) -> list[Record]:
    return [value for value in values if isinstance(value, dict)]


def _is_quote(value: Any, chosen: Chosen) -> bool:
    if not isinstance(value, dict) or (at := meanings(list(value), chosen).get("quote")) is None:
        return False
    return isinstance(list(value.values())[at], str)


def _lists_in(document: Any, chosen: Chosen) -> Iterator[tuple[str, list[Any]]]:
    total = 0
    for key, values in _walked(document, chosen):
        total += len(values) or 1
        check_rows(total // _ITEMS_A_ROW)
        yield key, values


def _walked(value: Any, chosen: Chosen, key: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Every list under any wrappers, with its key. A quote that stands alone is a list of one."""
    if isinstance(value, list | dict):
        check_rows(len(value))
    if isinstance(value, list) or _is_quote(value, chosen):
        yield key, value if isinstance(value, list) else [value]
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _walked(inner, chosen, name)


def _first_records(value: Any) -> Iterator[Record]:
    """The first record of each list, however deep."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        yield value[0]
        yield from _first_records(value[0])
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _first_records(inner)


def _are_quotes(key: str, values: Sequence[Any]) -> bool:
    """Bare strings are quotes if their list's name says so, or if they read like speech."""
    fewest_words = 3 if key else 1
    is_named = "quote" in meanings([key])
    return (not values and (is_named or not key)) or looks.share(
        isinstance(value, str) and (is_named or looks.is_words(value, fewest_words))
        for value in values[:_JUDGED]
    ) >= 0.5


def _unnamed(document: Any, lists: Sequence[list[Any]], form: str) -> list[list[Any]]:
    """The records among whose fields someone may be able to point out the quote."""
    if found := [one for one in lists if _records(one)]:
        return [_records(max(found, key=len))]
    if isinstance(document, dict) and document:
        inner = _records(document.values())
        is_keyed = len(inner) == len(document) and len({tuple(one) for one in inner}) == 1
        return [inner if is_keyed else [document]]
    raise looks.refusal(f"{form} with no records or sentences in it")
