"""Reading a message as a member would, and holding it to Discord's limits."""

import re

from simcord.components import walk_components

from bot.ui.text import width


def parts(message):
    message = getattr(message, "response", None) or message
    return list(
        walk_components([c if isinstance(c, dict) else c.to_dict() for c in message.components])
    )


def raw(message):
    shown = "\n".join(part["content"] for part in parts(message) if part["type"] == 10)
    return shown or (getattr(message, "response", None) or message).content or ""


def text(message):
    """What is shown, with backslash escapes applied."""
    return re.sub(r"\\([^\w\s]|_)", r"\1", raw(message))


def labels(message):
    return [part["label"] for part in parts(message) if part["type"] == 2]


def ids(message):
    return [part["custom_id"] for part in parts(message) if "custom_id" in part]


def id_of(message, fragment):
    return next(one for one in ids(message) if fragment in one)


def numbers(message):
    return [int(number) for number in re.findall(r"\*\*#(\d+)\*\* ·", raw(message))]


def form_values(result):
    boxes = (part.get("component") for part in result.modal["components"])
    return {box["custom_id"]: box.get("value") or "" for box in boxes if box}


def assert_within_limits(message):
    found = parts(message)
    assert len(found) <= 40
    assert sum(width(part["content"]) for part in found if part["type"] == 10) <= 4000
    assert len(raw(message).encode()) < 10_000
    assert len(set(ids(message))) == len(ids(message))
    assert all(width(one) <= 100 for one in ids(message))
    assert all(0 < width(one) <= 80 for one in labels(message))
    for part in found:
        assert all(0 < width(option["label"]) <= 100 for option in part.get("options", ()))
