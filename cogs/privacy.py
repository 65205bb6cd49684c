"""/privacy."""

import discord

from bot.actions import erasing, exporting
from bot.domain.errors import Refusal
from bot.domain.text import counted
from bot.store import privacy
from bot.ui import parts
from bot.ui.parts import Card, Press, confirmation
from cogs.data import send_file
from cogs.router import group, on
from cogs.visit import Visit

commands = group("privacy", "What this server stores about you")


@commands.command(description="Download all that is stored about you here")
async def export(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    content = await exporting.export_member(visit.db, visit.server, visit.member.id)
    await send_file(
        visit,
        "All that this server stores about you.",
        ("my-data.json", content),
        "Ask an admin for it.",
    )


@commands.command(description="Delete all that is stored about you here")
async def forget(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    words = (
        "### Forget you in this server?\nYour quotes, predictions and forecasts are deleted for "
        "good, and your "
        "name comes off what you added or curated. `/privacy export` keeps a copy first."
    )
    await visit.reply(confirmation(words, "Forget me", Press.FORGET, visit.member.id))


@commands.command(description="Stop others from quoting you here")
async def optout(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    async with visit.db.write(visit.server) as conn:
        await privacy.opt_out(conn, visit.server, [visit.member.id])
    words = (
        "Nobody here can quote you now. What is already listed stays until you use `/privacy "
        "forget`."
    )
    await visit.reply(Card(words, colour=parts.GREEN))


@commands.command(description="Let others quote you again")
async def optin(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    async with visit.db.write(visit.server) as conn:
        await privacy.opt_in(conn, visit.server, visit.member.id)
    await visit.reply(Card("You can be quoted here again.", colour=parts.GREEN))


@on(Press.FORGET)
async def confirm_forget(visit: Visit, member: str) -> None:
    if member != str(visit.member.id):
        raise Refusal("That confirmation is someone else's. Run /privacy forget yourself.")
    deleted = await erasing.forget_member(visit.db, visit.server, visit.member.id, visit.actor.now)
    words = (
        f"Forgotten: {counted(deleted, 'statement')} and your forecasts are deleted. `/privacy "
        "optout` stops new quotes."
    )
    await visit.update(Card(words, colour=parts.GREEN))
    visit.wake_courier()


COMMANDS = [commands]
