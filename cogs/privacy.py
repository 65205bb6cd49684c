"""/privacy."""

import discord

from bot.actions import erasing, exporting
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.text import counted
from bot.ui import parts
from bot.ui.parts import Card, Press, confirmation
from cogs.groups import privacy_commands
from cogs.replies import send_file
from cogs.router import on
from cogs.visit import Visit

commands = privacy_commands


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
        "### Forget you in this server?\nYour quotes, predictions, forecasts, votes, reminders and "
        "guesses are deleted for "
        "good, and your name comes off what you added or curated. Others who forecast your "
        "predictions lose those points. `/privacy export` keeps a copy first."
    )
    await visit.reply(confirmation(words, "Forget me", Press.FORGET, visit.member.id))


@commands.command(description="Stop others from quoting you here")
async def optout(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    names = filter(None, [visit.member.display_name, visit.member.global_name, visit.member.name])
    await erasing.opt_out(visit.db, visit.actor, visit.member.id, names)
    words = (
        "Nobody here can quote you now. What is already listed stays until you use `/privacy "
        "forget`."
    )
    await visit.reply(Card(words, colour=parts.GREEN))


@commands.command(description="Let others quote you again")
async def optin(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    await erasing.opt_in(visit.db, visit.actor, visit.member.id)
    await visit.reply(Card("You can be quoted here again.", colour=parts.GREEN))


@on(Press.FORGET, Rank.MEMBER)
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
