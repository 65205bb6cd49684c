"""The draft card and its forms."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.actions.drafting import Draft, Mode
from bot.domain.dates import spell
from bot.domain.statements import CERTAINTY_SCALE, DEBATE_SCALE, LIMITS, Kind
from bot.ui import parts
from bot.ui.findings import finding_lines
from bot.ui.parts import Card, Form, Press, button, custom_id, field, row
from bot.ui.statements import added, citation, place, small, speaker
from bot.ui.text import MESSAGE_LIMIT, clip, lines, quoted, width

NONE = "none"
_KIND_HINTS = {
    Kind.OPINION: "A view; never resolved",
    Kind.WHAT_IF: "A hypothetical; never resolved",
    Kind.ASSERTION: "A claim of fact; supported or contradicted",
    Kind.PREDICTION: "A claim about the future; holds up or not",
}


class Sheet(StrEnum):
    """The card's two forms. A form holds five fields."""

    WORDS = "words"
    SOURCE = "source"


def _menu(
    draft: Draft, name: str, choices: Sequence[tuple[str, str, str | None]]
) -> ui.ActionRow[Any] | None:
    current = str(getattr(draft.statement, name) or NONE)
    options = [
        discord.SelectOption(value=value, label=text, description=hint, default=value == current)
        for value, text, hint in choices
    ]
    return row(ui.Select(custom_id=custom_id(Press.DRAFT_SET, draft.token, name), options=options))


def _rating_menu(
    draft: Draft, name: str, title: str, scale: Sequence[str]
) -> ui.ActionRow[Any] | None:
    levels = [(str(level), f"{title} {level}: {text}", None) for level, text in enumerate(scale, 1)]
    return _menu(draft, name, [(NONE, f"{title}: unrated", None), *levels])


def _save_label(draft: Draft) -> str:
    failed = draft.finding is not None and draft.finding.contradicts
    return {
        Mode.CAPTURE: "Save to the Ledger" if draft.statement.in_ledger else "Save to the wall",
        Mode.REVIEW: "Approve anyway, and vouch" if failed else "Approve",
        Mode.EDIT: "Save changes",
        Mode.OVERRIDE: "List anyway, and vouch" if failed else "List it",
    }[draft.mode]


def _title(draft: Draft, waiting: int | None) -> str:
    number = draft.statement.number
    return {
        Mode.CAPTURE: "Save this quote",
        Mode.REVIEW: f"Review #{number}" + (f" · {waiting:,} waiting" if waiting else ""),
        Mode.EDIT: f"Edit #{number}",
        Mode.OVERRIDE: "Not listed yet: check the finding",
    }[draft.mode]


def _warning(draft: Draft) -> str | None:
    new, old = draft.statement, draft.original
    if draft.from_private_channel:
        return "🔒 Not everyone can read the channel that this message is in."
    if width(new.quote) > LIMITS["quote"] and draft.mode is Mode.CAPTURE:
        return f"✂️ A quote holds {LIMITS['quote']:,} characters. Trim it with **Edit words**."
    reset = (new.quote, new.speaker) != (old.quote, old.speaker) and draft.mode is not Mode.CAPTURE
    if reset and not (draft.finding and draft.finding.passed):
        return "-# New words or a new speaker reset that check. Saving vouches for them."
    return None


def draft_card(draft: Draft, *, lead: str | None = None, waiting: int | None = None) -> Card:
    statement, token = draft.statement, draft.token
    top = lines(
        lead,
        f"### {_title(draft, waiting)}",
        statement.headline and f"**{clip(statement.headline, 250)}**",
    )
    details = lines(
        f"— {speaker(statement, 100)}",
        statement.note and small(f"Note: {clip(statement.note, 200)}"),
        small(
            f"Goes {place(statement)}",
            f"due {spell(statement.due)}" if statement.due else None,
            citation(statement, brief=True),
            added(statement),
        ),
        _warning(draft),
    )
    finding = finding_lines(draft.finding, 600) if draft.finding else ""
    room = MESSAGE_LIMIT - width(top + details + finding) - 100
    whole = "\n".join(quoted(statement.quote))
    if width(whole) > room:
        whole = f"> {clip(statement.quote, room)}\n-# **Edit words** shows all of it."
    kinds = [(str(kind), f"Kind: {kind}", hint) for kind, hint in _KIND_HINTS.items()]
    wall = "Keep off the wall" if statement.on_wall else "Put on the wall too"
    reviewing = draft.mode is Mode.REVIEW
    return Card(
        lines(top, whole, details),
        finding,
        _menu(draft, "kind", [(NONE, "Kind: none", "A plain quote for the wall"), *kinds]),
        _rating_menu(draft, "certainty", "Certainty", CERTAINTY_SCALE),
        _rating_menu(draft, "debate", "Debate potential", DEBATE_SCALE),
        row(
            button("Edit words", Press.DRAFT_EDIT, token, Sheet.WORDS),
            button("Edit source", Press.DRAFT_EDIT, token, Sheet.SOURCE)
            if draft.mode is not Mode.CAPTURE
            else None,
            button(wall, Press.DRAFT_WALL, token) if statement.in_ledger else None,
        ),
        row(
            button(_save_label(draft), Press.DRAFT_SAVE, token, style=ButtonStyle.success),
            button("Reject", Press.REJECT, token, style=ButtonStyle.danger) if reviewing else None,
            button("Skip", Press.SKIP, token)
            if reviewing
            else button("Cancel", Press.CANCEL, token),
        ),
        colour=parts.RED if draft.finding and draft.finding.contradicts else parts.GOLD,
    )


def draft_form(draft: Draft, sheet: Sheet) -> Form:
    statement = draft.statement

    def box(name: str, title: str, hint: str | None = None, **options: bool) -> ui.Label[Any]:
        value = draft.typed.get(name, str(getattr(statement, name) or ""))
        return field(name, title, value, limit=LIMITS.get(name, 40), hint=hint, **options)

    capturing = draft.mode is Mode.CAPTURE
    if sheet is Sheet.SOURCE:
        boxes = [
            box("source", "Source title"),
            box("link", "Link"),
            box("said", "Date said", "Such as 1 March 2026"),
        ]
    else:
        trim = "Delete what you don't want. Put … where you cut from the middle."
        boxes = [
            box("quote", "Words", trim if capturing else None, required=True, long=True),
            *([] if capturing else [box("speaker", "Speaker")]),
            box("headline", "Headline", "The claim in one line. It puts the quote in the Ledger."),
            box("due", "Due date", "For a prediction: 1 March 2027, in 6 months, Q2 2027"),
            box("note", "Note", "Context to show beside the quote", long=True),
        ]
    return Form(f"Edit {sheet}", custom_id(Press.DRAFT_FORM, draft.token), boxes)


def share_card(draft: Draft) -> Card:
    return Card(
        lines(
            "### 🔒 Share this more widely?",
            f"> {clip(draft.statement.quote, 500)}",
            "It comes from a channel that not everyone can read. Once listed, the whole server "
            "can.",
        ),
        row(
            button("Yes, share it", Press.DRAFT_SHARE, draft.token, style=ButtonStyle.danger),
            button("Cancel", Press.CANCEL, draft.token),
        ),
        colour=parts.RED,
    )
