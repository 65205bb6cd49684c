"""/check and /source."""

import datetime

import discord
from discord import app_commands

from bot.actions import checking, excerpting, sourcing
from bot.checks.reading import LARGEST_FILE
from bot.domain.errors import Refusal
from bot.domain.files import check_size
from bot.domain.revising import same_name
from bot.domain.servers import Rank
from bot.queries import sources
from bot.ui import parts
from bot.ui.findings import audit_card, check_card, sources_card
from bot.ui.parts import Card, Press
from bot.ui.text import clip, escape
from cogs import options
from cogs.confirm import asking
from cogs.groups import source_commands
from cogs.options import Link, Name, QuoteText, Short, Title
from cogs.router import FOR_EVERYONE, on
from cogs.visit import Visit

commands = source_commands


@app_commands.command(
    description="Check a quote against this server's transcripts", extras=FOR_EVERYONE
)
@app_commands.describe(
    quote="The words",
    speaker="Who is said to have said them",
    source="One transcript; all unless you choose",
    member="Or the member who is said to have said them",
)
@app_commands.autocomplete(speaker=options.speaker, source=options.transcribed_source)
async def check(
    interaction: discord.Interaction,
    quote: QuoteText,
    speaker: Name | None = None,
    source: Title | None = None,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, member_id = await visit.people.voice(speaker, member)
    result = await checking.check_quote(visit.db, visit.server, quote, name, source, member_id)
    await visit.reply(check_card(result, one_source=source is not None))


@commands.command(description="Add a transcript, or replace a source's transcript")
@app_commands.describe(
    file="WebVTT, SRT, Whisper or podcast JSON, Markdown or text; up to 10 MB",
    title="The talk, episode or meeting; new or known",
    link="Where the recording is",
    date="The day it was published",
    speaker="The one speaker of a solo talk",
    member="Or the member who gave it",
)
@app_commands.autocomplete(title=options.source, speaker=options.speaker)
async def add(
    interaction: discord.Interaction,
    file: discord.Attachment,
    title: Title,
    link: Link | None = None,
    date: Short | None = None,
    speaker: Name | None = None,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    check_size(file.size, LARGEST_FILE)
    published = await visit.past_day(date) if date else None
    await visit.defer()
    name, _ = await visit.people.voice(speaker, member)
    day = published and published.isoformat()
    await _add(visit, data=await file.read(), title=title, link=link, day=day, speaker=name)


@asking("source add", Rank.CURATOR)
async def _add(
    visit: Visit,
    agreed: str | None,
    data: bytes,
    title: str,
    link: str | None,
    day: str | None,
    speaker: str | None,
) -> Card:
    published = datetime.date.fromisoformat(day) if day else None
    audit = await sourcing.add(
        visit.db,
        visit.actor,
        data,
        title,
        link,
        published,
        speaker,
        agreed=agreed,
        channel_id=visit.interaction.channel_id,
    )
    return audit_card("Transcript replaced." if agreed else "Transcript added.", audit)


@commands.command(name="list", description="The transcripts that this server has")
async def list_sources(interaction: discord.Interaction) -> None:
    await show_sources(Visit.of(interaction), 0)


@options.suggesting
async def _labels(visit: Visit, typed: str) -> list[tuple[str, str]]:
    try:
        entry = await excerpting.titled(
            visit.db, visit.server, visit.interaction.namespace.source or ""
        )
    except Refusal:
        return []
    heard = await excerpting.first_words(visit.db, entry)
    return [
        (f"{one}: “{words}”", one) for one, words in heard.items() if typed.lower() in one.lower()
    ]


@commands.command(description="Say who a label such as SPEAKER_1 is")
@app_commands.describe(
    source="The transcript",
    label="The label as the transcript has it",
    speaker="Who that is",
    member="Or the member that it is",
)
@app_commands.autocomplete(
    source=options.transcribed_source, label=_labels, speaker=options.speaker
)
async def label(
    interaction: discord.Interaction,
    source: Title,
    label: Name,
    speaker: Name | None = None,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, _ = await visit.people.voice(speaker, member)
    if not name:
        raise Refusal("Who is that? Give a speaker, or choose a member.")
    await _label(visit, source=source, label=label, speaker=name)


@asking("source label", Rank.CURATOR)
async def _label(visit: Visit, agreed: str | None, source: str, label: str, speaker: str) -> Card:
    audit = await sourcing.label(
        visit.db,
        visit.actor,
        source,
        label,
        speaker,
        agreed=agreed,
        channel_id=visit.interaction.channel_id,
    )
    heard = await excerpting.first_words(visit.db, audit.entry)
    words = next((text for one, text in heard.items() if same_name(one, label)), "")
    return audit_card(
        f"Speaker named. **{clip(speaker, 170)}** is the one who says:\n> {clip(words, 200)}", audit
    )


@commands.command(description="Correct a source's title")
@app_commands.describe(source="The source, with or without a transcript", title="Its right title")
@app_commands.autocomplete(source=options.source)
async def rename(interaction: discord.Interaction, source: Title, title: Title) -> None:
    await _rename(Visit.of(interaction), source=source, title=title)


@asking("source rename", Rank.CURATOR)
async def _rename(visit: Visit, agreed: str | None, source: str, title: str) -> Card:
    old, new = await sourcing.rename(visit.db, visit.actor, source, title, agreed=agreed)
    return Card(f"**{escape(old.title)}** is now **{escape(new)}**.", colour=parts.GREEN)


@commands.command(description="Delete a transcript; its statements stay")
@app_commands.describe(source="The transcript")
@app_commands.autocomplete(source=options.transcribed_source)
async def remove(interaction: discord.Interaction, source: Title) -> None:
    await _remove(Visit.of(interaction), source=source)


@asking("source remove", Rank.CURATOR)
async def _remove(visit: Visit, agreed: str | None, source: str) -> Card:
    entry = await sourcing.remove(visit.db, visit.actor, source, agreed=agreed)
    words = (
        f"Removed the transcript of **{escape(entry.source.title)}**. Its statements stay as "
        "they are."
    )
    return Card(words, colour=parts.GREEN)


@on(Press.SOURCES, Rank.CURATOR)
async def show_sources(visit: Visit, index: int) -> None:
    await visit.update(sources_card(await sources.transcribed(visit.db, visit.actor), index))


COMMANDS = [check, commands]
