"""What a feed reader and a calendar are given."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from icalendar import Calendar, Event

from bot.domain.markup import plain
from bot.domain.sites import Site
from bot.domain.statements import Statement
from bot.domain.text import one_line, shorten
from bot.queries import public, wording
from bot.queries.public import Entry
from bot.store.database import Database
from bot.web.visits import Links

MOST_EVENTS, MOST_DATES = 50, 1000


class Happening(NamedTuple):
    at: datetime
    is_verdict: bool
    statement: Statement


async def events(db: Database, site: Site) -> list[Happening]:
    """New statements and verdicts, the latest first."""
    found = [
        Happening(getattr(one, moment), moment == "resolved_at", one)
        for moment in ("resolved_at", "listed_at")
        for one in await public.latest(db, site, moment, MOST_EVENTS)
        if one.verdict or moment == "listed_at"
    ]
    return sorted(found, key=lambda one: one.at, reverse=True)[:MOST_EVENTS]


def calendar(links: Links, entries: Sequence[Entry]) -> bytes:
    whole = Calendar()
    whole.add("prodid", "-//Wisdom Ledger//EN")
    whole.add("version", "2.0")
    whole.add("x-wr-calname", f"Predictions due: {links.site.title}")
    for one in (entry.statement for entry in entries):
        if not one.due:
            continue
        address, event = links.absolute(f"statements/{one.number}"), Event()
        event.add("uid", address)
        event.add("url", address)
        event.add("dtstamp", one.listed_at or datetime.fromtimestamp(0, UTC))
        event.add("dtstart", one.due)
        event.add("duration", timedelta(days=1))
        event.add("transp", "TRANSPARENT")
        event.add("summary", f"{one.speaker}: {shorten(one_line(plain(wording.gist(one))), 120)}")
        event.add("description", f"“{plain(wording.marked_up(one))}”\n\n{address}")
        whole.add_component(event)
    written: bytes = whole.to_ical()
    return written
