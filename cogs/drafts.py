"""Save quote, and the draft card that it shares with review and editing."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.actions import curate, drafting
from bot.actions.drafting import Draft, Mode
from bot.domain.dates import parse_due, parse_past_day
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.statements import RATINGS, Basis, Kind, State, Statement
from bot.domain.text import clean
from bot.store import statements
from bot.ui import parts
from bot.ui.drafts import NONE, Sheet, draft_card, draft_form, share_card
from bot.ui.parts import Card, Press
from bot.ui.text import clip, lines
from cogs.add import receipt
from cogs.router import STALE_BUTTON, on
from cogs.statement import card_of
from cogs.visit import Visit, display_name

_RATINGS: dict[str, Any] = {str(rating): rating for rating in RATINGS}
_MENUS: dict[str, dict[str, Any]] = {
    "kind": {str(kind): kind for kind in Kind},
    "certainty": _RATINGS,
    "debate": _RATINGS,
}
_CAPTURE_FIELDS = ("quote", "headline", "due", "note")
_ALL_FIELDS = (*_CAPTURE_FIELDS, "speaker", "source", "link", "said")


@app_commands.context_menu(name="Save quote")
async def save_quote(interaction: discord.Interaction, message: discord.Message) -> None:
    visit = Visit.of(interaction)
    if message.is_system() or not (words := clean(_as_read(message))):
        raise Refusal(
            "That message has no words of its author's to save. Choose one with text in it."
        )
    # Anyone can post under any name through a webhook, so that name proves nothing.
    impersonable = message.webhook_id is not None
    captured = Statement(
        quote=words,
        speaker=display_name(message.author),
        speaker_member=None if impersonable else message.author.id,
        link=message.jump_url,
        said=visit.server.date_at(message.created_at),
        on_wall=True,
        quotation_basis=Basis.MESSAGE,
        attribution_basis=None if impersonable else Basis.MESSAGE,
    )
    private = not everyone_can_read(interaction.channel)
    await visit.reply(
        draft_card(
            await drafting.begin(
                visit.db, visit.actor, Mode.CAPTURE, captured, from_private_channel=private
            )
        )
    )


def _as_read(message: discord.Message) -> str:
    """Mentions as names. discord.py slips an invisible space into @everyone, which is undone."""
    return message.clean_content.replace("@\u200b", "@")


def everyone_can_read(channel: object) -> bool:
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and everyone_can_read(channel.parent)
    if not isinstance(channel, discord.abc.GuildChannel):
        return False
    everyone = channel.permissions_for(channel.guild.default_role)
    shut_out = any(rule.view_channel is False for rule in channel.overwrites.values())
    return (
        everyone.view_channel
        and everyone.read_message_history
        and not (shut_out or getattr(channel, "nsfw", False))
    )


@on(Press.DRAFT_SET)
async def choose(visit: Visit, token: str, name: str) -> None:
    if name not in _MENUS or visit.chosen not in (NONE, *_MENUS[name]):
        raise Refusal(STALE_BUTTON)
    await _amend(visit, await _load(visit, token), {name: _MENUS[name].get(visit.chosen)})


@on(Press.DRAFT_WALL)
async def toggle_wall(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    await _amend(visit, draft, {"on_wall": not draft.statement.on_wall})


@on(Press.DRAFT_EDIT)
async def open_form(visit: Visit, token: str, sheet: Sheet) -> None:
    await visit.ask(draft_form(await _load(visit, token), sheet))


@on(Press.DRAFT_FORM)
async def submit_form(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    allowed = _CAPTURE_FIELDS if draft.mode is Mode.CAPTURE else _ALL_FIELDS
    typed = {name: text for name, text in visit.typed.items() if name in allowed}
    others = {name: text for name, text in draft.typed.items() if name not in typed}
    try:
        await _amend(visit, replace(draft, typed=others), await _parsed(visit, draft, typed))
    except Refusal as mistake:
        draft = await drafting.keep(visit.db, visit.actor, replace(draft, typed=others | typed))
        lead = lines(f"⚠️ {clip(str(mistake), 300)}", "-# The form still has what you typed.")
        await visit.update(draft_card(draft, lead=lead))


async def _parsed(visit: Visit, draft: Draft, typed: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {name: text.strip() or None for name, text in typed.items()}
    if "quote" in values:
        values["quote"] = values["quote"] or ""
    for name, parse in (("due", parse_due), ("said", parse_past_day)):
        if values.get(name):
            values[name] = parse(values[name], visit.today)
    if "speaker" in values and values["speaker"] != draft.statement.speaker:
        values["speaker"], values["speaker_member"] = await visit.person(values["speaker"])
    if "source" in values and values["source"] != draft.statement.source:
        values |= {"source_link": None, "source_date": None, "at_seconds": None}
    return values


@on(Press.DRAFT_SAVE)
async def save(visit: Visit, token: str) -> None:
    draft = await _load(visit, token)
    if draft.from_private_channel:
        await visit.update(share_card(draft))
    else:
        await _finish(visit, draft)


@on(Press.DRAFT_SHARE)
async def share(visit: Visit, token: str) -> None:
    await _finish(visit, await _load(visit, token))


@on(Press.CANCEL)
async def cancel(visit: Visit, token: str) -> None:
    await drafting.discard(visit.db, visit.actor, token)
    await visit.update(Card("Cancelled. Nothing was changed.", colour=parts.GREY))


@on(Press.REVIEW, Rank.CURATOR)
async def start_review(visit: Visit) -> None:
    await visit.reply(await review_card(visit))


@on(Press.SKIP, Rank.CURATOR)
async def skip(visit: Visit, token: str) -> None:
    number = (await _load(visit, token)).statement.number
    await drafting.discard(visit.db, visit.actor, token)
    await visit.update(await review_card(visit, after=number))


@on(Press.REJECT, Rank.CURATOR)
async def reject(visit: Visit, token: str) -> None:
    number = (await _load(visit, token)).statement.number
    await curate.withdraw(visit.db, visit.actor, number, State.PENDING)
    await drafting.discard(visit.db, visit.actor, token)
    await visit.update(await review_card(visit, after=number, lead=f"Rejected #{number}."))


async def review_card(visit: Visit, after: int = 0, lead: str | None = None) -> Card:
    async with visit.db.read() as conn:
        waiting = await statements.pending_count(conn, visit.server)
        following = await statements.next_pending(conn, visit.server, after)
    if not following:
        return Card(lines(lead, "Nothing is waiting for review."), colour=parts.GREY)
    return draft_card(
        await drafting.begin(visit.db, visit.actor, Mode.REVIEW, following),
        lead=lead,
        waiting=waiting,
    )


async def _load(visit: Visit, token: str) -> Draft:
    return await drafting.load(visit.db, visit.actor, token)


async def _amend(visit: Visit, draft: Draft, values: dict[str, Any]) -> None:
    await visit.update(draft_card(await drafting.amend(visit.db, visit.actor, draft, **values)))


async def _finish(visit: Visit, draft: Draft) -> None:
    stored = await drafting.finish(visit.db, visit.actor, draft.token, visit.interaction.channel_id)
    if draft.mode is Mode.REVIEW:
        await visit.update(
            await review_card(visit, after=stored.number, lead=f"Approved #{stored.number}.")
        )
    elif draft.mode is Mode.EDIT:
        await visit.update(await card_of(visit, stored, lead="Saved."))
    else:
        await visit.update(await receipt(visit, stored))
    visit.wake_courier()


COMMANDS = [save_quote]
