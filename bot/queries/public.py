"""Statements as the public may see them. Nothing that leaves here has a member's id or a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from statistics import median
from typing import Any

from bot.checks.labels import label_of
from bot.checks.passages import Piece, Role
from bot.domain.reactions import Tally
from bot.domain.scores import Forecast
from bot.domain.servers import Server
from bot.domain.sites import FEWEST_FORECASTERS, Site
from bot.domain.statements import MESSAGE_LINK, Statement
from bot.queries import wording
from bot.store import forecasts, public, reactions, sites
from bot.store.database import Connection, Database

_COPIED = (
    *("number", "speaker_id", "source_id", "source_date", "said", "at_seconds"),
    *("kind", "certainty", "debate", "due", "verdict", "listed_at", "resolved_at", "doubt"),
    *("on_wall", "in_ledger", "state", "quotation_basis", "attribution_basis"),
    *("model_labelled", "machine_filled", "machine_transcribed", "unreviewed"),
)
_MENTION = re.compile(r"<(@&|@!?|#)[0-9]+>")
_STANDS_FOR = {"@&": "@role", "#": "#channel"}


@dataclass(frozen=True, slots=True)
class Odds:
    forecasters: int
    # The median at the end of each day on which it was given or changed.
    by_day: dict[date, float]

    @property
    def now(self) -> float:
        return next(reversed(self.by_day.values()))


@dataclass(frozen=True, slots=True)
class Entry:
    statement: Statement
    odds: Odds | None = None
    votes: Tally = field(default_factory=Tally)


async def site_named(db: Database, name: str) -> Site | None:
    async with db.read() as conn:
        site = await sites.named(conn, name)
    return site if site and site.enabled and not site.server.removed_at else None


async def entries(db: Database, site: Site, numbers: Sequence[int]) -> list[Entry]:
    async with db.read() as conn:
        found = await public.by_numbers(conn, site.server, numbers)
        made = await forecasts.on(conn, site.server, found)
        votes = await reactions.votes(conn, site.server, numbers)
    return [
        Entry(_for_the_public(one), _odds(site.server, made[one.number]), votes[one.number])
        for one in found
    ]


async def latest(db: Database, site: Site, moment: str, limit: int) -> list[Statement]:
    async with db.read() as conn:
        return list(map(_for_the_public, await public.latest(conn, site.server, moment, limit)))


async def has_public_source(db: Database, statement: Statement) -> bool:
    async with db.read() as conn:
        return await public.is_public_source(conn, statement.source_id or 0)


async def without_members(db: Database, site: Site, passage: Sequence[Piece]) -> list[Piece]:
    """Less the turns of anyone who may be a member, and has not allowed it."""
    async with db.read() as conn:
        members = await public.private_names(conn, site.server)
    voices = {piece.speaker for piece in passage if piece.speaker}
    private = {voice for name in members for voice in label_of(name, voices)}
    private -= {piece.speaker for piece in passage if piece.role is Role.QUOTED}
    return [
        piece._replace(text=_scrubbed(piece.text))
        for piece in passage
        if piece.speaker not in private
    ]


async def address_of(
    conn: Connection, server: Server, web_url: str, number: int | None = None
) -> str | None:
    """Of the server's site or, if it is public, of one statement."""
    site = await sites.of(conn, server) if web_url else None
    if not (site and site.enabled):
        return None
    if number is None:
        return site.address(web_url)
    is_public = await public.by_numbers(conn, server, [number])
    return site.address(web_url, f"statements/{number}") if is_public else None


async def address(
    db: Database, server: Server, web_url: str, number: int | None = None
) -> str | None:
    if not web_url:
        return None
    async with db.read() as conn:
        return await address_of(conn, server, web_url, number)


def _scrubbed(text: str) -> str:
    text = MESSAGE_LINK.sub("[a Discord message]", text)
    return _MENTION.sub(lambda match: _STANDS_FOR.get(match[1], "@member"), text)


def _for_the_public(one: Statement) -> Statement:
    """A field is copied only if it is named here, so a new one is private."""
    texts = {
        name: _scrubbed(text)
        for name in ("speaker", "source", "headline", "evidence")
        if (text := getattr(one, name))
    }
    links = {
        name: link
        for name in ("link", "source_link")
        if (link := getattr(one, name)) and not MESSAGE_LINK.search(link)
    }
    copied: dict[str, Any] = {name: getattr(one, name) for name in _COPIED} | texts | links
    return Statement(quote=_scrubbed(wording.words(one)), shown_whole=True, **copied)


def _odds(server: Server, made: Sequence[Forecast]) -> Odds | None:
    standing, by_day = dict[int, int](), dict[date, float]()
    days = [server.date_at(one.at) for one in made]
    for forecast, day, following in zip(made, days, [*days[1:], None], strict=False):
        standing[forecast.member] = forecast.percent
        if day != following and len(standing) >= FEWEST_FORECASTERS:
            by_day[day] = median(standing.values())
    return Odds(len(standing), by_day) if by_day else None
