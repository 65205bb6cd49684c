"""Speakers, their records, and the forecasters' scores."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.domain.errors import Refusal
from bot.domain.filters import Filter, Place
from bot.domain.scores import Outcome
from bot.domain.servers import Actor
from bot.domain.statements import Statement
from bot.domain.text import name_key
from bot.store import browse, forecasts, member_names, merges, records, speakers
from bot.store.database import Database
from bot.store.records import Record
from bot.store.speakers import Speaker as Speaker

_LATEST_SHOWN = 2


@dataclass(frozen=True, slots=True)
class Profile:
    speaker: Speaker
    record: Record
    latest: list[Statement]


async def matching(db: Database, viewer: Actor, typed: str) -> list[Speaker]:
    async with db.read() as conn:
        return await speakers.matching(conn, viewer.server, typed)


async def get(db: Database, viewer: Actor, speaker_id: int) -> Speaker:
    async with db.read() as conn:
        if not (who := await speakers.get(conn, viewer.server, speaker_id)):
            raise Refusal("Nothing by that speaker is listed here any more.")
        return who


async def profile(db: Database, viewer: Actor, who: Speaker) -> Profile:
    async with db.read() as conn:
        record = await records.of_speaker(conn, who.id)
        wanted = Filter(Place.LEDGER if record.kinds else Place.WALL, speaker=who.as_typed)
        latest = (await browse.page(conn, viewer.server, wanted, 0, viewer.today)).statements
    return Profile(who, record, latest[:_LATEST_SHOWN])


async def suggestions(
    db: Database, viewer: Actor, typed: str, *, on_wall: bool = False
) -> list[Speaker]:
    async with db.read() as conn:
        return await speakers.suggestions(conn, viewer.server, typed, on_wall=on_wall)


async def merged_spellings(db: Database, viewer: Actor, typed: str) -> list[str]:
    if not viewer.is_curator:
        return []
    async with db.read() as conn:
        every = await merges.aliases(conn, viewer.server)
    return [one.name for one in every if name_key(typed) in name_key(one.name)]


async def names(db: Database, viewer: Actor, members: Iterable[int | None]) -> dict[int, str]:
    async with db.read() as conn:
        return await member_names.of(conn, viewer.server, members)


async def called(db: Database, viewer: Actor, name: str, *, member: bool) -> list[Speaker]:
    """The speakers that a curator has accepted under exactly this name."""
    async with db.read() as conn:
        return await speakers.established(conn, viewer.server, name, member=member)


async def outcomes(db: Database, viewer: Actor) -> list[Outcome]:
    async with db.read() as conn:
        return await forecasts.outcomes(conn, viewer.server)


async def reckoning(
    db: Database, viewer: Actor, resolved: Statement
) -> tuple[Record, list[Outcome]]:
    """What a verdict is announced with: its speaker's record, and how the forecasts fared."""
    async with db.read() as conn:
        record = await records.of_speaker(conn, resolved.speaker_id or 0)
        return record, await forecasts.outcomes(conn, viewer.server, resolved.number)
