"""Goodreads' export of liked quotes, whose text is HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.formats.entries import Entry, Item
from bot.formats.readers import spreadsheet
from bot.formats.upload import Upload

NAME = "Goodreads"
ORDER = 42
HAS_COLUMNS = True

_BREAK = re.compile(r" ?(?:<br ?/?>|</p>) ?", re.IGNORECASE)
_STYLE = re.compile(
    r"</?(?:[bipus]|em|strong|blockquote|span|a)(?: [a-z]+=[^<>]*)?>", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")


def recognises(upload: Upload) -> bool:
    return upload.has_columns("goodreadsquoteid")


def read(upload: Upload, today: date) -> Iterator[Item]:
    for item in spreadsheet.read(upload, today):
        if isinstance(item, Entry):
            words = _STYLE.sub("", _BREAK.sub("\n", item.statement.quote))
            words = _ENTITY.sub(lambda entity: html.unescape(entity[0]), words)
            item = replace(item, statement=replace(item.statement, quote=words))
        yield item
