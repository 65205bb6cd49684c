"""Listed statements by the page, and at random."""

from collections import Counter
from dataclasses import dataclass, field, replace

from bot.domain.filters import Filter, Place
from bot.domain.scores import Forecast
from bot.domain.servers import Actor
from bot.domain.statements import Statement, Status
from bot.store import browse, forecasts, sources
from bot.store.browse import Page
from bot.store.database import Connection, Database


@dataclass(frozen=True, slots=True)
class Shown:
    page: Page
    forecasts: dict[int, list[Forecast]] = field(default_factory=dict)
    all_resolved: bool = False
    # For an empty page: how many statements there are without each condition.
    totals_without: dict[str, int] = field(default_factory=dict)
    # For an empty page of the wall: how many the Ledger has with the same conditions.
    in_ledger: int = 0


async def page(
    db: Database, viewer: Actor, wanted: Filter, index: int = 0, up_to: int = 0
) -> Shown:
    server, today = viewer.server, viewer.today
    async with db.read() as conn:
        wanted = await _by_id(conn, viewer, wanted)
        found = await browse.page(conn, server, wanted, index, today, up_to)
        if not found.total:
            totals = await browse.totals_without_each(conn, server, wanted, today)
            asks_wall = wanted.place is Place.WALL and wanted.conditions
            elsewhere = (
                await browse.count(conn, server, replace(wanted, place=Place.LEDGER), today)
                if asks_wall
                else 0
            )
            return Shown(found, totals_without=totals, in_ledger=elsewhere)
        resolved = wanted.place is Place.LEDGER and all(one.verdict for one in found.statements)
        resolved = resolved and not await browse.has_unresolved(conn, server, wanted, today)
        return Shown(found, await forecasts.on(conn, server, found.statements), resolved)


async def _by_id(conn: Connection, viewer: Actor, wanted: Filter) -> Filter:
    """So that the page's buttons outlast a correction of the title."""
    source = wanted.source and await sources.titled(conn, viewer.server, wanted.source)
    return replace(wanted, source=source.reference) if source else wanted


async def random_quote(
    db: Database, viewer: Actor, wanted: Filter, apart: int = 0
) -> Statement | None:
    """Another than the one numbered `apart`, if there is one."""
    async with db.read() as conn:
        other = await browse.random_quote(conn, viewer.server, wanted, viewer.today, apart)
        return other or await browse.random_quote(conn, viewer.server, wanted, viewer.today)


async def has_several(db: Database, viewer: Actor, wanted: Filter) -> bool:
    async with db.read() as conn:
        return await browse.has_several(conn, viewer.server, wanted, viewer.today)


async def statuses(db: Database, viewer: Actor, wanted: Filter) -> tuple[Counter[Status], int]:
    """Also returns how many of the unassessed have no kind, and so can take no verdict."""
    async with db.read() as conn:
        found = await browse.statuses(conn, viewer.server, wanted, viewer.today)
        return found, await browse.count_kindless(conn, viewer.server, wanted, viewer.today)


async def saved_filter(db: Database, viewer: Actor, digest: str) -> str | None:
    async with db.read() as conn:
        return await browse.saved_filter(conn, viewer.server, digest)
