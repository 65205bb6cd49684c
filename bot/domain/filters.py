"""Which statements a page shows, as one value that fits in a button."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self
from urllib.parse import unquote

from bot.domain.statements import RATINGS, Kind, Status
from bot.domain.text import LARGEST_ID


class Place(StrEnum):
    LEDGER = "ledger"
    WALL = "wall"
    PREDICTIONS = "predictions"


class Sort(StrEnum):
    NEWEST = "newest"
    OLDEST = "oldest"
    MOST_CERTAIN = "most-certain"
    MOST_DEBATABLE = "most-debatable"


CONDITIONS = ("certainty", "debate", "kind", "status", "speaker", "source", "search", "member")


@dataclass(frozen=True, slots=True)
class Filter:
    place: Place = Place.LEDGER
    sort: Sort = Sort.NEWEST
    certainty: int | None = None
    debate: int | None = None
    kind: Kind | None = None
    status: Status | None = None
    speaker: str | None = None
    source: str | None = None
    search: str | None = None
    # Only what this member said, forecast, or asked to be reminded of.
    member: int | None = None

    @property
    def conditions(self) -> dict[str, Any]:
        return {name: value for name in CONDITIONS if (value := getattr(self, name)) is not None}

    def without(self, condition: str) -> Self:
        dropped: dict[str, Any] = {condition: None}
        return replace(self, **dropped)

    def encode(self) -> str:
        """Posted buttons hold this form for good: add new parts at the end only."""
        parts = [self.place, self.sort, *(getattr(self, name) or "" for name in CONDITIONS)]
        escaped = (str(part).replace("%", "%25").replace("|", "%7C") for part in parts)
        return "|".join(escaped).rstrip("|")

    @classmethod
    def decode(cls, code: str) -> Self:
        """Raises ValueError for anything that `encode` did not write."""
        place, sort, *rest = map(unquote, code.split("|"))
        given = {name: part for name, part in zip(CONDITIONS, rest, strict=False) if part}
        return cls(
            Place(place),
            Sort(sort),
            certainty=_rating(given.get("certainty")),
            debate=_rating(given.get("debate")),
            kind=Kind(given["kind"]) if "kind" in given else None,
            status=Status(given["status"]) if "status" in given else None,
            speaker=given.get("speaker"),
            source=given.get("source"),
            search=given.get("search"),
            member=_member(given.get("member")),
        )


def _rating(text: str | None) -> int | None:
    return None if text is None else RATINGS[RATINGS.index(int(text))]


def _member(text: str | None) -> int | None:
    if text and not 0 < int(text) <= LARGEST_ID:
        raise ValueError(text)
    return int(text) if text else None
