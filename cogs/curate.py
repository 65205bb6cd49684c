"""/curate, and the verdict buttons on due notices."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.actions import checking, curate, drafting
from bot.actions.drafting import Mode
from bot.delivery.compose import announce_verdict
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.statements import State, Statement, Status, Verdict
from bot.domain.text import counted
from bot.store import statements
from bot.ui import parts
from bot.ui.drafts import draft_card
from bot.ui.notices import evidence_form
from bot.ui.parts import Card, Press
from bot.ui.statements import entry
from bot.ui.text import escape
from cogs import options
from cogs.drafts import review_card
from cogs.options import Name, Number
from cogs.router import STALE_BUTTON, group, on
from cogs.statement import open_statement
from cogs.visit import Visit

commands = group("curate", "Review, edit and resolve statements (curators)", Rank.CURATOR)
_takes_id = app_commands.describe(id="The statement's number")


async def _done(visit: Visit, words: str, statement: Statement) -> None:
    await visit.reply(Card(words, entry(statement, visit.today), colour=parts.GREEN))
    visit.wake_courier()


@commands.command(description="Go through members' submissions")
async def review(interaction: discord.Interaction) -> None:
    visit = Visit.of(interaction)
    await visit.reply(await review_card(visit))


@commands.command(description="List a pending submission")
@_takes_id
@app_commands.autocomplete(id=options.statement(State.PENDING))
async def approve(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    async with visit.db.read() as conn:
        pending = await curate.in_state(conn, visit.actor, id, State.PENDING)
    finding = await checking.finding_for(visit.db, visit.server, pending)
    if finding and finding.contradicts:  # Nobody should vouch against a transcript unawares.
        await visit.reply(
            draft_card(await drafting.begin(visit.db, visit.actor, Mode.REVIEW, pending))
        )
    else:
        await _done(visit, f"Approved #{id}.", await curate.approve(visit.db, visit.actor, id))


@commands.command(description="Change a statement's words, speaker, kind, ratings or date")
@_takes_id
@app_commands.autocomplete(id=options.statement())
async def edit(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    async with visit.db.read() as conn:
        found = await statements.get(conn, visit.server, id, hidden_too=True)
    await visit.reply(draft_card(await drafting.begin(visit.db, visit.actor, Mode.EDIT, found)))


@commands.command(description="Give a prediction or an assertion its verdict")
@app_commands.describe(
    id="The statement's number",
    verdict="held-up or did-not-hold for a prediction; supported or contradicted for an assertion",
    evidence="A link or a short note",
)
@app_commands.choices(verdict=options.choices(Verdict))
@app_commands.autocomplete(
    id=options.statement(State.LISTED, Status.DUE, Status.OPEN, Status.UNASSESSED)
)
async def resolve(
    interaction: discord.Interaction, id: Number, verdict: str, evidence: Range[str, 1, 500]
) -> None:
    await _resolve(Visit.of(interaction), id, Verdict(verdict), evidence)


@commands.command(description="Take a verdict back, and its points with it")
@_takes_id
@app_commands.autocomplete(id=options.statement(State.LISTED, *map(Status, Verdict)))
async def reopen(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    await _done(
        visit,
        f"Reopened #{id}. Any points for it are taken back.",
        await curate.reopen(visit.db, visit.actor, id),
    )


@commands.command(description="Take a statement down; it can be restored")
@_takes_id
@app_commands.autocomplete(id=options.statement())
async def withdraw(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    withdrawn = await curate.withdraw(visit.db, visit.actor, id)
    await _done(visit, f"Withdrew #{id}. `/curate restore` brings it back.", withdrawn)


@commands.command(description="List a withdrawn or rejected statement")
@_takes_id
@app_commands.autocomplete(id=options.statement(State.WITHDRAWN))
async def restore(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    await _done(visit, f"Restored #{id}.", await curate.restore(visit.db, visit.actor, id))


@commands.command(description="Join two spellings of one speaker")
@app_commands.describe(speaker="The spelling to retire", into="The name or member to keep")
@app_commands.autocomplete(speaker=options.speaker, into=options.speaker)
async def merge(interaction: discord.Interaction, speaker: Name, into: Name) -> None:
    visit = Visit.of(interaction)
    name, member = await visit.person(into)
    old, kept, moved = await curate.merge(visit.db, visit.actor, speaker, (name or into, member))
    words = (
        f"Merged **{escape(old.name)}** into **{escape(kept.name)}**: "
        f"{counted(moved, 'statement')} moved."
    )
    await visit.reply(Card(words, colour=parts.GREEN))


@on(Press.CHOOSE)
async def choose_from_digest(visit: Visit) -> None:
    if not visit.chosen.isdecimal():
        raise Refusal(STALE_BUTTON)
    await open_statement(visit, int(visit.chosen))


@on(Press.VERDICT, Rank.CURATOR)
async def ask_for_evidence(visit: Visit, number: int, verdict: Verdict) -> None:
    async with visit.db.read() as conn:
        statement = await curate.awaiting_verdict(conn, visit.actor, number, verdict)
    await visit.ask(evidence_form(statement, verdict))


@on(Press.VERDICT_FORM, Rank.CURATOR)
async def give_verdict(visit: Visit, number: int, verdict: Verdict) -> None:
    await _resolve(visit, number, verdict, visit.typed.get("evidence", ""))


async def _resolve(visit: Visit, number: int, verdict: Verdict, evidence: str) -> None:
    resolved, elsewhere = await curate.resolve(
        visit.db, visit.actor, number, verdict, evidence, visit.interaction.channel_id
    )
    if elsewhere:
        await _done(visit, f"Resolved #{number}. The verdict goes to <#{elsewhere}>.", resolved)
        return
    async with visit.db.read() as conn:
        card = await announce_verdict(conn, visit.server, resolved)
    await visit.reply(card, public=True)
    visit.wake_courier()


COMMANDS = [commands]
