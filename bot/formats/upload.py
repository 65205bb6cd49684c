"""A file's content, in each of the forms that readers ask for, worked out once."""

import gzip
import re
import zlib
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from itertools import islice
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.files import MEGABYTE, TooLarge, check_size, decode, parse_json, unwrapped
from bot.formats import sizes, tables, yaml_text
from bot.formats.choosing import Chosen
from bot.formats.columns import column_name
from bot.formats.entries import (
    DEEPEST_NESTING,
    LARGEST_FILE,
    LARGEST_UNPACKED,
    MOST_ROWS,
    USE_THE_TERMINAL,
)
from bot.formats.entries import check_rows as check_rows
from bot.formats.entries import too_deep as too_deep
from bot.formats.tables import Table

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_JSON_LINES = re.compile(r"^\{.*\}[ \t]*\n\s*^\{", re.MULTILINE)
_FILLED_LINE = re.compile(r"\S[^\n]*")
_GZIP = b"\x1f\x8b"
_OURS = re.compile(rb'\s*(\xef\xbb\xbf)?\{\s*"format":\s*"wisdom-ledger/')


class Upload:
    def __init__(
        self, data: bytes, *, any_export: bool = False, chosen: Chosen | None = None
    ) -> None:
        """With `any_export`, our own JSON is taken at any size."""
        self.chosen = chosen or {}
        is_ours = is_own_export(data)
        self.unlimited = any_export and is_ours
        try:
            if not self.unlimited:
                check_size(len(data), LARGEST_FILE)
            most = None if self.unlimited else LARGEST_UNPACKED
            self.data = _unzipped(data, most) if data.startswith(_GZIP) else data
            self.is_workbook = self.data.startswith(b"PK\x03\x04")
            if not (self.unlimited or self.is_workbook):
                sizes.check_text(self.data, is_json=_opens_as_json(self.data))
        except TooLarge:
            if is_ours:
                raise Refusal(
                    f"This export is too large to import here. {USE_THE_TERMINAL}"
                ) from None
            raise

    @cached_property
    def text(self) -> str:
        """Empty for a workbook."""
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise Refusal(
                "This is an old or password-protected Office file. Save it as plain .xlsx or CSV."
            )
        if self.is_workbook:
            return ""
        text = decode(self.data)
        self.data = b""  # Up to 200 MB, which no reader of text needs again.
        return unwrapped(text)

    @cached_property
    def is_json_lines(self) -> bool:
        return self.text.lstrip().startswith("{") and bool(_JSON_LINES.search(self.text, 0, 50_000))

    @cached_property
    def json(self) -> Any:
        """None unless the whole file is one JSON value."""
        if self.is_json_lines or not _JSON.match(self.text):
            return None
        if not self.unlimited:  # Blank lines or a comment may have hidden it from the first count.
            sizes.check_count(sum(map(self.text.count, ",[{")), sizes.MOST_JSON_VALUES, "values")
        document = parse_json(self.text)
        check_nesting(document)
        return document

    @cached_property
    def json_lines(self) -> list[tuple[str, Any]]:
        """Each line's label and value; a refusal stands in for a broken line."""
        lines = list(islice(_FILLED_LINE.finditer(self.text), MOST_ROWS + 1))
        check_rows(len(lines))
        values = []
        number, counted = 1, 0
        for line in lines:
            number, counted = number + self.text.count("\n", counted, line.start()), line.start()
            try:
                check_nesting(value := parse_json(line[0]))
            except Refusal as refusal:
                value = refusal
            values.append((f"line {number}", value))
        return values

    @cached_property
    def yaml(self) -> Any:
        return yaml_text.load(self.text)

    @cached_property
    def tables(self) -> list[Table]:
        if self.is_workbook:
            return tables.from_workbook(self.data, self.chosen)
        return tables.from_text(self.text, self.chosen)

    @cached_property
    def unnamed_tables(self) -> list[Table]:
        """For a file in which no header names the quote."""
        if self.is_workbook:
            return list(map(tables.with_header, self.tables))
        return tables.unnamed(self.text)

    def has_columns(self, *names: str) -> bool:
        return any(set(names) <= set(map(column_name, table.header)) for table in self.tables)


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


def _opens_as_json(data: bytes) -> bool:
    return _JSON.match(data[:4096].replace(b"\x00", b"").decode("ascii", "ignore")) is not None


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
