"""A site's public statements as columns in memory, where any mix of filters is quick to count."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.domain.filters import Filter, Place, Sort
from bot.domain.shares import Turns
from bot.domain.sites import Site
from bot.domain.statements import Kind, Status
from bot.domain.text import name_key
from bot.store import public
from bot.store.database import Database

Mask = NDArray[np.bool_]
Column = NDArray[np.int32]

# At 44 bytes each.
_MOST_KEPT = 1_000_000
_CODES: dict[str, list[Any]] = {"kind": [None, *Kind], "status": [None, *Status]}
_RATING_SORTS: dict[str, str] = {Sort.MOST_CERTAIN: "certainty", Sort.MOST_DEBATABLE: "debate"}
_UNRESOLVED = (Status.OPEN, Status.DUE, Status.UNASSESSED)


class Names:
    """The speakers or sources that have something public, by id."""

    def __init__(self, every: Mapping[int, str], column: Column) -> None:
        self.by_id = {one: every[one] for one in np.unique(column).tolist() if one in every}
        self._keys = {one: name_key(name) for one, name in self.by_id.items()}

    def matching(self, typed: str) -> list[int]:
        """Those with this name or, failing that, with it in theirs."""
        wanted = name_key(typed)
        partial = [one for one, key in self._keys.items() if wanted in key]
        return [one for one in partial if self._keys[one] == wanted] or partial


@dataclass(frozen=True, slots=True)
class Catalogue:
    columns: dict[str, Column]
    speakers: Names
    sources: Names

    def __len__(self) -> int:
        return len(self.columns["number"])

    def among(self, column: str, values: Iterable[Any]) -> Mask:
        codes = [_CODES[column].index(one) if column in _CODES else one for one in values]
        return (
            self.columns[column] == codes[0]
            if len(codes) == 1
            else np.isin(self.columns[column], codes)
        )

    def at(self, place: Place) -> Mask:
        if place is Place.PREDICTIONS:
            return self.among("kind", [Kind.PREDICTION]) & self.among("status", _UNRESOLVED)
        return self.among("on_wall" if place is Place.WALL else "in_ledger", [1])

    def conditions(self, wanted: Filter, matches: str) -> dict[str, Mask]:
        """`matches` has the numbers that the search finds."""

        def mask(name: str, value: Any) -> Mask:
            if name == "search":
                return np.isin(self.columns["number"], np.fromstring(matches, np.int32, sep=","))
            names = {"speaker": self.speakers, "source": self.sources}.get(name)
            return self.among(name, names.matching(value) if names else [value])

        return {name: mask(name, value) for name, value in wanted.conditions.items()}

    def tally(self, column: str, mask: Mask, most: int | None = None) -> dict[Any, int]:
        """How many have each value, the commonest first."""
        codes, counts = np.unique(self.columns[column][mask], return_counts=True)
        order = np.argsort(-counts, kind="stable")[:most]
        pairs = zip(codes[order].tolist(), counts[order].tolist(), strict=True)
        return {_CODES[column][code] if column in _CODES else code: total for code, total in pairs}

    def ordered(self, mask: Mask, order: Sort | str) -> Column:
        """Their numbers, by a sort or by a column."""
        numbers = self.columns["number"][mask]
        if order in (Sort.NEWEST, Sort.OLDEST):
            return numbers[::-1] if order is Sort.NEWEST else numbers
        if rating := _RATING_SORTS.get(order):
            return numbers[np.argsort(self.columns[rating][mask].astype(np.int8), kind="stable")][
                ::-1
            ]
        return numbers[np.argsort(self.columns[order][mask], kind="stable")]


class Catalogues:
    """Each is kept until its site's revision or its date changes."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: dict[int, tuple[tuple[int, date], Catalogue]] = {}
        self._building = Turns(1)

    async def of(self, site: Site, today: date) -> Catalogue:
        async with self._building.of(key := site.server.id):
            version, catalogue = self._kept.pop(key, (None, None))
            if (
                catalogue is None
                or version is None
                or version[0] < site.revision
                or version[1] != today
            ):
                version, catalogue = (site.revision, today), await self._build(site, today)
            while self._kept and sum(len(one) for _, one in self._kept.values()) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = version, catalogue
            return catalogue

    async def _build(self, site: Site, today: date) -> Catalogue:
        wanted = public.outline_columns(site.server, today)
        async with self._db.read() as conn:
            parts = [
                np.array(list(map(tuple, rows)), np.int32)
                async for rows in public.outline(conn, site.server, wanted)
            ]
            speakers, sources = await public.names(conn, site.server)
        table = np.concatenate([np.empty((0, len(wanted)), np.int32), *parts]).T.copy()
        columns = dict(zip(wanted, table, strict=True))
        return Catalogue(
            columns, Names(speakers, columns["speaker"]), Names(sources, columns["source"])
        )
