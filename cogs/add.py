"""/add."""

from typing import Any

import discord
from discord import app_commands

from bot.actions import curate, drafting, gate
from bot.actions.drafting import Mode
from bot.domain.servers import Rank
from bot.domain.statements import Kind, Statement
from bot.ui.drafts import draft_card
from bot.ui.parts import Press
from cogs import options
from cogs.options import Link, Name, QuoteText, Rating, Short, Title
from cogs.replies import due_words as due_words
from cogs.replies import receipt as receipt
from cogs.router import FOR_EVERYONE, on
from cogs.visit import Visit


@app_commands.command(
    description="Add a quote to the wall, or a statement to the Ledger", extras=FOR_EVERYONE
)
@app_commands.describe(
    quote="The exact words",
    speaker="Who said it: a name. For someone in this server, use member",
    kind="Puts it in the Ledger, as a headline, rating or due date does",
    headline="The claim in one line",
    certainty="How firmly it was put: 1 floated, 5 absolute",
    debate="Would informed people argue? 1 hardly anyone, 5 many reject it",
    due="When a prediction can be judged: 1 March 2027, in 6 months, Q2 2027",
    source="The title of the talk, episode or article",
    link="Where it can be heard or read",
    said="The day it was said",
    wall="Put a Ledger statement on the wall too",
    member="Who said it, if they are in this server",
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
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, member_id = await visit.person(speaker, member)
    said_on = await visit.past_day(said) if said else None
    statement = Statement(
        quote=await visit.people.as_read(quote),
        speaker=name,
        speaker_member=member_id,
        kind=Kind(kind) if kind else None,
        headline=headline,
        certainty=certainty,
        debate=debate,
        due=await visit.due_day(due, said_on) if due else None,
        source=source,
        link=link,
        said=said_on,
        on_wall=wall,
    )
    try:
        ruling = await gate.add(visit.db, visit.actor, statement, interaction.channel_id)
    except gate.NeedsOverride:
        draft = await drafting.begin(visit.db, visit.actor, Mode.OVERRIDE, statement)
        await visit.reply(draft_card(draft))
        return
    await visit.reply(await receipt(visit, ruling.statement, ruling.finding, ruling.lead))
    visit.wake_courier()


@on(Press.CITE, Rank.MEMBER)
async def cite(visit: Visit, number: int, source_id: int) -> None:
    statement, edits = await curate.citation(visit.db, visit.actor, number, source_id)
    try:
        ruling = await gate.change(
            visit.db, visit.actor, number, edits, channel_id=visit.interaction.channel_id
        )
    except gate.NeedsOverride:
        draft = await drafting.begin(visit.db, visit.actor, Mode.EDIT, statement, edits=edits)
        await visit.update(draft_card(draft))
        return
    await visit.update(await receipt(visit, ruling.statement, ruling.finding))


COMMANDS: list[app_commands.Command[Any, ..., None]] = [add]
