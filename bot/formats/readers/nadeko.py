"""NadekoBot's quote export: a YAML map from keyword to a list of `{id, an, aid, txt}`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from bot.domain.errors import Refusal
from bot.domain.statements import State, Statement
from bot.domain.text import mentioned_member, shorten
from bot.formats import typed
from bot.formats.entries import Entry, Item, Skip
from bot.formats.upload import Upload

NAME = "NadekoBot YAML"
ORDER = 50

_SHAPE = re.compile(r"^\S[^\n]{0,200}:[ \t]*(?:&\S+[ \t]*)?\n\s*- ", re.MULTILINE)
_EMBED = re.compile(r'\s*\{\s*"\w+"\s*:.*\}\s*', re.DOTALL)


def recognises(upload: Upload) -> bool:
    opening = upload.text[:20_000]
    return bool(not upload.chosen and _SHAPE.search(opening) and re.search(r"\btxt:", opening))


def read(upload: Upload, today: date) -> Iterator[Item]:
    if not isinstance(upload.yaml, dict):
        raise Refusal(
            "The YAML is not a map from keyword to quotes. Export it from NadekoBot again."
        )
    position = 0
    for keyword, quotes in upload.yaml.items():
        for quote in quotes if isinstance(quotes, list) else [quotes]:
            position += 1
            row = f"entry {position} ({shorten(str(keyword), 30)})"
            if not isinstance(quote, dict) or not isinstance(text := quote.get("txt"), str):
                yield Skip(row, "It has no txt.")
                continue
            if _EMBED.fullmatch(text):
                yield Skip(row, "It is an embed's layout, not a quote.")
                continue
            # `an` and `aid` are who added it. A speaker is known only if the text names one.
            statement = typed.parse(text, today, {}) or Statement(quote=text, state=State.LISTED)
            adder = mentioned_member(f"<@{quote.get('aid')}>") or None
            note = " ".join(
                filter(None, [statement.note, f"Keyword: {shorten(str(keyword), 100)}"])
            )
            yield Entry(row, replace(statement, submitted_by=adder, note=note))
