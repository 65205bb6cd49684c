"""Declaring a field once. The schema, files, forms and history read the declaration."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, get_args, get_type_hints


class Sheet(StrEnum):
    """The draft card's two forms. A form holds five fields."""

    WORDS = "words"
    SOURCE = "source"


@dataclass(frozen=True, slots=True)
class About:
    # Its name in history. Without one, history does not show it.
    title: str | None = None
    # The most characters of text.
    limit: int | None = None
    multiline: bool = False
    # The headings that give it in a file, the earlier winning. With any, the CSV export has it.
    headings: str = ""
    editable: bool = False
    # The form in which it is typed, and the help shown there.
    sheet: Sheet | None = None
    hint: str | None = None
    # It holds a member's id, which exports write as text and `forget` removes.
    member: bool = False


@dataclass(frozen=True, slots=True)
class Declared:
    type: Any
    optional: bool
    about: About


def declared(record: type) -> dict[str, Declared]:
    plain, annotated = get_type_hints(record), get_type_hints(record, include_extras=True)
    return {
        name: Declared(
            next(iter(get_args(hint)), hint),
            type(None) in get_args(hint),
            getattr(annotated[name], "__metadata__", [About()])[0],
        )
        for name, hint in plain.items()
    }
