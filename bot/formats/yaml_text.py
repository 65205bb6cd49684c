"""YAML as plain lists, maps and strings, within the limits that JSON has."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, cast

import yaml

from bot.domain.errors import Refusal
from bot.domain.text import shorten
from bot.formats.entries import DEEPEST_NESTING, MOST_ROWS, check_rows, too_deep

# The base loaders keep every scalar a string, so the keyword NO does not become False.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_EVENTS_A_ROW = 24
_NULLS = ("", "~", "null", "Null", "NULL")


class BrokenYaml(Refusal):
    """The text is not YAML, or not sound YAML."""


def load(text: str) -> Any:
    """Several documents are given as a list."""
    try:
        events = _within_limits(yaml.parse(text, _LOADER))
        documents = []
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                documents.append(_plain(event, events))
                check_rows(len(documents))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise BrokenYaml(
            f"The YAML is broken{f' at line {mark.line + 1}' if mark else ''}. Export it again, or "
            "put quote marks around any value that holds a colon."
        ) from None
    documents = [one for one in documents if one is not None]
    if len(documents) == 1:
        return documents[0]
    return [item for one in documents for item in (one if isinstance(one, list) else [one])]


def _within_limits(events: Iterable[Any]) -> Iterator[Any]:
    depth = 0
    anchors = set()
    for count, event in enumerate(events):
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:  # Markdown's emphasis, and not YAML.
                raise yaml.MarkedYAMLError(problem_mark=cast(Any, event.start_mark))
            raise Refusal(
                "The YAML uses aliases, which can expand without limit. Write the values out."
            )
        if isinstance(event, yaml.NodeEvent):
            anchors.add(event.anchor)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            raise too_deep()
        if count > MOST_ROWS:
            check_rows(count // _EVENTS_A_ROW)
        yield event


def _plain(event: Any, events: Iterator[Any]) -> Any:
    """Built straight from the events, which count as they come: a tree of nodes would not."""
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in _NULLS else event.value
    is_list = isinstance(event, yaml.SequenceStartEvent)
    items: list[Any] = []
    found: dict[str, Any] = {}
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        check_rows(len(items) + len(found) + 1)
        value = _plain(inner, events)
        if is_list:
            items.append(value)
            continue
        name = sys.intern(inner.value) if isinstance(inner, yaml.ScalarEvent) else "?"
        if name in found:  # A loader would keep the last, and lose a quote without a word.
            raise BrokenYaml(
                f"The YAML repeats “{shorten(name, 40)}” at line {inner.start_mark.line + 1}. "
                "Start each record with a dash."
            )
        found[name] = _plain(next(events), events)
    return items if is_list else found
