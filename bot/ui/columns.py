"""The menus in which an admin says which of a file's columns is which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from discord import SelectOption, ui

from bot.domain.errors import Refusal
from bot.formats.choosing import Chosen, Column
from bot.formats.columns import meanings
from bot.ui import parts
from bot.ui.parts import Card, Press, button, custom_id, row
from bot.ui.text import clip, label, lines

_TITLES = {"quote": "Quote", "speaker": "Speaker", "said": "Date said"}
_NONE = "-"
# A menu holds 25 options, and one of them is "none".
_MOST_COLUMNS = 24


@dataclass(frozen=True, slots=True)
class Picks:
    """A column for each menu. `code` is short enough to travel in a button's id."""

    columns: Sequence[Column]
    code: str

    @classmethod
    def first(cls, columns: Sequence[Column]) -> Self:
        """In a wide file, the columns with text come first."""
        if len(columns) > _MOST_COLUMNS:
            wordy = sorted(columns, key=lambda one: -sum(map(str.isalpha, one.sample)))
            columns = [one for one in columns if one in wordy[:_MOST_COLUMNS]]
        known = meanings([column.name for column in columns])
        return cls(columns, ".".join(str(known.get(field, _NONE)) for field in _TITLES))

    @property
    def positions(self) -> dict[str, str]:
        picked = self.code.split(".")
        if len(picked) != len(_TITLES) or {*picked} - {_NONE, *map(str, range(len(self.columns)))}:
            raise Refusal("That menu no longer works. Run /data import again.")
        return dict(zip(_TITLES, picked, strict=True))

    @property
    def chosen(self) -> Chosen:
        return {
            field: "" if at == _NONE else self.columns[int(at)].name
            for field, at in self.positions.items()
        }

    def picking(self, field: str, position: str) -> Self:
        """A column holds one thing, so it leaves any other menu that had it."""
        rest = {name: _NONE if at == position else at for name, at in self.positions.items()}
        return replace(self, code=".".join((rest | {field: position}).values()))


def menus(picks: Picks, token: str) -> list[parts.Part]:
    return [_menu(picks, token, field) for field in _TITLES]


def _menu(picks: Picks, token: str, field: str) -> parts.Part:
    title, current = _TITLES[field], picks.positions[field]
    options = [
        SelectOption(
            label=label(f"{title}: {column.name}", 100),
            value=str(at),
            description=label(column.sample, 100) or None,
            default=str(at) == current,
        )
        for at, column in enumerate(picks.columns)
    ]
    if field != "quote":
        options.append(SelectOption(label=f"{title}: none", value=_NONE, default=current == _NONE))
    menu_id = custom_id(Press.IMPORT_COLUMN, token, field, picks.code)
    return row(ui.Select(custom_id=menu_id, placeholder="Pick the quote's column", options=options))


def picker_card(picks: Picks, token: str, problem: str | None = None) -> Card:
    found = (
        f"**{clip(name, 40)}**: {clip(sample, 80) or '*empty*'}" for name, sample in picks.columns
    )
    return Card(
        "### Which column holds the quote?",
        lines(*found),
        problem and f"⚠️ {clip(problem, 400)}",
        *menus(picks, token),
        row(button("Cancel", Press.CANCEL, token)),
        colour=parts.GOLD,
    )
