"""/quote, /wall, /ledger and /predictions."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.domain.errors import Refusal
from bot.domain.filters import CONDITIONS, Filter, Place, Sort
from bot.domain.servers import Rank
from bot.domain.statements import Kind, Status, checked_text
from bot.queries import pages as queries
from bot.ui import pages
from bot.ui.parts import Card, Press, button
from bot.ui.statements import quote_card
from cogs import options
from cogs.options import Name, Rating, Short, Title
from cogs.replies import page as page
from cogs.replies import remember
from cogs.router import FOR_EVERYONE, STALE_BUTTON, on
from cogs.visit import Visit

_SPEAKER = "Only this speaker"
_MEMBER = "Only what this member said"
_SEARCH = "Words to look for"
_PRIVATE = "Show it only to me"


def _texts(**given: str | None) -> dict[str, Any]:
    return {name: checked_text(name, text) for name, text in given.items()}


def _wall_filter(speaker: str | None, search: str | None) -> Filter:
    return Filter(
        Place.WALL, speaker=checked_text("speaker", speaker), search=checked_text("search", search)
    )


@app_commands.command(description="A random quote from the Wisdom Wall", extras=FOR_EVERYONE)
@app_commands.describe(speaker=_SPEAKER, search=_SEARCH, member=_MEMBER)
@app_commands.autocomplete(speaker=options.wall_speaker)
async def quote(
    interaction: discord.Interaction,
    speaker: Name | None = None,
    search: Short | None = None,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    card, found = await random_quote(
        visit, _wall_filter(visit.people.either(speaker, member), search)
    )
    await visit.reply(card, public=found)


@app_commands.command(description="Page through the Wisdom Wall", extras=FOR_EVERYONE)
@app_commands.describe(speaker=_SPEAKER, search=_SEARCH, private=_PRIVATE, member=_MEMBER)
@app_commands.autocomplete(speaker=options.wall_speaker)
async def wall(
    interaction: discord.Interaction,
    speaker: Name | None = None,
    search: Short | None = None,
    private: bool = False,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    await _show(visit, _wall_filter(visit.people.either(speaker, member), search), private)


@app_commands.command(
    description="Page through the Ledger, with any mix of filters", extras=FOR_EVERYONE
)
@app_commands.describe(
    certainty="How firmly it was put: 1 floated, 5 absolute",
    debate="Would informed people argue? 1 hardly anyone, 5 many reject it",
    kind="Only this kind",
    status="Only this status",
    speaker=_SPEAKER,
    source="Only this talk, episode or article",
    search=_SEARCH,
    sort="The order; newest first unless you choose",
    private=_PRIVATE,
    member=_MEMBER,
)
@app_commands.choices(
    kind=options.choices(Kind), status=options.choices(Status), sort=options.choices(Sort)
)
@app_commands.autocomplete(speaker=options.speaker, source=options.source)
async def ledger(
    interaction: discord.Interaction,
    certainty: Rating | None = None,
    debate: Rating | None = None,
    kind: str | None = None,
    status: str | None = None,
    speaker: Name | None = None,
    source: Title | None = None,
    search: Short | None = None,
    sort: str = Sort.NEWEST,
    private: bool = False,
    member: discord.User | None = None,
) -> None:
    visit = Visit.of(interaction)
    wanted = Filter(
        Place.LEDGER,
        Sort(sort),
        certainty,
        debate,
        Kind(kind) if kind else None,
        Status(status) if status else None,
        **_texts(speaker=visit.people.either(speaker, member), source=source, search=search),
    )
    await _show(visit, wanted, private)


@app_commands.command(description="Unresolved predictions, overdue first", extras=FOR_EVERYONE)
@app_commands.describe(mine="Only those that you made, forecast or asked to be reminded of")
async def predictions(interaction: discord.Interaction, mine: bool = False) -> None:
    wanted = Filter(Place.PREDICTIONS, member=interaction.user.id if mine else None)
    await _show(Visit.of(interaction), wanted, private=mine)


@on(Press.PAGE, Rank.MEMBER)
async def turn_page(visit: Visit, slot: int, index: int, reference: str) -> None:
    wanted = await _filter(visit, reference)
    await visit.update((await page(visit, wanted, index, up_to=slot // pages.SLOTS))[0])


@on(Press.DROP, Rank.MEMBER)
async def drop_filter(visit: Visit, condition: str, reference: str) -> None:
    if condition not in CONDITIONS:
        raise Refusal(STALE_BUTTON)
    await visit.update((await page(visit, (await _filter(visit, reference)).without(condition)))[0])


@on(Press.WHY, Rank.MEMBER)
async def why_unresolved(visit: Visit, reference: str) -> None:
    wanted = await _filter(visit, reference)
    await visit.reply(pages.why_card(*await queries.statuses(visit.db, visit.actor, wanted)))


@on(Press.QUOTE, Rank.MEMBER)
async def another_quote(visit: Visit, reference: str) -> None:
    await visit.update((await random_quote(visit, await _filter(visit, reference)))[0])


async def random_quote(visit: Visit, wanted: Filter) -> tuple[Card, bool]:
    on_screen = visit.beside_press(Press.OPEN)
    if not (statement := await queries.random_quote(visit.db, visit.actor, wanted, on_screen)):
        return await page(visit, wanted, for_one=True)
    await remember(visit, wanted)
    several = await queries.has_several(visit.db, visit.actor, wanted)
    another = button("Another", Press.QUOTE, pages.reference(wanted)) if several else None
    return quote_card(
        statement, another=another, address=await visit.web_address(statement.number)
    ), True


async def _show(visit: Visit, wanted: Filter, private: bool) -> None:
    card, found = await page(visit, wanted)
    await visit.reply(card, public=found and not private)


async def _filter(visit: Visit, reference: str) -> Filter:
    if reference.startswith(pages.STORED):
        reference = await queries.saved_filter(visit.db, visit.actor, reference[1:]) or ""
    try:
        wanted = Filter.decode(reference)
    except ValueError:
        raise Refusal(STALE_BUTTON) from None
    return replace(wanted, member=visit.member.id) if wanted.member else wanted


COMMANDS = [quote, wall, ledger, predictions]
