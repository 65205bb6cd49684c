"""Typed quotes, one to a line. The last resort for any text."""

import csv
import re
from collections.abc import Iterator
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.statements import State, Statement
from bot.formats import typed
from bot.formats.entries import Entry, Item, Skip
from bot.formats.upload import Upload, check_rows

NAME = "Typed quotes"
ORDER = 100

_SOMETHING_ELSE = re.compile(r"\s*(<[!?a-zA-Z]|%PDF|\{\\rtf|WEBVTT)")
_TITLE = re.compile(r"\W*(\w+ )?(quotes?|text|statements?)\b[\W\d]*", re.IGNORECASE)
_CREDIT_LINE = re.compile(r"[-–—―~]{1,2}\s*[^\s\"“'‘][^:\"“]{0,80}")


def recognises(upload: Upload) -> bool:
    return not _SOMETHING_ELSE.match(upload.text)


def read(upload: Upload, today: date) -> Iterator[Item]:
    check_rows(upload.text.count("\n") // 3)
    lines = _with_credits_joined(upload.text)
    check_rows(len(lines))
    if _is_table([line for _, line in lines[:50]]):
        raise Refusal(
            "This looks like a table, but no column is headed quote, text or statement. "
            "Add a header row, such as: quote, speaker."
        )
    parsed = [typed.parse(line, today, {}) for _, line in lines]
    # In a list of bare sayings every line is one; among marked quotes, a bare line is a heading.
    bare_lines_count = sum(map(bool, parsed)) * 2 < len(parsed)
    for (number, line), statement in zip(lines, parsed, strict=True):
        row = f"line {number}"
        if number == lines[0][0] and _TITLE.fullmatch(line):
            yield Skip(row, "It is the list's title.")
        elif statement or (bare_lines_count and re.search(r"\w", line)):
            yield Entry(row, statement or Statement(quote=line, state=State.LISTED))
        else:
            yield Skip(
                row,
                "It has no quote marks and no speaker. If it is a quote, put it in quote marks.",
            )


def _with_credits_joined(text: str) -> list[tuple[int, str]]:
    """A name on the line below a marked quote belongs to that quote."""
    lines: list[tuple[int, str]] = []
    previous = ""
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        under_block = (
            previous.startswith(">") and line and line[0] not in "\"“'‘>" and ":" not in line
        )
        if under_block or (previous[-1:] in tuple("\"”'’") and _CREDIT_LINE.fullmatch(line)):
            lines[-1] = (lines[-1][0], f"{lines[-1][1]}\n{line}")
        elif line:
            lines.append((number, line))
        previous = line or previous
    return lines


def _is_table(lines: list[str]) -> bool:
    for separator in ",;\t":
        try:
            widths = {len(row) for row in csv.reader(lines, delimiter=separator)}
        except csv.Error:
            continue
        unspaced = all(
            re.search(rf"{separator}(?![\s\d\"”'’-])|{separator}\"\w", line) for line in lines
        )
        if len(lines) > 1 and len(widths) == 1 and widths != {1} and unspaced:
            return True
    return False
