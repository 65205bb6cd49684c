"""A YAML list of quotes."""

import re
from collections.abc import Iterator
from datetime import date

from bot.formats import records, yaml_text
from bot.formats.columns import meanings
from bot.formats.entries import Item
from bot.formats.upload import Upload

NAME = "YAML"
ORDER = 55
HAS_COLUMNS = True

_KEY = r"[\"']?([^\W\d][\w -]{0,40})[\"']?:(?=\s)"
_FIELD = re.compile(rf"^[ \t]*(?:- +\{{?)?{_KEY}(?![ \t]*\n\s*(?:- |[\"“>]))", re.MULTILINE)
# A dash, then two fields or more: `- Ana: words` alone is a typed quote.
_RECORD = re.compile(
    rf"^ *-(?: +|\n +)(?:\{{ *{_KEY}|{_KEY}.*\n(?: {{3,}}.*\n|\n){{0,30}}? +{_KEY})", re.MULTILINE
)
_OPENING = re.compile(r"(?:[ \t]*(?:#.*|---|%YAML.*)?\n)*+[ \t]*(?:-\s|[^\s:][^:\n]{0,80}:\s)")
_BLOCK_SCALAR = re.compile(r"^- [>|][+-]?\n ", re.MULTILINE)
_ANCHOR = re.compile(r"^\S+: +&\w+\s", re.MULTILINE)


def recognises(upload: Upload) -> bool:
    opening = upload.text[:20_000] + "\n"
    if not _OPENING.match(opening):
        return False
    if _BLOCK_SCALAR.search(opening[:200]):
        return True
    keys = _FIELD.findall(opening)
    named = sum("quote" in meanings([key], upload.chosen) for key in keys)
    if not (named or _RECORD.search(opening) or _ANCHOR.search(opening)):
        return False
    try:
        document = upload.yaml
    except yaml_text.BrokenYaml:
        return named * 10 > opening.count("\n") and len(keys) * 2 >= len(opening.split("\n- "))
    return records.holds_quotes(document, upload.chosen) or any(
        len(record) > 1 for record in records.longest_list(document)
    )


def read(upload: Upload, today: date) -> Iterator[Item]:
    return records.read_document(upload.yaml, today, upload.chosen, NAME)
