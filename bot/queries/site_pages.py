"""A site's lists, each with the counts that are shown beside it."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from operator import and_
from typing import Any

from bot.domain.filters import Filter, Place, Sort
from bot.domain.posts import FeedName
from bot.domain.sites import Site
from bot.domain.statements import Status
from bot.domain.text import search_terms
from bot.queries import public
from bot.queries.catalogue import Catalogue, Mask
from bot.queries.public import Entry
from bot.store import feeds
from bot.store import public as public_store
from bot.store.database import Database

PAGE_SIZE = 25
_FACETS = {
    "certainty": None,
    "debate": None,
    "kind": None,
    "status": None,
    "speaker": 9,
    "source": 6,
}


@dataclass(frozen=True, slots=True)
class Listing:
    entries: list[Entry]
    total: int
    page: int
    # Of the statements here that are in the Ledger.
    statuses: Counter[Status]
    kindless: int
    # For each filter, how many statements each choice would give, with the other filters kept.
    choices: dict[str, dict[Any, int]] = field(default_factory=dict)

    @property
    def pages(self) -> int:
        return max(-(-self.total // PAGE_SIZE), 1)


@dataclass(frozen=True, slots=True)
class Shelf:
    """One site, as it is for one request."""

    db: Database
    site: Site
    catalogue: Catalogue
    today: date

    async def filtered(self, wanted: Filter, page: int) -> Listing:
        matches = ""
        if terms := search_terms(wanted.search or ""):
            async with self.db.read() as conn:
                matches = await public_store.numbers_matching(conn, self.site.server, wanted, terms)
        masks = self.catalogue.conditions(wanted, matches)

        def meeting(apart: str | None = None) -> Mask:
            others = (mask for name, mask in masks.items() if name != apart)
            return reduce(and_, others, self.catalogue.at(wanted.place))

        facets = _FACETS if wanted.place is Place.LEDGER else {}
        choices = {
            name: self.catalogue.tally(name, meeting(name), most) for name, most in facets.items()
        }
        order = "due" if wanted.place is Place.PREDICTIONS else wanted.sort
        return await self._listing(meeting(), order, page, choices)

    async def of_speaker(self, speaker_id: int, page: int) -> Listing:
        theirs = self.catalogue.among("speaker", [speaker_id])
        choices = {name: self.catalogue.tally(name, theirs, 6) for name in ("certainty", "source")}
        return await self._listing(theirs, Sort.NEWEST, page, choices)

    async def of_source(self, source_id: int, page: int) -> Listing:
        return await self._listing(
            self.catalogue.among("source", [source_id]), "at_seconds", page, {}
        )

    def index(self, column: str) -> list[tuple[int, int]]:
        """Each speaker's or source's id and count, the most quoted first."""
        return list(self.catalogue.tally(column, ~self.catalogue.among(column, [0])).items())

    async def todays_quote(self) -> Entry | None:
        """The one that Discord got today, if it is public; otherwise one that the date picks."""
        async with self.db.read() as conn:
            daily = (await feeds.load(conn, self.site.server))[FeedName.DAILY]
        wall = self.catalogue.ordered(self.catalogue.at(Place.WALL), Sort.OLDEST)
        numbers = [daily.last_number] if daily.last_day == self.today and daily.last_number else []
        if len(wall):
            numbers.append(int(wall[random.Random(self.today.toordinal()).randrange(len(wall))]))
        return next(iter(await public.entries(self.db, self.site, numbers)), None)

    async def dated_predictions(self, limit: int) -> list[Entry]:
        dated = self.catalogue.among("status", [Status.OPEN, Status.DUE])
        return await public.entries(
            self.db, self.site, self.catalogue.ordered(dated, "due")[:limit].tolist()
        )

    async def _listing(
        self, mask: Mask, order: Sort | str, page: int, choices: dict[str, dict[Any, int]]
    ) -> Listing:
        """A page past the end gives the last."""
        catalogue = self.catalogue
        numbers, in_ledger = catalogue.ordered(mask, order), mask & catalogue.at(Place.LEDGER)
        page = max(min(page, -(-len(numbers) // PAGE_SIZE)), 1)
        shown = numbers[(page - 1) * PAGE_SIZE : page * PAGE_SIZE].tolist()
        return Listing(
            await public.entries(self.db, self.site, shown),
            len(numbers),
            page,
            Counter(catalogue.tally("status", in_ledger)),
            int((in_ledger & catalogue.among("kind", [None])).sum()),
            choices,
        )
