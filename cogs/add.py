"""/add."""

from typing import Any

import discord
from discord import app_commands

from bot.actions import checking, drafting, guards, submit
from bot.actions.drafting import Mode
from bot.checks.finding import Finding
from bot.domain.dates import parse_due, parse_past_day, spell
from bot.domain.posts import FeedName
from bot.domain.statements import Kind, State, Statement, validated
from bot.store import feeds
from bot.ui import parts
from bot.ui.drafts import draft_card
from bot.ui.findings import finding_lines
from bot.ui.parts import Card, row
from bot.ui.statements import entry, odds_button, open_button, place
from bot.ui.text import lines
from cogs import options
from cogs.options import Link, Name, QuoteText, Rating, Short, Title
from cogs.visit import Visit


@app_commands.command(description="Add a quote to the wall, or a statement to the Ledger")
@app_commands.describe(
    quote="The exact words",
    speaker="Who said it: a name, or a mention of a member",
    kind="Puts it in the Ledger, as a headline, rating or due date does",
    headline="The claim in one line",
    certainty="How firmly it was put: 1 floated, 5 absolute",
    debate="Would informed people argue? 1 hardly anyone, 5 many reject it",
    due="When a prediction can be judged: 1 March 2027, in 6 months, Q2 2027",
    source="The title of the talk, episode or article",
    link="Where it can be heard or read",
    said="The day it was said",
    wall="Put a Ledger statement on the wall too",
)
@app_commands.choices(kind=options.choices(Kind))
@app_commands.autocomplete(speaker=options.speaker, source=options.source)
async def add(
    interaction: discord.Interaction,
    quote: QuoteText,
    speaker: Name | None = None,
    kind: str | None = None,
    headline: Title | None = None,
    certainty: Rating | None = None,
    debate: Rating | None = None,
    due: Short | None = None,
    source: Title | None = None,
    link: Link | None = None,
    said: Short | None = None,
    wall: bool = False,
) -> None:
    visit = Visit.of(interaction)
    name, member = await visit.person(speaker)
    statement = validated(
        Statement(
            quote=quote,
            speaker=name,
            speaker_member=member,
            kind=Kind(kind) if kind else None,
            headline=headline,
            certainty=certainty,
            debate=debate,
            due=parse_due(due, visit.today) if due else None,
            source=source,
            link=link,
            said=parse_past_day(said, visit.today) if said else None,
            on_wall=wall,
        )
    )
    async with visit.db.read() as conn:
        statement = await guards.recognised(conn, visit.actor, statement)
    finding = await checking.finding_for(visit.db, visit.server, statement)
    if finding and finding.contradicts and visit.actor.is_curator:
        await visit.reply(
            draft_card(await drafting.begin(visit.db, visit.actor, Mode.OVERRIDE, statement))
        )
        return
    stored = await submit.submit(
        visit.db, visit.actor, checking.with_finding(statement, finding), interaction.channel_id
    )
    await visit.reply(await receipt(visit, stored, finding))
    if stored.state is State.PENDING:
        visit.wake_courier()


async def receipt(visit: Visit, stored: Statement, finding: Finding | None = None) -> Card:
    """What was stored, and what happens to it next."""
    listed = stored.state is State.LISTED
    return Card(
        lines(
            f"Listed **#{stored.number}** {place(stored)}."
            if listed
            else f"Sent **#{stored.number}** to the curators. Members see it once it is approved.",
            await due_words(visit, stored),
        ),
        entry(stored, visit.today),
        finding_lines(finding, 600) if finding else None,
        row(open_button(stored), odds_button(stored, visit.today)) if listed else None,
        colour=parts.GREEN if listed else parts.GOLD,
    )


async def due_words(visit: Visit, stored: Statement) -> str | None:
    if not stored.due:
        return None
    async with visit.db.read() as conn:
        settings = await feeds.load(conn, visit.server)
    if channel := settings.notices_channel:
        return f"Due on **{spell(stored.due)}**. The notice goes to <#{channel}>."
    cause = (
        "Due notices are paused"
        if settings[FeedName.NOTICES].paused
        else "No channel is set for due notices"
    )
    return (
        f"Due on **{spell(stored.due)}**. {cause}: an admin can change that with `/setup notices`."
    )


COMMANDS: list[app_commands.Command[Any, ..., None]] = [add]
