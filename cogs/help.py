"""/help."""

from typing import Any

import discord
from discord import app_commands

from bot.domain.servers import Rank
from bot.ui import parts
from bot.ui.parts import Card, rule
from bot.ui.text import lines
from cogs.router import FOR_EVERYONE
from cogs.visit import Visit

_INTRODUCTION = """### Wisdom Ledger
The **Wisdom Wall** holds quotes worth rereading. The **Ledger** holds checked statements, and \
comes back on the day to ask whether a prediction held up."""
_EVERYONE = """**Read** · `/quote` `/wall` `/ledger` `/predictions` `/statement` `/speaker`
-# Filters mix: try `/ledger certainty:1 debate:5`. Certainty is how firmly it was put; debate \
potential is how much informed people would argue.
**Add** · `/add`, or **Apps → Save quote** on any message. \
`/check` tests a quote against a transcript.
-# {rule}, up to {hourly} an hour each. You can correct or withdraw your own.
**Play** · `/predict` `/forecast` `/leaderboard` `/calibration` `/guess`
**Your data** · `/privacy` exports or forgets it, and decides if it is on the web."""
_CURATORS = (
    "**Curate** · `/curate` reviews, edits and gives verdicts. `/source` adds transcripts, "
    "and suggests quotes from them."
)
_ADMINS = (
    "**Set up** · `/setup daily` starts the daily quote. `/podcast` follows a show. "
    "`/data` imports and exports."
)
_CREDIT = (
    "-# Starter quotes with a source are from the Latent Space and Interconnects podcasts. "
    "Starter ratings are model-labelled."
)


@app_commands.command(
    name="help", description="What this bot does, on one screen", extras=FOR_EVERYONE
)
async def show_help(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    text = lines(
        _EVERYONE.format(
            rule="A curator approves members' submissions"
            if visit.server.member_review
            else "Members' wall quotes are listed at once",
            hourly=visit.server.hourly_limit,
        ),
        _CURATORS if visit.actor.is_curator else None,
        _ADMINS if visit.actor.rank is Rank.ADMIN else None,
        _CREDIT if visit.server.starter else None,
    )
    await visit.reply(Card(_INTRODUCTION, rule(), text, colour=parts.GOLD))


COMMANDS: list[app_commands.Command[Any, ..., None]] = [show_help]
