"""/statement and /speaker: one statement in full, and one speaker's record."""

import discord
from discord import app_commands

from bot.actions.drafting import REVIEW_EDIT
from bot.domain.errors import Refusal
from bot.domain.filters import Filter, Place
from bot.domain.statements import Change, State, Statement, checked_text
from bot.store import browse, forecasts, records, speakers, statements
from bot.store.database import Connection
from bot.store.speakers import Speaker
from bot.ui.history import history_card
from bot.ui.parts import Card, Press
from bot.ui.records import record_card, which_speaker_card
from bot.ui.statements import full_card
from cogs import options
from cogs.browse import page
from cogs.options import Name, Number
from cogs.router import on
from cogs.visit import Visit

_LATEST_SHOWN = 2


@app_commands.command(description="One statement in full: source, checks, verdict and forecasts")
@app_commands.describe(id="The statement's number")
@app_commands.autocomplete(id=options.statement())
async def statement(interaction: discord.Interaction, id: Number) -> None:
    visit = Visit.of(interaction)
    found = await _get(visit, id)
    await visit.reply(await card_of(visit, found), public=found.state is State.LISTED)


@app_commands.command(description="A speaker's record and statements")
@app_commands.describe(name="A name, or a mention of a member")
@app_commands.autocomplete(name=options.speaker)
async def speaker(interaction: discord.Interaction, name: Name) -> None:
    visit = Visit.of(interaction)
    async with visit.db.read() as conn:
        found = await speakers.matching(conn, visit.server, checked_text("speaker", name) or "")
    if not found:
        raise Refusal(
            "Nothing by that speaker is listed here. Pick a name from the list as you type."
        )
    if len(found) > 1:
        await visit.reply(which_speaker_card(found))
    else:
        await visit.reply(await _record(visit, found[0]), public=True)


@on(Press.OPEN)
async def open_statement(visit: Visit, number: int) -> None:
    await visit.reply(await card_of(visit, await _get(visit, number)))


@on(Press.TURN)
async def turn_statement(visit: Visit, number: int, index: int) -> None:
    found = await _get(visit, number)
    show = visit.update if found.state is State.LISTED else visit.reply
    await show(await card_of(visit, found, index))


@on(Press.HISTORY)
async def history(visit: Visit, number: int, index: int) -> None:
    found = await _get(visit, number)
    async with visit.db.read() as conn:
        changes = await _changes(conn, visit, found)
    await visit.reply(history_card(number, changes, index))


@on(Press.SPEAKER)
async def speaker_record(visit: Visit, speaker_id: int) -> None:
    await visit.reply(await _record(visit, await _speaker(visit, speaker_id)))


@on(Press.SAID)
async def speaker_statements(visit: Visit, place: Place, speaker_id: int) -> None:
    who = await _speaker(visit, speaker_id)
    await visit.update((await page(visit, Filter(place, speaker=who.as_typed)))[0])


async def card_of(visit: Visit, found: Statement, index: int = 0, lead: str | None = None) -> Card:
    async with visit.db.read() as conn:
        odds = (await forecasts.on(conn, visit.server, [found]))[found.number]
        changed = bool(await _changes(conn, visit, found))
    return full_card(
        found,
        visit.today,
        odds,
        page=index,
        has_history=changed,
        for_curator=visit.actor.is_curator,
        lead=lead,
    )


async def _get(visit: Visit, number: int) -> Statement:
    async with visit.db.read() as conn:
        return await statements.get(conn, visit.server, number, hidden_too=visit.actor.is_curator)


async def _changes(conn: Connection, visit: Visit, found: Statement) -> list[Change]:
    changes = (await statements.histories(conn, visit.server, found.number, found.number))[
        found.number
    ]
    return [change for change in changes if visit.actor.is_curator or change.action != REVIEW_EDIT]


async def _speaker(visit: Visit, speaker_id: int) -> Speaker:
    async with visit.db.read() as conn:
        if not (who := await speakers.get(conn, visit.server, speaker_id)):
            raise Refusal("Nothing by that speaker is listed here any more.")
        return who


async def _record(visit: Visit, who: Speaker) -> Card:
    async with visit.db.read() as conn:
        record = await records.of_speaker(conn, who.id)
        wanted = Filter(Place.LEDGER if record.kinds else Place.WALL, speaker=who.as_typed)
        latest = (await browse.page(conn, visit.server, wanted, 0, visit.today)).statements
    return record_card(who, record, latest[:_LATEST_SHOWN], visit.today)


COMMANDS = [statement, speaker]
