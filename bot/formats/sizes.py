"""Limits that are counted on a file's bytes, before anything is built from them."""

import re
from zipfile import ZipFile

from bot.domain.files import MEGABYTE, TooLarge
from bot.formats.entries import LARGEST_FILE, LARGEST_UNPACKED

MOST_LINES = 3_000_000
MOST_CELLS = 10_000_000
MOST_JSON_VALUES = 6_000_000
# Of a workbook's XML: openpyxl lets go of elements only at the end of a row or of a string.
_MOST_ELEMENTS_AT_ONCE = 500_000
_ELEMENT_ENDS = (b"row>", b"si>")
_WIDE_LEADS = range(0xF0, 0xF5)
_TO_ASCII = bytes(range(128)) + b"x" * 128


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise TooLarge(
            f"The file has more than {limit:,} {things}, which is the limit. Split it into "
            "smaller files."
        )


def check_text(data: bytes, *, is_json: bool) -> None:
    if is_json:
        check_count(sum(map(data.count, b",[{")), MOST_JSON_VALUES, "values")
        return
    check_count(max(map(data.count, b"\n\r")), MOST_LINES, "lines")
    check_count(max(map(data.count, b",;\t|")), MOST_CELLS, "cells")


def check_workbook(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
        raise TooLarge(
            f"The workbook unpacks to more than {LARGEST_UNPACKED // MEGABYTE} MB. Save it as "
            "CSV, or split it."
        )
    total = ends = 0
    for member in archive.infolist():
        if re.search(r"/(media|embeddings|pivotCache)/|calcChain", member.filename):
            continue  # Never parsed.
        held = 0
        with archive.open(member) as part:
            while chunk := part.read(MEGABYTE):
                elements = chunk.count(b"<") - chunk.count(b"</")
                closed = sum(map(chunk.count, _ELEMENT_ENDS))
                held = elements + (0 if closed else held)
                total, ends = total + elements, ends + closed
                check_count(held, _MOST_ELEMENTS_AT_ONCE, "styles, links or cells in one place")
                check_count(ends, MOST_LINES, "rows and texts")
                check_count(total, 2 * MOST_CELLS, "XML elements")


def is_wide(data: bytes) -> bool:
    """One emoji makes Python keep every character of a text in four bytes."""
    is_utf16 = b"\x00" in data[:4096]  # It has half as many characters.
    return len(data) > LARGEST_FILE and not is_utf16 and any(map(data.count, _WIDE_LEADS))


def narrowed(data: bytes) -> bytes:
    """A stand-in with the same rows, which can be counted in a quarter of the memory."""
    return data.removeprefix(b"\xef\xbb\xbf").translate(_TO_ASCII)
