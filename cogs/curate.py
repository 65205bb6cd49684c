"""/curate, and the verdict buttons on due notices."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.actions import curate, drafting, gate, naming
from bot.actions.drafting import Mode
from bot.domain.errors import Refusal
from bot.domain.revising import same_name
from bot.domain.servers import Rank
from bot.domain.statements import State, Statement, Status, Verdict
from bot.domain.text import counted
from bot.queries import speakers, statements
from bot.ui import parts
from bot.ui.drafts import draft_card
from bot.ui.findings import lead_lines
from bot.ui.notices import evidence_form
from bot.ui.parts import Card, Press, row
from bot.ui.records import named_in_verdict, verdict_card
from bot.ui.statements import entry
from bot.ui.text import escape, lines
from cogs import options
from cogs.confirm import asking
from cogs.groups import curate_commands
from cogs.options import Name, Number
from cogs.replies import cite_button, open_statement, review_card
from cogs.router import FOR_EVERYONE, STALE_BUTTON, on
from cogs.visit import Visit

commands = curate_commands
# Open to all at the door, since a member may do these to their own. The action decides.
_OR_ITS_OWNER = FOR_EVERYONE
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
    await _list(Visit.of(interaction), id, State.PENDING, Mode.REVIEW, "Approved")


async def _list(visit: Visit, number: int, state: State, mode: Mode, verb: str) -> None:
    try:
        ruling = await gate.change(visit.db, visit.actor, number, {}, listing=state)
    except gate.NeedsOverride:
        await _open_draft(visit, number, mode)
        return
    listed, lead = ruling.statement, ruling.lead
    card = Card(
        f"{verb} #{number}.",
        entry(listed, visit.today),
        lead_lines(lead, 500) if lead else None,
        row(cite_button(listed, lead)),
        colour=parts.GREEN,
    )
    await visit.reply(card)
    visit.wake_courier()


async def _open_draft(visit: Visit, number: int, mode: Mode) -> None:
    found = await statements.get(visit.db, visit.actor, number)
    await visit.reply(draft_card(await drafting.begin(visit.db, visit.actor, mode, found)))


@commands.command(
    description="Change a statement's words, speaker, kind, ratings or date", extras=_OR_ITS_OWNER
)
@_takes_id
@app_commands.autocomplete(id=options.statement())
async def edit(interaction: discord.Interaction, id: Number) -> None:
    await open_for_editing(Visit.of(interaction), id)


@on(Press.CORRECT, Rank.MEMBER)
async def open_for_editing(visit: Visit, number: int) -> None:
    found = await curate.to_change(visit.db, visit.actor, number)
    mode = Mode.EDIT if visit.actor.is_curator else Mode.CORRECT
    await visit.reply(draft_card(await drafting.begin(visit.db, visit.actor, mode, found)))


@commands.command(description="Give a prediction or an assertion its verdict", extras=_OR_ITS_OWNER)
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


@commands.command(description="Take a statement down; it can be restored", extras=_OR_ITS_OWNER)
@_takes_id
@app_commands.autocomplete(id=options.statement())
async def withdraw(interaction: discord.Interaction, id: Number) -> None:
    await take_down(Visit.of(interaction), id)


@on(Press.WITHDRAW, Rank.MEMBER)
async def take_down(visit: Visit, number: int) -> None:
    withdrawn = await curate.withdraw(visit.db, visit.actor, number)
    way_back = (
        "`/curate restore` brings it back."
        if visit.actor.is_curator
        else "A curator can restore it."
    )
    await _done(visit, f"Withdrew #{number}. {way_back}", withdrawn)


@commands.command(description="List a withdrawn or rejected statement")
@_takes_id
@app_commands.autocomplete(id=options.statement(State.WITHDRAWN))
async def restore(interaction: discord.Interaction, id: Number) -> None:
    await _list(Visit.of(interaction), id, State.WITHDRAWN, Mode.RESTORE, "Restored")


@commands.command(description="Join two spellings of one speaker")
@app_commands.describe(
    speaker="The spelling to retire", into="The name to keep", member="Or the member to keep"
)
@app_commands.autocomplete(speaker=options.speaker, into=options.speaker)
async def merge(
    interaction: discord.Interaction,
    speaker: Name,
    into: Name | None = None,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    name, member_id = await visit.person(into, member)
    if not name:
        raise Refusal("Merge it into whom? Give a name with into, or choose a member.")
    await _merge(visit, speaker=speaker, name=name, member=member_id)


@asking("curate merge", Rank.CURATOR)
async def _merge(
    visit: Visit, agreed: str | None, speaker: str, name: str, member: int | None
) -> Card:
    move = await naming.join(visit.db, visit.actor, speaker, (name, member), agreed=agreed)
    words = lines(
        f"Merged **{escape(move.old.name)}** into **{escape(naming.shown(move.new))}**: "
        f"{counted(move.moved, 'statement')} moved.",
        f"Withdrew {counted(move.withdrawn, 'repeat')}." if move.withdrawn else None,
        "-# `/curate unmerge` takes it back.",
    )
    return Card(words, colour=parts.GREEN)


@options.suggesting
async def _merged(visit: Visit, typed: str) -> list[tuple[str, str]]:
    return [(name, name) for name in await speakers.merged_spellings(visit.db, visit.actor, typed)]


@commands.command(description="Take a merge back")
@app_commands.describe(speaker="The spelling that was retired")
@app_commands.autocomplete(speaker=_merged)
async def unmerge(interaction: discord.Interaction, speaker: Name) -> None:
    await _unmerge(Visit.of(interaction), speaker=speaker)


@asking("curate unmerge", Rank.CURATOR)
async def _unmerge(visit: Visit, agreed: str | None, speaker: str) -> Card:
    move = await naming.unmerge(visit.db, visit.actor, speaker, agreed=agreed)
    words = (
        f"**{escape(move.new.name)}** is no longer **{escape(naming.shown(move.old))}**: "
        f"{counted(move.moved, 'statement')} moved back."
    )
    return Card(words, colour=parts.GREEN)


@commands.command(description="Correct a speaker's name on all of their statements")
@app_commands.describe(speaker="The name as it is now", name="The right name")
@app_commands.autocomplete(speaker=options.speaker)
async def rename(interaction: discord.Interaction, speaker: Name, name: Name) -> None:
    await _rename(Visit.of(interaction), speaker=speaker, name=name)


@asking("curate rename", Rank.CURATOR)
async def _rename(visit: Visit, agreed: str | None, speaker: str, name: str) -> Card:
    move = await naming.rename(visit.db, visit.actor, speaker, name, agreed=agreed)
    words = lines(
        f"**{escape(move.old.name)}** is now **{escape(move.new.name)}**, on "
        f"{counted(move.moved, 'statement')}.",
        None
        if same_name(move.old.name, move.new.name)
        else "-# The old name leads to the new one, until you free it with `/curate unmerge`.",
    )
    return Card(words, colour=parts.GREEN)


@on(Press.CHOOSE, Rank.MEMBER)
async def choose_from_digest(visit: Visit) -> None:
    if not visit.chosen.isdecimal():
        raise Refusal(STALE_BUTTON)
    await open_statement(visit, int(visit.chosen))


@on(Press.VERDICT, Rank.MEMBER)
async def ask_for_evidence(visit: Visit, number: int, verdict: Verdict) -> None:
    statement = await curate.to_judge(visit.db, visit.actor, number, verdict)
    await visit.ask(evidence_form(statement, verdict))


@on(Press.VERDICT_FORM, Rank.MEMBER)
async def give_verdict(visit: Visit, number: int, verdict: Verdict) -> None:
    await _resolve(visit, number, verdict, visit.typed.get("evidence", ""))


async def _resolve(visit: Visit, number: int, verdict: Verdict, evidence: str) -> None:
    resolved, elsewhere = await curate.resolve(
        visit.db, visit.actor, number, verdict, evidence, visit.interaction.channel_id
    )
    if elsewhere:
        await _done(visit, f"Resolved #{number}. The verdict goes to <#{elsewhere}>.", resolved)
        return
    record, outcomes = await speakers.reckoning(visit.db, visit.actor, resolved)
    names = await speakers.names(visit.db, visit.actor, named_in_verdict(resolved, outcomes))
    card = verdict_card(resolved, verdict, record, outcomes, names)
    message_id, channel_id = await visit.reply(card, public=True), visit.interaction.channel_id
    if message_id and channel_id:
        await curate.note_verdict_post(visit.db, visit.actor, resolved, channel_id, message_id)
    visit.wake_courier()


COMMANDS = [commands]
