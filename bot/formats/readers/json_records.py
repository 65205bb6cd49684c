"""A JSON list of quotes, or JSON Lines."""

from collections.abc import Iterator
from datetime import date

from bot.domain.errors import Refusal
from bot.formats import records
from bot.formats.columns import check_not_dialogue
from bot.formats.entries import Item, Skip
from bot.formats.upload import Upload

NAME = "JSON"
ORDER = 30
HAS_COLUMNS = True


def recognises(upload: Upload) -> bool:
    return upload.is_json_lines or upload.json is not None


def read(upload: Upload, today: date) -> Iterator[Item]:
    if not upload.is_json_lines:
        yield from records.read_document(upload.json, today, upload.chosen, NAME)
        return
    values = []
    for row, value in upload.json_lines:
        if isinstance(value, Refusal):
            yield Skip(row, "It is not valid JSON.")
        else:
            values.append((row, value))
    if values and isinstance(first := values[0][1], dict) and not upload.chosen:
        check_not_dialogue(list(first))
    yield from records.read_values(values, today, upload.chosen)
