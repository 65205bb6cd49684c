"""Option types that several commands share, and their autocompletion."""

import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from enum import StrEnum
from typing import Any

import discord
from discord.app_commands import Choice, Range

from bot.domain import markup
from bot.domain.statements import LARGEST_NUMBER, State, Status
from bot.queries import sources, speakers, statements, wording
from bot.ui.text import label
from cogs.visit import Visit

log = logging.getLogger(__name__)

Number = Range[int, 1, LARGEST_NUMBER]
Rating = Range[int, 1, 5]
Percent = Range[int, 1, 99]
QuoteText = Range[str, 1, 2000]
Name = Range[str, 1, 80]
Title = Range[str, 1, 200]
Link = Range[str, 1, 500]
Short = Range[str, 1, 100]

CHOICE_LIMIT = 100
_Suggestions = Callable[[Visit, str], Awaitable[Iterable[tuple[str, Any]]]]
_Autocomplete = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[Any]]]]


def choices(values: Iterable[StrEnum]) -> list[Choice[str]]:
    return [Choice(name=str(value), value=str(value)) for value in values]


def suggesting(suggest: _Suggestions) -> _Autocomplete:
    """Offers (label, value) pairs within Discord's limits, and answers even on failure."""

    async def autocomplete(interaction: discord.Interaction, current: str) -> list[Choice[Any]]:
        try:
            pairs = list(await suggest(Visit.of(interaction), str(current)[:CHOICE_LIMIT]))
        except Exception:
            log.exception("server=%s autocomplete failed", interaction.guild_id)
            return []
        finally:
            interaction.extras.clear()
        return [Choice(name=label(text, CHOICE_LIMIT), value=value) for text, value in pairs[:25]]

    return autocomplete


def _speakers(*, on_wall: bool) -> _Autocomplete:
    async def suggest(visit: Visit, typed: str) -> list[tuple[str, str]]:
        found = await speakers.suggestions(visit.db, visit.actor, typed, on_wall=on_wall)
        return [(f"@{one.name}" if one.member else one.name, one.as_typed) for one in found]

    return suggesting(suggest)


speaker = _speakers(on_wall=False)
wall_speaker = _speakers(on_wall=True)


def _sources(*, transcribed: bool) -> _Autocomplete:
    async def suggest(visit: Visit, typed: str) -> list[tuple[str, str]]:
        found = await sources.suggestions(visit.db, visit.actor, typed, transcribed=transcribed)
        return [(one.title, one.title[: sources.OPTION_LENGTH]) for one in found]

    return suggesting(suggest)


source = _sources(transcribed=False)
transcribed_source = _sources(transcribed=True)


def statement(state: State = State.LISTED, *statuses: Status) -> _Autocomplete:
    async def suggest(visit: Visit, typed: str) -> list[tuple[str, int]]:
        found = await statements.suggestions(visit.db, visit.actor, typed, state, statuses)
        return [(f"#{one.number} {markup.plain(wording.gist(one))}", one.number) for one in found]

    return suggesting(suggest)
