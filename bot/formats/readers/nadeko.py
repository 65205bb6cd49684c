"""NadekoBot's quote export: a YAML map from keyword to a list of `{id, an, aid, txt}`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

import yaml

from bot.domain.errors import Refusal
from bot.domain.statements import State, Statement
from bot.domain.text import mentioned_member, shorten
from bot.formats import typed
from bot.formats.entries import DEEPEST_NESTING, MOST_ROWS, Entry, Item, Skip
from bot.formats.upload import Upload, check_rows, too_deep

NAME = "NadekoBot YAML"
ORDER = 50

# The base loaders keep every scalar a string, so the keyword NO does not become False.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_SHAPE = re.compile(r"^\S[^\n]{0,200}:[ \t]*(?:&\S+[ \t]*)?\n\s*- |^\S+: +&\S+ +\[", re.MULTILINE)
_EVENTS_A_ROW = 12


def recognises(upload: Upload) -> bool:
    shape = _SHAPE.search(upload.text, 0, 20_000)
    return shape is not None and (
        "&" in shape[0] or re.search(r"\b(txt|aid):", upload.text[:20_000]) is not None
    )


def read(upload: Upload, today: date) -> Iterator[Item]:
    position = 0
    for keyword, quotes in _load(upload.text).items():
        for quote in quotes if isinstance(quotes, list) else [quotes]:
            position += 1
            row = f"entry {position} ({shorten(str(keyword), 30)})"
            if not isinstance(quote, dict) or not isinstance(text := quote.get("txt"), str):
                yield Skip(row, "It has no txt.")
                continue
            # `an` and `aid` are who added it. A speaker is known only if the text names one.
            statement = typed.parse(text, today, {}) or Statement(quote=text, state=State.LISTED)
            adder = mentioned_member(f"<@{quote.get('aid')}>") or None
            note = " ".join(
                filter(None, [statement.note, f"Keyword: {shorten(str(keyword), 100)}"])
            )
            yield Entry(row, replace(statement, submitted_by=adder, note=note))


def _load(text: str) -> dict[Any, Any]:
    try:
        depth = 0
        for count, event in enumerate(yaml.parse(text, _LOADER)):
            if isinstance(event, yaml.AliasEvent):
                raise Refusal(
                    "The YAML uses aliases, which can expand without limit. Export it from "
                    "NadekoBot again."
                )
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                event, yaml.CollectionEndEvent
            )
            if depth > DEEPEST_NESTING:
                raise too_deep()
            if count > MOST_ROWS:
                check_rows(count // (2 * _EVENTS_A_ROW))
        document = yaml.load(text, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal(
            f"The YAML is broken{f' at line {mark.line + 1}' if mark else ''}. Export it again."
        ) from None
    if not isinstance(document, dict):
        raise Refusal(
            "The YAML is not a map from keyword to quotes. Export it from NadekoBot again."
        )
    return document
