"""The web server: what every request passes through, and starting it."""

import asyncio
import hashlib
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.domain.clock import Clock, utc_now
from bot.domain.shares import act_for
from bot.settings import BadSetting, Settings
from bot.store.database import Database, is_outage
from bot.store.migrate import open_database
from bot.web.routes import Routes
from bot.web.throttle import Flood, Throttle
from bot.web.visits import NOT_FOUND, UNAVAILABLE, Problem

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # May be kept, but never shown again unasked: what is withdrawn must go at once.
    "Cache-Control": "no-cache",
    "Server": "wisdom-ledger",
}
# All of the web queues as one server, which is none of the real ones.
_THE_WEB = 0
# A client that waits for its answer cannot keep the bot busy with refusing it.
FLOOD_DELAY_SECONDS = 1.0


def application(db: Database, settings: Settings, clock: Clock) -> web.Application:
    routes, throttle = Routes(db, settings.web_url, clock), Throttle()

    @web.middleware
    async def door(request: web.Request, handler: Handler) -> web.StreamResponse:
        act_for(_THE_WEB)
        try:
            async with throttle.admitting(request):
                return _unless_unchanged(request, await handler(request))
        except Flood:
            await asyncio.sleep(FLOOD_DELAY_SECONDS)
            words = "Too many requests. Try again in a few seconds."
            return web.Response(
                status=HTTPStatus.TOO_MANY_REQUESTS, text=words, headers={"Retry-After": "5"}
            )
        except Problem as problem:
            return routes.problem_page(problem)
        except web.HTTPNotFound:
            return routes.problem_page(Problem(*NOT_FOUND))
        except web.HTTPException:
            raise
        except Exception as error:
            log.exception("A web page failed")
            status = UNAVAILABLE[0] if is_outage(error) else HTTPStatus.INTERNAL_SERVER_ERROR
            return routes.problem_page(Problem(status, *UNAVAILABLE[1:]))

    async def secure(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    app = web.Application(middlewares=[door], client_max_size=1024)
    app.on_response_prepare.append(secure)
    app.add_routes(routes.table())
    return app


def _unless_unchanged(request: web.Request, response: web.StreamResponse) -> web.StreamResponse:
    body = getattr(response, "body", None)
    if response.status != HTTPStatus.OK or not isinstance(body, bytes):
        return response
    tag = hashlib.blake2b(body, digest_size=12).hexdigest()
    if any(one.value in (tag, "*") for one in request.if_none_match or ()):
        response = web.Response(status=HTTPStatus.NOT_MODIFIED)
    response.etag = tag
    return response


@asynccontextmanager
async def serving(db: Database, settings: Settings, clock: Clock) -> AsyncIterator[None]:
    # The server's own log would hold visitors' addresses, and whatever they sent.
    quiet = logging.Logger("aiohttp.server", logging.CRITICAL)
    runner = web.AppRunner(
        application(db, settings, clock), access_log=None, logger=quiet, shutdown_timeout=2
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.web_host, settings.web_port).start()
        except OSError:
            raise BadSetting(
                f"I can't listen on {settings.web_host}:{settings.web_port}; choose another "
                "WEB_PORT or WEB_HOST."
            ) from None
        log.info("Serving the web site at %s", settings.web_url)
        yield
    finally:
        await runner.cleanup()


async def serve_alone(settings: Settings) -> None:
    if not settings.web_port:
        raise BadSetting("WEB_PORT is not set; give the port to serve the site on, such as 8080.")
    async with open_database(settings.database_url) as db, serving(db, settings, utc_now):
        await asyncio.Event().wait()
