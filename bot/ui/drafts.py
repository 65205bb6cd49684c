"""The draft card and its forms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.actions.drafting import Draft, Mode
from bot.actions.examining import Ruling
from bot.domain.dates import spell, spell_position
from bot.domain.fields import Sheet as Sheet
from bot.domain.revising import same_name
from bot.domain.statements import (
    CERTAINTY_SCALE,
    DEBATE_SCALE,
    FIELDS,
    LIMITS,
    Kind,
    Objection,
    State,
    Statement,
)
from bot.queries import wording
from bot.ui import excerpts, parts, rich
from bot.ui.findings import finding_lines, lead_label, lead_lines
from bot.ui.parts import Card, Form, Press, button, custom_id, field, row, rule
from bot.ui.phrases import added, prompt, small, speaker
from bot.ui.statements import place
from bot.ui.text import MESSAGE_LIMIT, clip, dotted, lines, link, room_for

NONE = "none"
CAPTURE_FIELDS = ("quote", "headline", "due", "note")
_KIND_HINTS = {
    Kind.OPINION: "A view; never resolved",
    Kind.WHAT_IF: "A hypothetical; never resolved",
    Kind.ASSERTION: "A claim of fact; supported or contradicted",
    Kind.PREDICTION: "A claim about the future; holds up or not",
}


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


def _member_menu(draft: Draft) -> ui.ActionRow[Any] | None:
    if draft.mode is Mode.CAPTURE:  # A message's speaker is its author.
        return None
    menu_id = custom_id(Press.DRAFT_MEMBER, draft.token)
    return row(ui.UserSelect(custom_id=menu_id, placeholder="Change the speaker to a member"))


def _offer_buttons(draft: Draft) -> Iterator[ui.Button[Any]]:
    if relayed := draft.offers.relayed:
        other = draft.original if draft.is_relayed else relayed
        style = ButtonStyle.secondary if draft.is_relayed else ButtonStyle.primary
        yield button(f"Credit {other.speaker}", Press.DRAFT_RELAY, draft.token, style=style)
    if draft.statement.prompt or draft.offers.prompt:
        verb = "Drop" if draft.statement.prompt else "Keep"
        yield button(f"{verb} the message it answers", Press.DRAFT_PROMPT, draft.token)


def _save_label(draft: Draft) -> str:
    place = "the Ledger" if draft.statement.in_ledger else "the wall"
    plain, verb = {
        Mode.CAPTURE: (f"Save to {place}", "Save"),
        Mode.REVIEW: ("Keep", "Keep") if _is_listed(draft) else ("Approve", "Approve"),
        Mode.EDIT: ("Save changes", "Save"),
        Mode.CORRECT: ("Save changes", "Save"),
        Mode.OVERRIDE: ("List it", "List"),
        Mode.RESTORE: ("Restore", "Restore"),
        Mode.EXCERPT: (f"Save to {place}", "Save"),
    }[draft.mode]
    if not draft.concerns:
        return plain
    if Ruling(draft.statement, draft.finding, draft.lead).objection is Objection.CAVEAT:
        return f"{verb} as quoted"
    return f"{verb} anyway, and vouch" if _is_contradicted(draft) else f"{verb} anyway"


def _is_listed(draft: Draft) -> bool:
    return draft.original.state is State.LISTED


def _is_contradicted(draft: Draft) -> bool:
    return Ruling(draft.statement, draft.finding, draft.lead).reason in draft.concerns


def _title(draft: Draft, waiting: int | None) -> str:
    number = draft.statement.number
    return {
        Mode.CAPTURE: "Save this quote",
        Mode.EXCERPT: "Save this quote",
        Mode.REVIEW: dotted(
            f"Review #{number}",
            "listed, and checked since" if _is_listed(draft) else None,
            f"{waiting:,} waiting" if waiting else None,
        ),
        Mode.RESTORE: f"#{number} is not restored yet",
        Mode.EDIT: f"Edit #{number}",
        Mode.CORRECT: f"Correct #{number}",
        Mode.OVERRIDE: "Not listed yet: check the finding",
    }[draft.mode]


def _warnings(draft: Draft) -> Iterator[str]:
    new, old = draft.statement, draft.original
    if draft.from_private_channel:
        yield "🔒 Not everyone can read the channel that this message is in."
    if draft.mode is Mode.CAPTURE and len(new.quote) > LIMITS["quote"]:
        yield f"✂️ A quote holds {LIMITS['quote']:,} characters. Trim it with **Edit words**."
    if draft.offers.has_picture:
        yield "-# Its picture or file is left out: only the words are saved."
    if draft.offers.prompt_is_hidden:
        yield "-# To keep the message it answers, open **Save quote** on that, then on this again."
    if draft.is_relayed:
        yield "-# The message shows only who passed this on, so it rests on a curator's word."
    # A transcript's objection is shown in full below.
    shown_below = Ruling(new, draft.finding, draft.lead).reason
    yield from (f"⚠️ {clip(one, 350)}" for one in draft.concerns if one != shown_below)
    if not old.number or draft.mode is Mode.CORRECT:
        return
    if old.due and not new.due and not draft.concerns:
        yield f"-# Saving removes the due date, {spell(old.due)}."
    for before, after in ((old.speaker, new.speaker), (old.source, new.source)):
        if before != after and same_name(before, after) and old.listed_at:
            yield f"-# Saving spells it {clip(after or '', 80)} on every statement."
    unchecked = not new.quotation_basis or (new.speaker and not new.attribution_basis)
    if new.claim != old.claim and unchecked and _is_listed(draft):
        yield "-# This resets a check. Saving vouches for it."


def _origin(statement: Statement) -> str | None:
    """All of the source that saving will publish."""
    url, at = statement.link or statement.source_link, statement.at_seconds
    day = statement.said or statement.source_date
    return small(
        statement.source and clip(statement.source, 410),
        f"{'said' if statement.said else 'published'} {spell(day)}" if day else None,
        link(url, at) if url else None if at is None else f"at {spell_position(at)}",
        "machine-transcribed" if statement.machine_transcribed else None,
    )


def draft_card(draft: Draft, *, lead: str | None = None, waiting: int | None = None) -> Card:
    statement, token = draft.statement, draft.token
    before, after = excerpts.around(draft.finding)
    top = lines(
        lead,
        f"### {_title(draft, waiting)}",
        statement.headline and f"**{rich.line(statement.headline, 250, in_bold=True)}**",
        before,
        prompt(statement),
    )
    details = lines(
        dotted(f"— {speaker(statement, 100)}", excerpts.listening(draft)),
        after,
        statement.note and small(f"Note: {rich.line(statement.note, 520)}"),
        _origin(statement),
        small(
            f"{'Listed' if _is_listed(draft) else 'Goes'} {place(statement)}",
            f"due {spell(statement.due)}" if statement.due else None,
            added(statement, draft.names),
        ),
        small(wording.machine_filled(statement)),
        *_warnings(draft),
    )
    finding = finding_lines(draft.finding, 500, beside_quote=True) if draft.finding else ""
    finding = lead_lines(draft.lead, 500) if draft.lead else finding
    room = max(MESSAGE_LIMIT - room_for(top + details + finding) - 100, 50)
    whole = "\n".join(rich.blocks(wording.marked_up(replace(statement, shown_whole=True))))
    if room_for(whole) > room:
        whole = f"> {rich.line(statement.quote, room)}\n-# **Edit words** shows all of it."
    kinds = [(str(kind), f"Kind: {kind}", hint) for kind, hint in _KIND_HINTS.items()]
    wall = "Keep off the wall" if statement.on_wall else "Put on the wall too"
    reviewing = draft.mode is Mode.REVIEW
    cite = (
        button(lead_label(draft.lead), Press.DRAFT_CITE, token, style=ButtonStyle.primary)
        if draft.lead and draft.lead.is_worth_citing
        else None
    )
    style = ButtonStyle.secondary if draft.concerns else ButtonStyle.success
    reject = "Withdraw" if _is_listed(draft) else "Reject"
    return Card(
        lines(top, whole, details),
        rule() if finding else None,
        finding,
        row(cite, *_offer_buttons(draft)),
        excerpts.move_buttons(draft),
        excerpts.people_menu(draft) or _member_menu(draft),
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
            button(_save_label(draft), Press.DRAFT_SAVE, token, style=style),
            button(reject, Press.REJECT, token, style=ButtonStyle.danger) if reviewing else None,
            button("Skip", Press.SKIP, token)
            if reviewing
            else button("Cancel", Press.CANCEL, token),
        ),
        colour=parts.RED if draft.concerns else parts.GOLD,
    )


def draft_form(draft: Draft, sheet: Sheet) -> Form:
    capturing = draft.mode is Mode.CAPTURE
    trim = "Delete what you don't want. Put … where you cut from the middle."
    boxes = [
        field(
            name,
            about.title or name,
            draft.typed.get(name, str(getattr(draft.statement, name) or "")),
            limit=about.limit or 40,
            hint=trim if capturing and name == "quote" else about.hint,
            required=name == "quote",
            long=about.multiline,
        )
        for name, about in ((name, one.about) for name, one in FIELDS.items())
        if about.sheet is sheet
        and (name in CAPTURE_FIELDS or not capturing or sheet is Sheet.SOURCE)
    ]
    return Form(f"Edit {sheet}", custom_id(Press.DRAFT_FORM, draft.token), boxes)


def share_card(draft: Draft) -> Card:
    return Card(
        lines(
            "### 🔒 Share this more widely?",
            f"> {rich.line(draft.statement.quote, 500)}",
            "It comes from a channel that not everyone can read. Once listed, the whole server "
            "can.",
        ),
        row(
            button("Yes, share it", Press.DRAFT_SHARE, draft.token, style=ButtonStyle.danger),
            button("Cancel", Press.CANCEL, draft.token),
        ),
        colour=parts.RED,
    )
