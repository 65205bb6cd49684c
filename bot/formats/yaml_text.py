"""YAML as plain lists, maps and strings, within the limits that JSON has."""

from typing import Any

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
        _check_limits(text)
        documents = [_plain(node) for node in yaml.compose_all(text, _LOADER)]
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


def _check_limits(text: str) -> None:
    depth = 0
    anchors = set()
    for count, event in enumerate(yaml.parse(text, _LOADER)):
        if isinstance(event, yaml.AliasEvent):
            if event.anchor in anchors:  # Otherwise it is Markdown's emphasis, and not YAML.
                raise Refusal(
                    "The YAML uses aliases, which can expand without limit. Write the values out."
                )
        elif isinstance(event, yaml.NodeEvent):
            anchors.add(event.anchor)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST_NESTING:
            raise too_deep()
        if count > MOST_ROWS:
            check_rows(count // _EVENTS_A_ROW)


def _plain(node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in _NULLS else node.value
    if isinstance(node, yaml.SequenceNode):
        return list(map(_plain, node.value))
    found = {}
    for key, value in node.value:
        name = key.value if isinstance(key, yaml.ScalarNode) else "?"
        if name in found:  # A loader would keep the last, and lose a quote without a word.
            raise BrokenYaml(
                f"The YAML repeats “{shorten(name, 40)}” at line {key.start_mark.line + 1}. "
                "Start each record with a dash."
            )
        found[name] = _plain(value)
    return found
