"""The commands that decide what is on the web, and a statement's picture."""

from functools import partial

import discord
from discord import app_commands, ui

from bot.actions import publishing
from bot.actions.workers import in_worker
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.statements import Statement
from bot.queries import statements
from bot.ui.parts import Card, Press
from bot.ui.publishing import consent_card, marked_card, site_card
from bot.ui.text import label
from cogs import options
from cogs.confirm import asking
from cogs.groups import curate_commands, privacy_commands, setup_commands
from cogs.options import Name, Short, Title
from cogs.router import on
from cogs.visit import Visit

_WHICH = {
    "speaker": "All that is listed by this speaker",
    "source": "All that is listed from this source",
}


@setup_commands.command(description="Give this server a public, read-only web site")
@app_commands.describe(enabled="Whether the site is on", name="The last part of its address")
async def web(interaction: discord.Interaction, enabled: bool, name: Short | None = None) -> None:
    visit = Visit.of(interaction)
    web_url = visit.services.settings.web_url
    if enabled and not web_url:
        raise Refusal("I serve no web site here. Ask whoever hosts me to set WEB_PORT and WEB_URL.")
    reach = await publishing.set_site(visit.db, visit.actor, enabled, name, visit.guild.name)
    await visit.reply(site_card(reach, web_url))


@curate_commands.command(description="Show a speaker's or a source's statements on the web site")
@app_commands.describe(**_WHICH)
@app_commands.autocomplete(speaker=options.speaker, source=options.source)
async def publish(
    interaction: discord.Interaction, speaker: Name | None = None, source: Title | None = None
) -> None:
    await _mark(Visit.of(interaction), speaker=speaker, source=source, on_web=True)


@curate_commands.command(description="Take a speaker or a source off the web site")
@app_commands.describe(**_WHICH)
@app_commands.autocomplete(speaker=options.speaker, source=options.source)
async def unpublish(
    interaction: discord.Interaction, speaker: Name | None = None, source: Title | None = None
) -> None:
    await _mark(Visit.of(interaction), speaker=speaker, source=source, on_web=False)


@asking("curate publish", Rank.CURATOR)
async def _mark(
    visit: Visit, agreed: str | None, speaker: str | None, source: str | None, on_web: bool
) -> Card:
    marked = await publishing.mark(visit.db, visit.actor, speaker, source, on_web, agreed=agreed)
    return marked_card(marked, on_web, await visit.web_address())


@privacy_commands.command(name="publish", description="Allow your words on this server's web site")
async def give_consent(interaction: discord.Interaction) -> None:
    await _consent(Visit.of(interaction), True)


@privacy_commands.command(name="unpublish", description="Take your words off the web site")
async def take_consent_back(interaction: discord.Interaction) -> None:
    await _consent(Visit.of(interaction), False)


async def _consent(visit: Visit, given: bool) -> None:
    public = await publishing.consent(visit.db, visit.actor, visit.member.id, given)
    await visit.reply(consent_card(given, public, await visit.web_address()))


@on(Press.PICTURE, Rank.MEMBER)
async def picture(visit: Visit, number: int) -> None:
    found = await statements.listed(visit.db, visit.actor, number)
    name = f"quote-{number}.png"
    words, png = await in_worker(partial(_drawn, found))
    item: discord.MediaGalleryItem = discord.MediaGalleryItem(
        f"attachment://{name}", description=label(words, 256)
    )
    await visit.reply(Card(ui.MediaGallery(item)), files=[(name, png)])


def _drawn(statement: Statement) -> tuple[str, bytes]:
    from bot import pictures  # Loaded when first wanted, for its memory.

    if not (caption := pictures.caption_of(statement)):
        raise Refusal("My font lacks some of this quote's characters, so it has no image.")
    return caption.quote, pictures.draw(caption)


COMMANDS: list[app_commands.Group] = []
