"""CSV, TSV and xlsx."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.formats import choosing, looks
from bot.formats.choosing import Chosen, NoQuoteColumn
from bot.formats.columns import check_not_dialogue, column_name, meanings, read_rows
from bot.formats.entries import Item, Remark, Skip
from bot.formats.tables import Table
from bot.formats.upload import Upload

NAME = "Spreadsheet"
ORDER = 80
HAS_COLUMNS = True

_MARKDOWN_RULE = re.compile(r"\s*(:?-{3,}:?)?\s*")


def recognises(upload: Upload) -> bool:
    return upload.is_workbook or bool(upload.tables or upload.unnamed_tables)


def read(upload: Upload, today: date) -> Iterator[Item]:
    is_named = any(table.header for table in upload.tables)
    return read_tables(upload.tables if is_named else upload.unnamed_tables, today, upload.chosen)


def read_tables(tables: Sequence[Table], today: date, chosen: Chosen) -> Iterator[Item]:
    has_quotes = ["quote" in meanings(table.header, chosen) for table in tables]
    columns = {
        column.name: column
        for table in tables
        for column in choosing.sampled(table.header, (row or () for _, row in table.rows))
    }
    if not columns:
        hidden = " Unhide the sheet that has the quotes." * any(one.is_hidden for one in tables)
        raise Refusal(f"The workbook shows no cells.{hidden} {looks.ACCEPTED}")
    choosing.check(chosen, list(columns.values()))
    if not any(has_quotes):
        raise NoQuoteColumn(list(columns.values()), "column")
    for table, is_read in zip(tables, has_quotes, strict=True):
        if table.is_hidden:
            yield Remark(f"The sheet “{table.sheet}” is hidden, and left out.")
        elif is_read:
            yield from _read_table(table, today, chosen)
        elif table.rows:
            yield Remark(
                f"The sheet “{table.sheet}” has no quote column: "
                f"{counted(len(table.rows), 'row')} left out."
            )


def _read_table(table: Table, today: date, chosen: Chosen) -> Iterator[Item]:
    if {"authorid", "content", "reactions"} <= set(map(column_name, table.header)):
        raise Refusal(
            "This is a chat log, whose authors are not the speakers. Export the channel as "
            "JSON instead."
        )
    if not chosen:
        check_not_dialogue(table.header)
    if table.rows_above:
        yield Remark(f"Left out above the header: {counted(table.rows_above, 'row')}.")
    if table.guessed_header:
        yield Remark(f"Read as the header: {table.label(table.guessed_header)}.")
    linked = [at for field, at in meanings(table.header, chosen).items() if field.endswith("link")]
    rows: list[tuple[str, list[str]]] = []
    for number, cells in table.rows:
        label = table.label(number)
        if cells is None:
            yield Skip(
                label, 'Its quote marks do not pair up. Inside a quoted cell, write " twice.'
            )
        elif number in table.layout.hidden_rows:
            yield Skip(label, "It is hidden or filtered out. Show it to import it.")
        elif cells == table.header:
            yield Skip(label, "It repeats the header.")
        elif any(map(str.strip, cells[len(table.header) :])):
            yield Skip(
                label,
                "It has more cells than the header. Put quote marks around text that holds "
                "the separator.",
            )
        elif rows or not all(map(_MARKDOWN_RULE.fullmatch, cells)):
            for at in linked:
                if target := table.layout.links.get((number, at)):
                    cells = [*cells, *[""] * (at + 1 - len(cells))]
                    cells[at] = target
            rows.append((label, cells))
    yield from read_rows(table.header, rows, today, chosen)
