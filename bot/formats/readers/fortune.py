"""fortune files: hard-wrapped entries between lines that hold only `%`."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from bot.domain.statements import LIMITS, State, Statement
from bot.domain.text import one_line
from bot.formats import cells, looks
from bot.formats.entries import Entry, Item
from bot.formats.upload import Upload, check_rows

NAME = "fortune"
ORDER = 60

_DIVIDER = re.compile(r"^%[ \t]*$", re.MULTILINE)
_CREDIT = re.compile(r"\n[ \t]+(?:--|—|―) ?(?=\S)")
_NAME_AND_REST = re.compile(r'([^,"\[(]*(?:, (?:Jr|Sr)\.?)?),?\s*(.*)')
# A line this long was broken by the margin; a shorter one, by its author.
_WRAPPED = 55


def recognises(upload: Upload) -> bool:
    if not _DIVIDER.search(upload.text, 0, 5000):
        return False
    # TeX and MATLAB have such lines too, as empty comments.
    lines = [line for line in upload.text[:20_000].split("\n") if line.strip() not in ("", "%")]
    if looks.commonest_kind(lines, 0.4):
        return False
    return not any(len(table.header) > 1 for table in upload.tables)


def read(upload: Upload, today: date) -> Iterator[Item]:
    entries = [entry.rstrip() for entry in _DIVIDER.split(upload.text) if entry.strip()]
    check_rows(len(entries))
    for position, entry in enumerate(entries, 1):
        yield Entry(f"entry {position}", _statement(entry))


def _statement(entry: str) -> Statement:
    body, *credits = _CREDIT.split(entry)
    # Two credits, or text after one, mean several voices: the entry stays whole.
    if len(credits) != 1 or not body.strip() or re.search(r"\n\S", credits[0]):
        return Statement(quote=_unwrapped(entry), state=State.LISTED)
    credit = one_line(credits[0])
    match = _NAME_AND_REST.fullmatch(credit)
    name, rest = (match[1].strip(), match[2]) if match else ("", credit)
    if len(name) > LIMITS["speaker"]:
        name, rest = "", credit
    work = re.fullmatch(r'"([^"]{1,200})"', rest)
    return Statement(
        quote=_unwrapped(body),
        speaker=cells.speaker(name),
        source=work[1] if work else None,
        note=None if work else rest or None,
        state=State.LISTED,
    )


def _unwrapped(text: str) -> str:
    lines = text.strip("\n").split("\n")
    joined = lines[0].strip()
    for previous, line in pairwise(lines):
        runs_on = len(previous.expandtabs()) >= _WRAPPED and line[:1].strip()
        joined += (" " if runs_on else "\n") + line.strip()
    return joined
