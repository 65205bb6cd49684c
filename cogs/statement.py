"""/statement and /speaker: one statement in full, and one speaker's record."""

import discord
from discord import app_commands

from bot.actions import checking, reacting
from bot.domain.errors import Refusal
from bot.domain.filters import Filter, Place
from bot.domain.servers import Rank
from bot.domain.statements import State, Statement
from bot.queries import speakers, statements, wording
from bot.queries.speakers import Speaker
from bot.ui import parts
from bot.ui.findings import context_card
from bot.ui.history import history_card
from bot.ui.parts import Card, Press
from bot.ui.phrases import small
from bot.ui.records import record_card, which_speaker_card
from bot.ui.text import lines
from cogs import options, replies
from cogs.options import Name, Number
from cogs.replies import card_of as card_of
from cogs.replies import page
from cogs.router import FOR_EVERYONE, on
from cogs.visit import Visit


@app_commands.command(
    description="One statement in full: source, checks, verdict and forecasts", extras=FOR_EVERYONE
)
@app_commands.describe(id="The statement's number")
@app_commands.autocomplete(id=options.statement())
async def statement(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    found = await _get(visit, id)
    await visit.reply(await card_of(visit, found), public=found.state is State.LISTED)


@app_commands.command(description="A speaker's record and statements", extras=FOR_EVERYONE)
@app_commands.describe(name="A speaker's name", member="Or a member of this server")
@app_commands.autocomplete(name=options.speaker)
async def speaker(
    interaction: discord.Interaction, name: Name | None = None, member: discord.User | None = None
) -> None:
    visit = Visit.of(interaction)
    if not (wanted := visit.people.either(name, member)):
        raise Refusal("Whose record? Give a name, or choose a member.")
    found = await speakers.matching(visit.db, visit.actor, wanted)
    if not found:
        raise Refusal(
            "Nothing by that speaker is listed here. Pick a name from the list as you type."
        )
    if len(found) > 1:
        await visit.reply(which_speaker_card(found))
    else:
        await visit.reply(await _record(visit, found[0]), public=True)


@on(Press.OPEN, Rank.MEMBER)
async def open_statement(visit: Visit, number: int) -> None:
    await replies.open_statement(visit, number)


@on(Press.TURN, Rank.MEMBER)
async def turn_statement(visit: Visit, number: int, index: int) -> None:
    found = await _get(visit, number)
    show = visit.update if found.state is State.LISTED else visit.reply
    await show(await card_of(visit, found, index))


@on(Press.HISTORY, Rank.MEMBER)
async def history(visit: Visit, number: int, index: int) -> None:
    found = await statements.detail(visit.db, visit.actor, number)
    await visit.reply(
        history_card(number, found.history, index, found.statement, found.verdicts, found.names)
    )


@on(Press.CONTEXT, Rank.MEMBER)
async def context(visit: Visit, number: int) -> None:
    found = await _get(visit, number)
    await visit.reply(context_card(found, await checking.context_of(visit.db, visit.server, found)))


@on(Press.VOTE, Rank.MEMBER)
async def vote(visit: Visit, number: int, agrees: int) -> None:
    stands, tally = await reacting.vote(visit.db, visit.actor, number, bool(agrees))
    words = (
        f"You {'agree' if agrees else 'disagree'} with #{number}." if stands else "Vote taken back."
    )
    now = small(wording.votes(tally), "press again to take it back" if stands else None)
    await replies.redraw_full_card(visit, number)
    await visit.reply(Card(lines(words, now), colour=parts.GREEN))
    visit.wake_courier()


@on(Press.SPEAKER, Rank.MEMBER)
async def speaker_record(visit: Visit, speaker_id: int) -> None:
    await visit.reply(await _record(visit, await speakers.get(visit.db, visit.actor, speaker_id)))


@on(Press.SAID, Rank.MEMBER)
async def speaker_statements(visit: Visit, place: Place, speaker_id: int) -> None:
    who = await speakers.get(visit.db, visit.actor, speaker_id)
    await visit.update((await page(visit, Filter(place, speaker=who.as_typed)))[0])


async def _get(visit: Visit, number: int) -> Statement:
    return await statements.get(visit.db, visit.actor, number)


async def _record(visit: Visit, who: Speaker) -> Card:
    profile = await speakers.profile(visit.db, visit.actor, who)
    return record_card(who, profile.record, profile.latest, visit.today)


COMMANDS = [statement, speaker]
