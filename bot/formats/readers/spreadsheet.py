"""CSV, TSV and xlsx with a header row."""

from collections.abc import Iterator
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.formats.columns import column_name, read_rows
from bot.formats.entries import Item, Remark, Skip
from bot.formats.upload import Upload

NAME = "Spreadsheet"
ORDER = 80


def recognises(upload: Upload) -> bool:
    return upload.is_workbook or bool(upload.tables)


def read(upload: Upload, today: date) -> Iterator[Item]:
    if not any(table.header for table in upload.tables):
        raise Refusal(
            "No column is headed quote, text or statement. Add a header row, such as: quote, "
            "speaker."
        )
    for table in upload.tables:
        if not table.header:
            if table.rows:
                yield Remark(
                    f"The sheet “{table.sheet}” has no quote column: "
                    f"{counted(len(table.rows), 'row')} left out."
                )
            continue
        if {"authorid", "content", "reactions"} <= set(map(column_name, table.header)):
            raise Refusal(
                "This is a chat log, whose authors are not the speakers. Export the channel as "
                "JSON instead."
            )
        if table.rows_above:
            yield Remark(f"Left out above the header: {counted(table.rows_above, 'row')}.")
        rows = []
        for number, cells in table.rows:
            label = table.label(number)
            if cells is None:
                yield Skip(
                    label, 'Its quote marks do not pair up. Inside a quoted cell, write " twice.'
                )
            elif cells == table.header:
                yield Skip(label, "It repeats the header.")
            elif any(map(str.strip, cells[len(table.header) :])):
                yield Skip(
                    label,
                    "It has more cells than the header. Put quote marks around text that holds "
                    "the separator.",
                )
            else:
                rows.append((label, cells))
        yield from read_rows(table.header, rows, today)
