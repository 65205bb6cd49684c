"""The pieces that cards are built from.

No view or form is kept in memory. A button's id says all that a press needs, so it works after a
restart, and `cogs.router` finds its handler.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.ui.text import escape, label, width

PREFIX = "wl"
CUSTOM_ID_LIMIT = 100
# Text after a quote or a list starts a new component, or some renderers run it into the block.
_AFTER_BLOCK = re.compile(r"^(> .*(?=\n(?!> ))|- .*(?=\n(?!- )))\n", re.MULTILINE)
# Marks the public card of /predict, which is redrawn as odds come in.
PREDICTION_CARD = 1000
# Marks a statement's full card, which is redrawn as votes come in.
FULL_CARD = 2000
GOLD, BLUE, GREEN, RED, GREY = 0xD9A441, 0x5B7FDB, 0x3BA55D, 0xD9534F, 0x80848E


class Press(StrEnum):
    """Posted messages hold these names for good: add to them, never rename."""

    PAGE = "page"
    DROP = "drop"
    WHY = "why"
    QUOTE = "quote"
    OPEN = "open"
    TURN = "turn"
    HISTORY = "history"
    SPEAKER = "speaker"
    SAID = "said"
    ODDS = "odds"
    ODDS_FORM = "odds-form"
    CHOOSE = "choose"
    VERDICT = "verdict"
    VERDICT_FORM = "verdict-form"
    REVIEW = "review"
    SKIP = "skip"
    REJECT = "reject"
    DRAFT_SET = "draft-set"
    DRAFT_MEMBER = "draft-member"
    DRAFT_WALL = "draft-wall"
    DRAFT_EDIT = "draft-edit"
    DRAFT_FORM = "draft-form"
    DRAFT_SAVE = "draft-save"
    DRAFT_SHARE = "draft-share"
    CANCEL = "cancel"
    SOURCES = "sources"
    NO_PING = "no-ping"
    NO_CURATOR_ROLE = "no-curator-role"
    FORGET = "forget"
    ERASE = "erase"
    IMPORT = "import"
    IMPORT_PRIVATE = "import-private"
    IMPORT_COLUMN = "import-column"
    IMPORT_PICKED = "import-picked"
    CITE = "cite"
    DRAFT_CITE = "draft-cite"
    CONFIRM = "confirm"
    CONTEXT = "context"
    SUGGEST = "suggest"
    PODCASTS = "podcasts"
    PICTURE = "picture"
    CORRECT = "correct"
    WITHDRAW = "withdraw"
    VOTE = "vote"
    REMIND = "remind"
    GUESS = "guess"
    NEXT_GUESS = "next-guess"
    PREVIEW = "preview"
    DRAFT_PROMPT = "draft-prompt"
    DRAFT_RELAY = "draft-relay"
    READ = "read"
    READ_PICK = "read-pick"
    DRAFT_MOVE = "draft-move"
    DRAFT_PERSON = "draft-person"


def custom_id(press: Press, *arguments: object) -> str:
    text = ":".join(map(str, (PREFIX, press, *arguments)))
    if width(text) > CUSTOM_ID_LIMIT:
        raise ValueError(f"The id of a {press} button is too long")
    return text


def button(
    text: str,
    press: Press,
    *arguments: object,
    style: ButtonStyle = ButtonStyle.secondary,
    disabled: bool = False,
) -> ui.Button[Any]:
    return ui.Button(
        label=label(text, 80),
        custom_id=custom_id(press, *arguments),
        style=style,
        disabled=disabled,
    )


def row(*items: ui.Item[Any] | None) -> ui.ActionRow[Any] | None:
    present = [item for item in items if item is not None]
    return ui.ActionRow(*present) if present else None


def rows(*items: ui.Item[Any] | None) -> list[ui.ActionRow[Any]]:
    """As many as it takes, at five buttons to a row."""
    present = [item for item in items if item is not None]
    return [ui.ActionRow(*present[start : start + 5]) for start in range(0, len(present), 5)]


def rule() -> ui.Separator[Any]:
    return ui.Separator()


Part = str | ui.Item[Any] | None


class Card(ui.LayoutView):
    def __init__(self, *parts: Part, colour: int | None = None) -> None:
        super().__init__(timeout=None)
        items: list[ui.Item[Any]] = []
        for part in filter(None, parts):
            if isinstance(part, str):
                items += map(
                    ui.TextDisplay, filter(str.strip, _AFTER_BLOCK.sub("\\1\0", part).split("\0"))
                )
            else:
                items.append(part)
        self._box: ui.Container[Any] = ui.Container(*items, accent_colour=colour)
        self.add_item(self._box)

    def mark(self, marker: int) -> "Card":
        """Set the component id, which Discord stores and returns but never shows."""
        self._box.id = marker
        return self

    def is_finished(self) -> bool:
        """Keeps discord.py from storing the view."""
        return True


def is_marked(message: discord.Message, marker: int) -> bool:
    return any(getattr(part, "id", None) == marker for part in message.components)


class Form(ui.Modal):
    def __init__(self, title: str, form_id: str, fields: Iterable[ui.Item[Any]]) -> None:
        super().__init__(title=label(title, 45), custom_id=form_id)
        for field in fields:
            self.add_item(field)

    def is_finished(self) -> bool:
        """Keeps discord.py from storing the form."""
        return True


def field(
    name: str,
    title: str,
    value: str | None = None,
    *,
    limit: int,
    hint: str | None = None,
    required: bool = False,
    long: bool = False,
) -> ui.Label[Any]:
    box: ui.TextInput[Any] = ui.TextInput(
        custom_id=name,
        default=value or None,
        max_length=min(max(limit, width(value or "")), 4000),
        required=required,
        style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
    )
    return ui.Label(text=title, description=hint and label(hint, 100), component=box)


def plain(text: str, colour: int | None = None) -> Card:
    """A card for text that may hold members' words, such as a refusal."""
    return Card(escape(text[:1500]), colour=colour)


def confirmation(text: str, yes: str, press: Press, *arguments: object, token: str = "-") -> Card:
    """`token` names the stored work that Cancel discards."""
    buttons = row(
        button(yes, press, *arguments, style=ButtonStyle.danger),
        button("Cancel", Press.CANCEL, token),
    )
    return Card(text, buttons, colour=RED)
