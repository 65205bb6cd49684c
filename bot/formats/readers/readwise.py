"""Readwise's CSV of highlights."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.domain.statements import LIMITS
from bot.domain.text import shorten
from bot.formats.columns import column_name
from bot.formats.entries import Entry, Item, Skip
from bot.formats.readers import spreadsheet
from bot.formats.upload import Upload

NAME = "Readwise"
ORDER = 44
HAS_COLUMNS = True

# In its older layout: the date is that of the highlighting, not of the saying.
_RENAMED = {"date": "created_at", "title": "source"}
_HEADING_TAG = re.compile(r"\.h[1-6]\b")


def recognises(upload: Upload) -> bool:
    return any(upload.has_columns("highlight", title) for title in ("booktitle", "title"))


def read(upload: Upload, today: date) -> Iterator[Item]:
    header = next(table.header for table in upload.tables if table.header)
    chosen = {_RENAMED[name]: cell for cell in header if (name := column_name(cell)) in _RENAMED}
    for item in spreadsheet.read_tables(upload.tables, today, {**chosen, **upload.chosen}):
        if not isinstance(item, Entry):
            yield item
        elif _HEADING_TAG.match(item.statement.note or ""):
            yield Skip(item.row, "It is tagged as a chapter heading.")
        else:
            one = item.statement
            note = one.note and shorten(one.note, LIMITS["note"])
            source = one.source and shorten(one.source, LIMITS["source"])
            yield replace(item, statement=replace(one, note=note, source=source))
