"""Any file that people bring, recognised by its content, as checked entries."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from importlib import import_module
from typing import Protocol, cast

from bot.domain.dates import checked_past
from bot.domain.errors import Refusal
from bot.domain.files import TooLarge
from bot.domain.statements import validated
from bot.formats import readers, sizes
from bot.formats.choosing import Chosen
from bot.formats.entries import Belongings, Entry, Item, Remark, Skip
from bot.formats.upload import Upload, check_rows


class Reader(Protocol):
    """What a module in `readers` provides. With `HAS_COLUMNS`, it obeys `upload.chosen`."""

    NAME: str
    # Readers are asked in this order, so a special case goes before the general one.
    ORDER: int

    def recognises(self, upload: Upload) -> bool: ...

    def read(self, upload: Upload, today: date) -> Iterator[Item]: ...


READERS = sorted(
    (
        cast(Reader, import_module(f"{readers.__name__}.{module.name}"))
        for module in pkgutil.iter_modules(readers.__path__)
    ),
    key=lambda reader: reader.ORDER,
)


@dataclass(slots=True)
class Reading:
    format: str
    entries: list[Entry] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    belongings: Belongings = field(default_factory=Belongings)
    # Our own export on the command line, which no limit or quota applies to.
    is_unlimited: bool = False


def read_file(
    data: bytes,
    today: date,
    count: Callable[[int], None] = lambda rows: None,
    *,
    any_export: bool = False,
    chosen: Chosen | None = None,
) -> Reading:
    """`count` is told of the rows read so far. `any_export` lifts the limits for our own JSON."""
    upload = Upload(data, any_export=any_export, chosen=chosen)
    if not (upload.unlimited or upload.is_workbook) and sizes.is_wide(upload.data):
        upload.data = sizes.narrowed(upload.data)
        try:
            _read(upload, today, lambda rows: None)
        except TooLarge:
            raise
        except Refusal:
            pass  # The stand-in lacks the real letters, so only its size is evidence.
        del upload
        upload = Upload(data, chosen=chosen)
    return _read(upload, today, count)


def _read(upload: Upload, today: date, count: Callable[[int], None]) -> Reading:
    limit_rows = (lambda rows: None) if upload.unlimited else check_rows
    if not upload.is_workbook and not upload.text.strip():
        raise Refusal("The file is empty. Choose the file that holds the quotes.")
    reader = next(one for one in READERS if one.recognises(upload))
    if upload.chosen and not getattr(reader, "HAS_COLUMNS", False):
        raise Refusal(
            "I found no such columns to choose from in this file. Check their names, or import it "
            "without choosing."
        )
    reading = Reading(reader.NAME, is_unlimited=upload.unlimited)
    for rows, item in enumerate(reader.read(upload, today)):
        match item:
            case Entry():
                try:
                    tidy = validated(item.statement)
                    # Only our own exports number their rows, and they come back as they left.
                    if tidy.said and not (item.complete or tidy.number):
                        checked_past(tidy.said, today)
                    reading.entries.append(
                        item if tidy is item.statement else replace(item, statement=tidy)
                    )
                except Refusal as refusal:
                    reading.skips.append(Skip(item.row, str(refusal)))
            case Skip():
                reading.skips.append(item)
            case Remark():
                reading.remarks.append(item.text)
            case Belongings():
                reading.belongings = item
        if rows % 1000 == 0:
            count(rows)
            limit_rows(rows - len(reading.remarks))
    limit_rows(len(reading.entries) + len(reading.skips))
    return reading
