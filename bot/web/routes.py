"""The pages. Each reads through `bot.queries`, and hands the result to a template."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web

from bot import pictures
from bot.actions import checking
from bot.actions.workers import in_worker
from bot.checks.passages import Piece
from bot.domain.clock import Clock
from bot.domain.filters import Filter, Place
from bot.domain.markup import SPOILER
from bot.domain.sites import NAME
from bot.domain.statements import Basis, Statement
from bot.queries import public
from bot.queries.catalogue import Catalogues
from bot.queries.public import Entry
from bot.queries.site_pages import Shelf
from bot.store.database import Database
from bot.web import subscriptions, templating
from bot.web.visits import NOT_FOUND, UNAVAILABLE, Links, Problem, read_query

_NUMBER = "{number:[0-9]{1,9}}"
_NAMED = _NUMBER + "{slug:(?:-[^/]*)?}"
_NAMES_A_PAGE = 200


@dataclass(frozen=True, slots=True)
class Visit:
    request: web.Request
    links: Links
    routes: "Routes"

    @property
    def db(self) -> Database:
        return self.routes.db

    @property
    def number(self) -> int:
        return int(self.request.match_info["number"])

    async def shelf(self) -> Shelf:
        site = self.links.site
        today = site.server.date_at(self.routes.clock())
        return Shelf(self.db, site, await self.routes.catalogues.of(site, today), today)

    def query(self, place: Place = Place.LEDGER) -> tuple[Filter, int]:
        return read_query(self.request.query, place, self.links)

    async def entry(self) -> Entry:
        if not (found := await public.entries(self.db, self.links.site, [self.number])):
            raise Problem(*NOT_FOUND, self.links.to())
        return found[0]

    def page(self, template: str, **values: Any) -> web.Response:
        site = self.links.site
        today = site.server.date_at(self.routes.clock())
        return self.routes.render(template, site=site, links=self.links, today=today, **values)


async def wall(visit: Visit) -> web.Response:
    (wanted, page), shelf = visit.query(Place.WALL), await visit.shelf()
    lead = await shelf.todays_quote() if page == 1 and not wanted.conditions else None
    return visit.page("wall", wanted=wanted, lead=lead, listing=await shelf.filtered(wanted, page))


async def ledger(visit: Visit) -> web.Response:
    (wanted, page), shelf = visit.query(), await visit.shelf()
    listing = await shelf.filtered(wanted, page)
    return visit.page("ledger", wanted=wanted, listing=listing, catalogue=shelf.catalogue)


async def predictions(visit: Visit) -> web.Response:
    (wanted, page), shelf = visit.query(Place.PREDICTIONS), await visit.shelf()
    return visit.page("predictions", wanted=wanted, listing=await shelf.filtered(wanted, page))


async def statement(visit: Visit) -> web.Response:
    entry = await visit.entry()
    caption = await in_worker(partial(pictures.caption_of, entry.statement))
    passage = await _context(visit, entry.statement)
    return visit.page(
        "statement",
        entry=entry,
        has_picture=bool(caption),
        passage=passage,
        spoilers="spoilers" in visit.request.query,
    )


async def _context(visit: Visit, one: Statement) -> list[Piece]:
    site = visit.links.site
    if SPOILER in one.quote:  # The transcript has it in the open.
        return []
    if one.quotation_basis is not Basis.TRANSCRIPT or not await public.has_public_source(
        visit.db, one
    ):
        return []
    finding = await checking.finding_for(visit.db, site.server, one)
    return await public.without_members(visit.db, site, finding.surroundings) if finding else []


async def picture(visit: Visit) -> web.Response:
    entry = await visit.entry()
    if not (caption := await in_worker(partial(pictures.caption_of, entry.statement))):
        raise Problem(*NOT_FOUND, visit.links.to())
    return web.Response(
        body=await in_worker(partial(pictures.draw, caption)), content_type="image/png"
    )


async def speaker(visit: Visit) -> web.Response:
    shelf = await visit.shelf()
    if not (name := shelf.catalogue.speakers.by_id.get(visit.number)):
        raise Problem(*NOT_FOUND, visit.links.to())
    listing = await shelf.of_speaker(visit.number, visit.query()[1])
    return visit.page("speaker", name=name, listing=listing, sources=shelf.catalogue.sources.by_id)


async def source(visit: Visit) -> web.Response:
    listing = await (await visit.shelf()).of_source(visit.number, visit.query()[1])
    if not (visit.number and listing.entries):
        raise Problem(*NOT_FOUND, visit.links.to())
    return visit.page("source", first=listing.entries[0].statement, listing=listing)


async def index(visit: Visit) -> web.Response:
    shelf, section = await visit.shelf(), visit.request.match_info["section"]
    every = shelf.index(section.removesuffix("s"))
    pages = max(-(-len(every) // _NAMES_A_PAGE), 1)
    page, names = min(visit.query()[1], pages), getattr(shelf.catalogue, section).by_id
    shown = every[(page - 1) * _NAMES_A_PAGE : page * _NAMES_A_PAGE]
    rows = [(one, names[one], total) for one, total in shown if one in names]
    return visit.page("index", section=section, rows=rows, listing={"page": page, "pages": pages})


async def atom(visit: Visit) -> web.Response:
    events = await subscriptions.events(visit.db, visit.links.site)
    return visit.page("feed.atom", events=events)


async def calendar(visit: Visit) -> web.Response:
    entries = await (await visit.shelf()).dated_predictions(subscriptions.MOST_DATES)
    body = await in_worker(partial(subscriptions.calendar, visit.links, entries))
    return web.Response(body=body, content_type="text/calendar", charset="utf-8")


async def add_slash(visit: Visit) -> web.Response:
    raise web.HTTPPermanentRedirect(visit.links.to())


Page = Callable[[Visit], Awaitable[web.Response]]
_PAGES: dict[str, Page] = {
    "": add_slash,
    "/": wall,
    "/ledger": ledger,
    "/predictions": predictions,
    f"/statements/{_NUMBER}": statement,
    f"/statements/{_NUMBER}.png": picture,
    "/{section:speakers|sources}{slash:/?}": index,
    f"/speakers/{_NAMED}": speaker,
    f"/sources/{_NAMED}": source,
    "/feed.atom": atom,
    "/due.ics": calendar,
}


class Routes:
    def __init__(self, db: Database, web_url: str, clock: Clock) -> None:
        self.db, self.clock, self.catalogues = db, clock, Catalogues(db)
        self._web_url = web_url
        self._templates = templating.environment(urlsplit(web_url).path)
        self._styles = files("bot.web").joinpath("site.css").read_bytes()

    def table(self) -> list[web.RouteDef]:
        pages = [
            web.get(f"/{{site:{NAME}}}{path}", partial(self._open, page))
            for path, page in _PAGES.items()
        ]
        return [web.get("/site.css", self._stylesheet), *pages]

    async def _open(self, page: Page, request: web.Request) -> web.Response:
        if not (site := await public.site_named(self.db, request.match_info["site"])):
            raise Problem(*NOT_FOUND)
        if site.server.busy_until:
            raise Problem(*UNAVAILABLE)
        return await page(Visit(request, Links(self._web_url, site), self))

    async def _stylesheet(self, _request: web.Request) -> web.Response:
        return web.Response(body=self._styles, content_type="text/css", charset="utf-8")

    def render(self, template: str, status: int = 200, **values: Any) -> web.Response:
        is_feed = template.endswith(".atom")
        text = self._templates.get_template(template if is_feed else f"{template}.html").render(
            values
        )
        kind = "application/atom+xml" if is_feed else "text/html"
        return web.Response(status=status, text=text, content_type=kind)

    def problem_page(self, problem: Problem) -> web.Response:
        return self.render("problem", problem.status, problem=problem)
