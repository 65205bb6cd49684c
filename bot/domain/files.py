"""What every reader of users' files needs: text from bytes, JSON from text, and size limits."""

import json
import re
from math import inf
from typing import Any

from charset_normalizer import from_bytes

from bot.domain.errors import Refusal

MEGABYTE = 1024 * 1024


class TooLarge(Refusal):
    """A file is past a stated limit."""


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(
            f"The file is {size / MEGABYTE:,.1f} MB, and the limit is {limit // MEGABYTE} MB. "
            "Split it into smaller files."
        )


def decode(data: bytes) -> str:
    """Text with plain line ends."""
    # Judging how natural the text looks refuses emoji and garbles rare names, so it is given
    # next to nothing to judge: what is valid UTF-8 is then always UTF-8.
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=encodings).best()
    if best is None or "\x00" in (text := str(best)):
        raise Refusal("This file is not text that I can read. Save it as UTF-8 text and try again.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unwrapped(text: str) -> str:
    """Without the code fence of a chat message, a terminal's colours, or a comment above JSON."""
    text = re.sub(r"\x1b\[[0-9;]*[mK]", "", text)
    if text.lstrip().startswith("```") and text.rstrip().endswith("```"):
        text = text.strip().removesuffix("```").partition("\n")[2]
    return re.sub(r"\A\s*(?://.*\n)+(?=\s*[\[{])", "", text)


def parse_json(text: str) -> Any:
    try:
        # Calling back into Python lets other threads run during a large file.
        return json.loads(text, object_hook=lambda record: record)
    except json.JSONDecodeError as error:
        raise Refusal(
            f"The JSON is broken at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Export the file again."
        ) from None
    except (RecursionError, ValueError):
        raise Refusal(
            "The JSON is nested too deeply or holds an enormous number. Export it as a flat list."
        ) from None
