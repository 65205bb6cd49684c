"""Reading a line of chat, such as `/ledger certainty:1 debate:5`, as a slash command."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from discord import AppCommandOptionType as Type
from discord.app_commands import Command, Parameter

from bot.domain.errors import Refusal

AnyCommand = Command[Any, ..., Any]
# The members, channels and roles that an option can name, each under its name.
Entities = Mapping[Type, Mapping[str, Any]]

_OPTION = re.compile(r"(?<!\S)([A-Za-z_]+):")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def read_line(
    line: str, commands: Mapping[str, AnyCommand], entities: Entities
) -> tuple[str, dict[str, Any]]:
    """The command's full name and its options, or a refusal that says what to type."""
    name, rest = _command(line.strip().removeprefix("/"), commands)
    options = {one.display_name: one for one in commands[name].parameters}
    texts = _split(name, rest, options)
    values = {key: _value(options[key], text, entities) for key, text in texts.items()}
    if missing := [f"{key}:" for key, one in options.items() if one.required and key not in texts]:
        raise Refusal(f"/{name} also needs {' and '.join(missing)}")
    return name, values


def _command(text: str, commands: Mapping[str, AnyCommand]) -> tuple[str, str]:
    for count in (2, 1):
        words = text.split(maxsplit=count)
        if (name := " ".join(words[:count]).lower()) in commands:
            return name, "".join(words[count:])
    words = text.lower().split()[:2] or [""]
    if family := [f"/{one}" for one in commands if one.startswith(f"{words[0]} ")]:
        guess = _guess("/" + " ".join(words), family) if len(words) > 1 else ""
        raise Refusal(f"/{words[0]} needs a second word.{guess} There is {', '.join(family)}.")
    known = [f"/{one}" for one in commands]
    guess = _guess(f"/{words[0]}", known) or _guess("/" + " ".join(words), known)
    raise Refusal(f"There is no /{words[0][:40]}.{guess} Type / to see every command.")


def _guess(typed: str, known: Iterable[str], cutoff: float = 0.75) -> str:
    close = get_close_matches(typed, list(known), 1, cutoff)
    return f" Did you mean {close[0]}?" if close else ""


def _split(name: str, text: str, options: Mapping[str, Parameter]) -> dict[str, str]:
    """A value runs up to the next option. One with no name is the first option's."""
    first = next(iter(options), "")
    texts: dict[str, str] = {}
    current, start = "", 0
    for match in _OPTION.finditer(text):
        key = match[1].lower()
        if key in options and key != current and key not in texts:
            texts[current] = text[start : match.start()].strip()
            current, start = key, match.end()
        elif key not in options:
            guess = _guess(key, options)
            holder = options.get(current or (first if match.start() else ""))
            in_prose = holder and holder.type is Type.string and not holder.choices
            if not in_prose or (guess and text[match.end() :][:1].strip()):
                raise Refusal(f"/{name} has no option {key[:40]}.{guess} {_usage(options)}")
    texts[current] = text[start:].strip()
    if bare := texts.pop(""):
        if not first or first in texts:
            raise Refusal(f"I can't tell which option “{bare[:40]}” is for. {_usage(options)}")
        texts[first] = bare
    return texts


def _usage(options: Iterable[str]) -> str:
    listed = " ".join(f"{key}:" for key in options)
    return f"It takes {listed}" if listed else "It takes no options."


def _value(option: Parameter, text: str, entities: Entities) -> Any:
    name = option.display_name
    if option.type is Type.attachment:
        raise Refusal("A file cannot be typed. Type /, pick the command from the list, and attach.")
    if not text:
        raise Refusal(f"Give {name}: a value, or leave it out.")
    if option.choices:
        return _one_of(name, text, {one.name: one.value for one in option.choices})
    if option.type is Type.boolean:
        return _one_of(name, text, _FLAGS)
    if option.type in entities:
        return _one_of(name, text.lstrip("@#"), entities[option.type])
    if option.type is Type.integer:
        low, high = option.min_value or 0, option.max_value or 2**53
        match = re.fullmatch(r"#?([0-9]{1,15})%?", text)
        if not (match and low <= int(match[1]) <= high):
            raise Refusal(f"{name}: takes a whole number from {low:,} to {high:,}.")
        return int(match[1])
    return text[1:-1] if re.fullmatch(r'"[^"]+"', text) else text


def _one_of(name: str, text: str, known: Mapping[str, Any]) -> Any:
    for key, value in known.items():
        if key.lower() == text.lower():
            return value
    raise Refusal(f"{name}: takes one of {', '.join(known)}.")
