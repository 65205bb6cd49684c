"""/podcast."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot import speech
from bot.actions import following
from bot.domain.podcasts import MOST_BACK
from bot.domain.servers import Rank
from bot.domain.text import name_key
from bot.jobs import feeds
from bot.jobs.fetching import Fetcher
from bot.queries import podcasts
from bot.ui import parts
from bot.ui.parts import Card, Press
from bot.ui.podcasts import followed_card, list_card
from bot.ui.text import escape
from cogs import options
from cogs.confirm import asking
from cogs.router import group, on
from cogs.visit import Visit

Address = Range[str, 1, 2000]

commands = group("podcast", "Podcasts whose episodes fill the review queue (admins)", Rank.ADMIN)


@commands.command(description="Send each new episode's predictions and claims to review")
@app_commands.describe(
    url="The address of its RSS feed", back="How many past episodes to take; 1 unless you choose"
)
async def follow(
    interaction: discord.Interaction, url: Address, back: Range[int, 0, MOST_BACK] = 1
) -> None:
    visit = Visit.of(interaction)
    fetcher = Fetcher.allowed_by(visit.services.settings)
    podcast, taken = await feeds.follow(
        visit.db, visit.actor, fetcher, url, back, interaction.channel_id
    )
    await visit.reply(followed_card(podcast, taken, _no_speech(visit)))
    visit.services.wake_listener(visit.server)


@commands.command(name="list", description="The podcasts that this server follows, and any trouble")
async def list_podcasts(interaction: discord.Interaction) -> None:
    await show_podcasts(Visit.of(interaction), 0)


@on(Press.PODCASTS, Rank.ADMIN)
async def show_podcasts(visit: Visit, page: int) -> None:
    every = await podcasts.with_episodes(visit.db, visit.actor)
    await visit.update(list_card(every, page, _no_speech(visit)))


@options.suggesting
async def _followed(visit: Visit, typed: str) -> list[tuple[str, str]]:
    every = await podcasts.followed(visit.db, visit.actor)
    return [
        (one.title, following.reference(one))
        for one in every
        if name_key(typed) in name_key(one.title)
    ]


@commands.command(description="Stop following a podcast; its transcripts and statements stay")
@app_commands.describe(podcast="Its title, or its feed's address")
@app_commands.autocomplete(podcast=_followed)
async def unfollow(interaction: discord.Interaction, podcast: Address) -> None:
    await _unfollow(Visit.of(interaction), typed=podcast)


@asking("podcast unfollow", Rank.ADMIN)
async def _unfollow(visit: Visit, agreed: str | None, typed: str) -> Card:
    podcast = await following.unfollow(visit.db, visit.actor, typed, agreed=agreed)
    words = f"Stopped following **{escape(podcast.title)}**. Its transcripts and statements stay."
    return Card(words, colour=parts.GREEN)


def _no_speech(visit: Visit) -> str | None:
    return speech.unavailable(visit.services.settings.speech_model)


COMMANDS = [commands]
