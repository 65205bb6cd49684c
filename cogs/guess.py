"""/guess."""

from typing import Any

import discord
from discord import app_commands

from bot.actions import guessing
from bot.domain.servers import Rank
from bot.ui.guessing import answer_card, round_card
from bot.ui.parts import Press
from cogs.router import FOR_EVERYONE, on
from cogs.visit import Visit


@app_commands.command(
    description="Who said it? A quote, and up to four speakers", extras=FOR_EVERYONE
)
async def guess(interaction: discord.Interaction) -> None:
    await begin(Visit.of(interaction))


@on(Press.NEXT_GUESS, Rank.MEMBER)
async def begin(visit: Visit) -> None:
    await visit.reply(round_card(await guessing.begin(visit.db, visit.actor)), public=True)


@on(Press.GUESS, Rank.MEMBER)
async def take_guess(visit: Visit, round_id: int, slot: int) -> None:
    await visit.reply(answer_card(await guessing.guess(visit.db, visit.actor, round_id, slot)))


COMMANDS: list[app_commands.Command[Any, ..., None]] = [guess]
