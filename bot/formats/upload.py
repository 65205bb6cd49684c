"""A file's content, in each of the forms that readers ask for, worked out once."""

import gzip
import re
import zlib
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE, TooLarge, check_size, decode, parse_json, unwrapped
from bot.formats import tables
from bot.formats.entries import (
    DEEPEST_NESTING,
    LARGEST_FILE,
    LARGEST_UNPACKED,
    MOST_ROWS,
    USE_THE_TERMINAL,
)

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_JSON_LINES = re.compile(r"^\{.*\}[ \t]*\n\s*^\{", re.MULTILINE)
_GZIP = b"\x1f\x8b"
_OURS = re.compile(rb'\s*(\xef\xbb\xbf)?\{\s*"format":\s*"wisdom-ledger/')


class Upload:
    def __init__(self, data: bytes, *, any_export: bool = False) -> None:
        """With `any_export`, our own JSON is taken at any size."""
        is_ours = is_own_export(data)
        self.unlimited = any_export and is_ours
        try:
            if not self.unlimited:
                check_size(len(data), LARGEST_FILE)
            most = None if self.unlimited else LARGEST_UNPACKED
            self.data = _unzipped(data, most) if data.startswith(_GZIP) else data
        except TooLarge:
            if is_ours:
                raise Refusal(
                    f"This export is too large to import here. {USE_THE_TERMINAL}"
                ) from None
            raise
        self.is_workbook = self.data.startswith(b"PK\x03\x04")

    @cached_property
    def text(self) -> str:
        """Empty for a workbook."""
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise Refusal(
                "This is an old or password-protected Office file. Save it as plain .xlsx or CSV."
            )
        return "" if self.is_workbook else unwrapped(decode(self.data))

    @cached_property
    def is_json_lines(self) -> bool:
        return self.text.lstrip().startswith("{") and bool(_JSON_LINES.search(self.text, 0, 50_000))

    @cached_property
    def json(self) -> Any:
        """None unless the whole file is one JSON value."""
        if self.is_json_lines or not _JSON.match(self.text):
            return None
        document = parse_json(self.text)
        check_nesting(document)
        return document

    @cached_property
    def tables(self) -> list[tables.Table]:
        return tables.from_workbook(self.data) if self.is_workbook else tables.from_text(self.text)


def check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(DEEPEST_NESTING):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
            if isinstance(child, dict | list)
        ]
    if level:
        raise too_deep()


def too_deep() -> Refusal:
    return Refusal(
        f"The file is nested more than {DEEPEST_NESTING} levels deep. Export it as a flat list."
    )


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise tables.too_many_rows()


def is_own_export(data: bytes) -> bool:
    """The first kilobytes are enough to tell."""
    opening = data[:4096]
    if opening.startswith(_GZIP):
        with suppress(zlib.error):
            opening = zlib.decompressobj(wbits=31).decompress(opening, 4096)
    return _OURS.match(opening) is not None


def _unzipped(data: bytes, most: int | None) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=BytesIO(data)).read(most + 1 if most else -1)
    except (OSError, EOFError, zlib.error):
        raise Refusal("The compressed file is damaged. Download or export it again.") from None
    if most and len(unpacked) > most:
        raise TooLarge(
            f"The file unpacks to more than {most // MEGABYTE} MB. Split it into smaller files."
        )
    return unpacked
