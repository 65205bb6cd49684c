"""CSV, TSV and xlsx with a header row."""

from collections.abc import Iterator
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.formats.columns import read_rows
from bot.formats.entries import Item, Remark, Skip
from bot.formats.upload import Upload

NAME = "Spreadsheet"
ORDER = 80


def recognises(upload: Upload) -> bool:
    if upload.is_workbook:
        return True
    # "Quotes" alone on a line is as likely the title of a typed list.
    return any(
        len(table.header) > 1 or table.header[0].strip().lower() != "quotes"
        for table in upload.tables
        if table.header
    )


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
