"""One request: what it asks for, what can be wrong with it, and where its page links to."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode, urlsplit

from bot.domain.errors import Refusal
from bot.domain.filters import Filter, Place, Sort
from bot.domain.sites import Site, slug
from bot.domain.statements import RATINGS, Kind, Status, checked_text
from bot.domain.text import one_line, shorten

# The same for what is hidden as for what never was.
NOT_FOUND = (HTTPStatus.NOT_FOUND, "Nothing here", "There is no public page at this address.")
UNAVAILABLE = (
    HTTPStatus.SERVICE_UNAVAILABLE,
    "Back in a moment",
    "This page can't be shown just now. Try again in a minute.",
)
_CHOICES: dict[str, Any] = {
    "certainty": RATINGS,
    "debate": RATINGS,
    "kind": Kind,
    "status": Status,
    "sort": Sort,
}


class Problem(Exception):
    def __init__(self, status: int, title: str, words: str, way_out: str | None = None) -> None:
        self.status, self.title, self.words, self.way_out = status, title, words, way_out


@dataclass(frozen=True, slots=True)
class Links:
    web_url: str
    site: Site

    def to(self, path: str = "", **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value})
        return self.site.address(urlsplit(self.web_url).path, path) + f"?{given}" * bool(given)

    def absolute(self, path: str = "") -> str:
        return self.site.address(self.web_url, path)

    def named(self, section: str, number: int, name: str) -> str:
        return self.to(f"{section}/{number}-{slug(name)}".rstrip("-"))

    def filtered(self, wanted: Filter, **changes: object) -> str:
        query = wanted.conditions | {"sort": wanted.sort} | changes
        query["sort"] = query["sort"] != Sort.NEWEST and query["sort"]
        return self.to("" if wanted.place is Place.WALL else wanted.place, **query)


def read_query(query: Mapping[str, str], place: Place, links: Links) -> tuple[Filter, int]:
    """The filter and the page. Parameters that are empty or unknown are passed over."""
    given = {name.lower(): text for name, value in query.items() if (text := one_line(value))}
    if "member" in given:  # Members' ids are private, so here a member is a speaker like any other.
        given.setdefault("speaker", given["member"].removeprefix("@"))
    values: dict[str, Any] = {}
    mistakes = []
    for name, text in given.items():
        try:
            if name in _CHOICES:
                values[name] = _chosen(name, text)
            elif name in ("speaker", "source", "search"):
                values[name] = checked_text(name, text)
        except Refusal as refusal:
            mistakes.append(str(refusal))
    page = given.get("page", "1")
    if not (page.isascii() and page.isdecimal() and len(page) < 10 and int(page)):
        mistakes.append(f"The page is a whole number from 1 up, and “{shorten(page, 40)}” is not.")
    wanted = Filter(place, **values)
    if mistakes:
        raise Problem(
            HTTPStatus.BAD_REQUEST,
            "That filter doesn't work",
            " ".join(mistakes),
            links.filtered(wanted),
        )
    return wanted, int(page)


def _chosen(name: str, text: str) -> StrEnum | int:
    choices: dict[str, StrEnum | int] = {str(one): one for one in _CHOICES[name]}
    if (key := text.lower().replace(" ", "-").replace("_", "-")) not in choices:
        *first, last = choices
        raise Refusal(
            f"“{shorten(text, 40)}” is no choice for {name}. Use {', '.join(first)} or {last}."
        )
    return choices[key]
