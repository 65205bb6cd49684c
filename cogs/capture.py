"""Save quote: a message as a draft."""

import re
from contextlib import suppress

import discord
from discord import app_commands

from bot.actions import capturing, drafting
from bot.actions.drafting import Mode, Offers
from bot.domain.errors import Refusal
from bot.domain.markup import SPOILER, literal
from bot.domain.statements import Basis, Statement, tidied
from bot.domain.text import clean, is_visible
from bot.formats import typed
from bot.ui.drafts import draft_card
from cogs.replies import everyone_can_read
from cogs.router import FOR_EVERYONE
from cogs.visit import Visit, display_name


@app_commands.context_menu(name="Save quote", extras=FOR_EVERYONE)
async def save_quote(interaction: discord.Interaction, message: discord.Message) -> None:
    visit = Visit.of(interaction)
    if not (captured := _as_statement(visit, message)):
        what = " I can't save a picture or a file." * bool(message.attachments or message.stickers)
        raise Refusal(
            f"That message has no words of its author's to save.{what} Choose one with text in it."
        )
    is_reply = message.type is discord.MessageType.reply
    prompt = await _answered(visit, message.reference) if is_reply and message.reference else None
    offers = Offers(
        prompt,
        _relayed(visit, message, captured),
        prompt_is_hidden=is_reply and not (prompt or interaction.client.intents.message_content),
        has_picture=bool(message.attachments or message.stickers),
    )
    private = not everyone_can_read(interaction.channel)
    draft = await drafting.begin(
        visit.db, visit.actor, Mode.CAPTURE, captured, from_private_channel=private, offers=offers
    )
    await visit.reply(draft_card(draft))


async def _answered(visit: Visit, reference: discord.MessageReference) -> Statement | None:
    """Without the Message Content intent, Discord shows only a message that a menu is used on."""
    found = reference.resolved
    shown = _as_statement(visit, found) if isinstance(found, discord.Message) else None
    return shown or await capturing.captured_lately(visit.db, visit.actor, reference.message_id)


def _as_read(message: discord.Message) -> str:
    """With mentions as names, which are never markup."""
    names = {
        f"@{bang}{one.id}": f"@{display_name(one)}"
        for one in message.mentions
        for bang in ("", "!")
    }
    names |= {f"@&{one.id}": f"@{one.name}" for one in message.role_mentions}
    names |= {f"#{one.id}": f"#{one.name}" for one in message.channel_mentions}
    return re.sub(
        r"<([@#][!&]?\d+)>",
        lambda tag: literal(names[tag[1]]) if tag[1] in names else tag[0],
        message.content,
    )


def _as_statement(visit: Visit, message: discord.Message) -> Statement | None:
    words = clean(_as_read(message))
    if message.is_system() or not is_visible(words):
        return None
    # Anyone can post under any name through a webhook, so that name proves nothing.
    impersonable = message.webhook_id is not None
    return Statement(
        quote=words,
        speaker=display_name(message.author),
        speaker_member=None if impersonable else message.author.id,
        link=message.jump_url,
        said=visit.server.date_at(message.created_at),
        on_wall=True,
        quotation_basis=Basis.MESSAGE,
        attribution_basis=None if impersonable else Basis.MESSAGE,
    )


def _relayed(visit: Visit, message: discord.Message, captured: Statement) -> Statement | None:
    """The quote in a message such as `"I ate the receipt" - Name`."""
    members: dict[int | str, tuple[str, int]] = {
        one.id: (display_name(one), one.id) for one in message.mentions
    }
    with suppress(Refusal):
        found = typed.parse(message.content, visit.today, members)
        keeps_spoilers = found and found.quote.count(SPOILER) == message.content.count(SPOILER)
        if keeps_spoilers and found and found.speaker and found.claim[1:3] != captured.claim[1:3]:
            return tidied(found)
    return None
