"""The draft card, which Save quote, review and editing share."""

from datetime import date
from functools import partial
from typing import Any

from bot.actions import capturing, curate, drafting, gate
from bot.actions.drafting import Draft, Mode
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.statements import FIELDS, RATINGS, Kind, State, Statement
from bot.proposing.reshaping import Move
from bot.ui import parts
from bot.ui.drafts import CAPTURE_FIELDS, NONE, Sheet, draft_card, draft_form, share_card
from bot.ui.parts import Card, Press
from bot.ui.text import clip, lines
from cogs.capture import save_quote as save_quote
from cogs.replies import card_of, receipt
from cogs.replies import everyone_can_read as everyone_can_read
from cogs.replies import review_card as review_card
from cogs.router import STALE_BUTTON, on
from cogs.visit import Visit

_RATINGS: dict[str, Any] = {str(rating): rating for rating in RATINGS}
_MENUS: dict[str, dict[str, Any]] = {
    "kind": {str(kind): kind for kind in Kind},
    "certainty": _RATINGS,
    "debate": _RATINGS,
}


@on(Press.DRAFT_SET, Rank.MEMBER)
async def choose(visit: Visit, token: str, name: str) -> None:
    if name not in _MENUS or visit.chosen not in (NONE, *_MENUS[name]):
        raise Refusal(STALE_BUTTON)
    await _amend(visit, await _load(visit, token), {name: _MENUS[name].get(visit.chosen)})


