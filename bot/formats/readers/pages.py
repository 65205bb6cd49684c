"""A wall or ledger page saved as text."""

import re
from collections.abc import Iterator
from datetime import date

from bot.domain.statements import State, Statement
from bot.formats.entries import Entry, Item, Skip
from bot.formats.upload import Upload, check_rows

NAME = "Wall or ledger page"
ORDER = 70

_TITLE = re.compile(r"^\W*(?:the )?(wisdom wall|ledger)\W*$", re.IGNORECASE)
_HEADING = re.compile(r"([^:]{1,80}): +(.+)")
_CREDITED = re.compile(r'^[“"].*[”"] *[-–—~][^“”"]+$')
_EXPLANATION_LINES = 2


def _lines(text: str) -> list[tuple[int, str]]:
    return [
        (number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()
    ]


def _title_at(lines: list[tuple[int, str]]) -> int | None:
    return next((at for at, (_, line) in enumerate(lines[:3]) if _TITLE.match(line)), None)


def recognises(upload: Upload) -> bool:
    opening = _lines(upload.text[:10_000])
    has_quotes = any(line[0] in '“"' and line[-1] in '”"' for _, line in opening)
    has_credits = any(_CREDITED.search(line) for _, line in opening)
    return _title_at(opening) is not None and has_quotes and not (has_credits or upload.tables)


def read(upload: Upload, today: date) -> Iterator[Item]:
    check_rows(upload.text.count("\n") // 6)
    lines = _lines(upload.text)
    check_rows(len(lines) // 3)
    title = _title_at(lines) or 0
    is_ledger = "ledger" in lines[title][1].lower()
    at = title + 1
    while at < len(lines):
        number, line = lines[at]
        row, following = f"line {number}", lines[at + 1][1] if at + 1 < len(lines) else " "
        heading = (
            _HEADING.fullmatch(line)
            if is_ledger and line[0] not in '“"' and following[0] in '“"'
            else None
        )
        start = at + bool(heading)
        if lines[start][1][0] not in '“"':
            if not (is_ledger and at <= title + _EXPLANATION_LINES):
                yield Skip(row, "It is not part of a quote.")
            at += 1
            continue
        end = start
        while (
            lines[end][1][-1] not in '”"'
            and end + 1 < len(lines)
            and not _opens_entry(lines, end + 1, is_ledger)
        ):
            end += 1
        text = "\n".join(line for _, line in lines[start : end + 1])
        if len(text) > 1 and text[-1] in '”"':
            speaker, headline = heading.groups() if heading else (None, None)
            yield Entry(
                row,
                Statement(quote=text[1:-1], speaker=speaker, headline=headline, state=State.LISTED),
            )
        else:
            yield Skip(row, "Its quote has no closing mark.")
        at = end + 1


def _opens_entry(lines: list[tuple[int, str]], at: int, is_ledger: bool) -> bool:
    if is_ledger and at + 1 < len(lines) and _HEADING.fullmatch(lines[at][1]):
        at += 1
    return lines[at][1][0] in '“"'
