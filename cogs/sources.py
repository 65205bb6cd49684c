"""/check and /source."""

import discord
from discord import app_commands

from bot.actions import checking, sourcing
from bot.checks.reading import LARGEST_FILE
from bot.domain.dates import parse_past_day
from bot.domain.errors import Refusal
from bot.domain.files import check_size
from bot.domain.servers import Rank
from bot.store import transcripts
from bot.ui import parts
from bot.ui.findings import audit_card, check_card, sources_card
from bot.ui.parts import Card, Press
from bot.ui.text import escape
from cogs import options
from cogs.options import Link, Name, QuoteText, Short, Title
from cogs.router import group, on
from cogs.visit import Visit

commands = group("source", "Transcripts to check quotes against (curators)", Rank.CURATOR)


@app_commands.command(description="Check a quote against this server's transcripts")
@app_commands.describe(
    quote="The words",
    speaker="Who is said to have said them",
    source="One transcript; all unless you choose",
)
@app_commands.autocomplete(speaker=options.speaker, source=options.transcribed_source)
async def check(
    interaction: discord.Interaction,
    quote: QuoteText,
    speaker: Name | None = None,
    source: Title | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, _ = await visit.person(speaker)
    result = await checking.check_quote(visit.db, visit.server, quote, name, source)
    await visit.reply(check_card(result, one_source=source is not None))


@commands.command(description="Add a transcript, or replace a source's transcript")
@app_commands.describe(
    file="WebVTT, SRT, Whisper or podcast JSON, Markdown or text; up to 10 MB",
    title="The talk, episode or meeting; new or known",
    link="Where the recording is",
    date="The day it was published",
    speaker="The one speaker of a solo talk",
)
@app_commands.autocomplete(title=options.source, speaker=options.speaker)
async def add(
    interaction: discord.Interaction,
    file: discord.Attachment,
    title: Title,
    link: Link | None = None,
    date: Short | None = None,
    speaker: Name | None = None,
) -> None:
    visit = Visit.of(interaction)
    check_size(file.size, LARGEST_FILE)
    published = parse_past_day(date, visit.today) if date else None
    await visit.defer()
    name, _ = await visit.person(speaker)
    audit = await sourcing.add(
        visit.db, visit.actor, await file.read(), title, link, published, name
    )
    await visit.reply(audit_card("Transcript added.", audit))


@commands.command(name="list", description="The transcripts that this server has")
async def list_sources(interaction: discord.Interaction) -> None:
    await show_sources(Visit.of(interaction), 0)


@options.suggesting
async def _labels(visit: Visit, typed: str) -> list[tuple[str, str]]:
    try:
        async with visit.db.read() as conn:
            entry = await checking.entry_for(
                conn, visit.server, visit.interaction.namespace.source or ""
            )
    except Refusal:  # No source has been chosen yet.
        return []
    labels = (one or sourcing.UNLABELLED for one in entry.summary.labels)
    return [(one, one) for one in labels if typed.lower() in one.lower()]


@commands.command(description="Say who a label such as SPEAKER_1 is")
@app_commands.describe(
    source="The transcript", label="The label as the transcript has it", speaker="Who that is"
)
@app_commands.autocomplete(
    source=options.transcribed_source, label=_labels, speaker=options.speaker
)
async def label(
    interaction: discord.Interaction, source: Title, label: Name, speaker: Name
) -> None:
    visit = Visit.of(interaction)
    name, _ = await visit.person(speaker)
    await visit.reply(
        audit_card(
            "Speaker named.", await sourcing.label(visit.db, visit.actor, source, label, name or "")
        )
    )


@commands.command(description="Delete a transcript; its statements stay")
@app_commands.describe(source="The transcript")
@app_commands.autocomplete(source=options.transcribed_source)
async def remove(interaction: discord.Interaction, source: Title) -> None:
    visit = Visit.of(interaction)
    entry = await sourcing.remove(visit.db, visit.actor, source)
    words = (
        f"Removed the transcript of **{escape(entry.source.title)}**. Its statements stay as "
        "they are."
    )
    await visit.reply(Card(words, colour=parts.GREEN))


@on(Press.SOURCES, Rank.CURATOR)
async def show_sources(visit: Visit, index: int) -> None:
    async with visit.db.read() as conn:
        entries = await transcripts.entries(conn, visit.server)
    await visit.update(sources_card(entries, index))


COMMANDS = [check, commands]