@on(Press.DRAFT_MEMBER, Rank.MEMBER)
async def choose_member(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    if draft.mode is Mode.CAPTURE or not visit.chosen.isdecimal():
        raise Refusal(STALE_BUTTON)
    name, member = await visit.person(f"<@{visit.chosen}>")
    await _amend(visit, draft, {"speaker": name, "speaker_member": member})


@on(Press.DRAFT_PERSON, Rank.CURATOR)
async def choose_person(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    if visit.chosen not in draft.aids.people:
        raise Refusal(STALE_BUTTON)
    await visit.update(
        draft_card(await drafting.attribute(visit.db, visit.actor, draft, visit.chosen))
    )


@on(Press.DRAFT_MOVE, Rank.CURATOR)
async def move_an_end(visit: Visit, token: str, move: Move) -> None:
    draft = await _load(visit, token)
    await _amend(visit, draft, {"quote": draft.aids.moves.get(move, draft.statement.quote)})


@on(Press.DRAFT_PROMPT, Rank.MEMBER)
async def toggle_prompt(visit: Visit, token: str) -> None:
    await visit.update(
        draft_card(await capturing.toggle_prompt(visit.db, visit.actor, await _load(visit, token)))
    )


@on(Press.DRAFT_RELAY, Rank.MEMBER)
async def toggle_credit(visit: Visit, token: str) -> None:
    await visit.update(
        draft_card(await capturing.toggle_credit(visit.db, visit.actor, await _load(visit, token)))
    )


@on(Press.DRAFT_WALL, Rank.MEMBER)
async def toggle_wall(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    await _amend(visit, draft, {"on_wall": not draft.statement.on_wall})


@on(Press.DRAFT_EDIT, Rank.MEMBER)
async def open_form(visit: Visit, token: str, sheet: Sheet) -> None:
    await visit.ask(draft_form(await _load(visit, token), sheet))


@on(Press.DRAFT_FORM, Rank.MEMBER)
async def submit_form(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    allowed = [name for name, one in FIELDS.items() if one.about.sheet]
    allowed = list(CAPTURE_FIELDS) if draft.mode is Mode.CAPTURE else allowed
    typed = {name: text for name, text in visit.typed.items() if name in allowed}
    draft, mistakes = await drafting.fill(
        visit.db, visit.actor, draft, typed, partial(_read, visit, draft.statement)
    )
    kept = "-# The rest is taken, and the form still has what you typed." if mistakes else None
    lead = lines(*(f"⚠️ {clip(one, 250)}" for one in mistakes[:2]), kept)
    await visit.update(draft_card(draft, lead=lead))


@on(Press.DRAFT_CITE, Rank.MEMBER)
async def cite(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    await _amend(visit, draft, draft.lead.edits if draft.lead else {})


async def _read(visit: Visit, old: Statement, name: str, typed: str) -> dict[str, Any]:
    """A field left as it was is no edit, whatever else the form changes."""
    text = typed.strip()
    if text == str(getattr(old, name) or ""):
        return {}
    if name == "speaker":
        return dict(
            zip(("speaker", "speaker_member"), await visit.person(text or None), strict=True)
        )
    if text and FIELDS[name].type is date:
        # Once it is listed, a new due date is the curator's own, and counts from today.
        start = None if old.listed_at else old.said or old.source_date
        return {name: await (visit.due_day(text, start) if name == "due" else visit.past_day(text))}
    return {name: text or (None if FIELDS[name].optional else "")}


@on(Press.DRAFT_SAVE, Rank.MEMBER)
async def save(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    if draft.from_private_channel:
        await visit.update(share_card(draft))
    else:
        await _finish(visit, draft)


@on(Press.DRAFT_SHARE, Rank.MEMBER)
async def share(visit: Visit, token: str) -> None:
    await _finish(visit, await _load(visit, token))


@on(Press.CANCEL, Rank.MEMBER)
async def cancel(visit: Visit, token: str) -> None:
    await drafting.discard(visit.db, visit.actor, token)
    await visit.update(Card("Cancelled. Nothing was changed.", colour=parts.GREY))


@on(Press.REVIEW, Rank.CURATOR)
async def start_review(visit: Visit) -> None:
    await visit.reply(await review_card(visit))


@on(Press.SKIP, Rank.CURATOR)
async def skip(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    number, kept = draft.statement.number, await drafting.skip(visit.db, visit.actor, draft)
    lead = lines(
        f"Your changes to #{number} are {'kept' if kept else 'not saved'}."
        if draft.edits
        else None,
        "What the form could not read is dropped." if draft.typed else None,
    )
    await visit.update(await review_card(visit, after=number, lead=lead))


@on(Press.REJECT, Rank.CURATOR)
async def reject(visit: Visit, token: str) -> None:
    old = (await _load(visit, token)).original
    await curate.withdraw(visit.db, visit.actor, old.number, old.state)
    await drafting.discard(visit.db, visit.actor, token)
    verb = "Withdrew" if old.state is State.LISTED else "Rejected"
    await visit.update(await review_card(visit, after=old.number, lead=f"{verb} #{old.number}."))
    visit.wake_courier()


async def _load(visit: Visit, token: str) -> Draft:
    return await drafting.load(visit.db, visit.actor, token)


async def _amend(visit: Visit, draft: Draft, values: dict[str, Any]) -> None:
    await visit.update(draft_card(await drafting.amend(visit.db, visit.actor, draft, **values)))


async def _finish(visit: Visit, draft: Draft) -> None:
    try:
        ruling = await drafting.save(visit.db, visit.actor, draft, visit.interaction.channel_id)
    except gate.NeedsOverride:
        draft = await drafting.refresh(visit.db, visit.actor, draft)
        lead = "⚠️ Not saved yet: something has changed since this card was drawn. Look again."
        await visit.update(draft_card(draft, lead=lead))
        return
    stored = ruling.statement
    if draft.mode is Mode.REVIEW:
        verb = "Kept" if draft.listing is State.LISTED else "Approved"
        card = await review_card(visit, after=stored.number, lead=f"{verb} #{stored.number}.")
    elif draft.mode is Mode.RESTORE:
        card = await card_of(visit, stored, lead=f"Restored #{stored.number}.")
    elif draft.mode is Mode.EDIT:
        card = await card_of(visit, stored, lead="Saved." if draft.edits else "Nothing changed.")
    else:
        card = await receipt(visit, stored)
    await visit.update(card)
    visit.wake_courier()


COMMANDS = [save_quote]
