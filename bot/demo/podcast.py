"""A made-up podcast of one episode, on a feed that only this machine can reach."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.utils import format_datetime

from aiohttp import web

from bot.domain.clock import utc_now

_HOST, _GUEST = "Made-up Host", "Made-up Guest"
_SCRIPT = (
    (_HOST, "Welcome to a podcast that does not exist. Every word of it was made up for the demo."),
    (_HOST, "What is next for Exampleton?"),
    (
        _GUEST,
        "We had a wet spring. I predict that the Exampleton ferry will run on batteries within two "
        "years. The diesel one is falling apart.",
    ),
    (
        _HOST,
        "That is bold. I think the town library will lend more tools than books by the end of "
        "next year.",
    ),
    (_GUEST, "Could be. Bicycles are a better investment for a small town than any new bypass."),
    (_HOST, "Thanks for listening."),
)
_FEED = """<rss version="2.0" xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel>
<title>The Made-up Podcast</title>
<item>
  <title>Made-up episode 1: Exampleton's future</title>
  <guid>made-up-1</guid>
  <pubDate>{published}</pubDate>
  <podcast:transcript url="/episode.vtt" type="text/vtt"/>
</item>
</channel></rss>"""


@asynccontextmanager
async def serving() -> AsyncIterator[str]:
    """Yields the feed's address."""
    cues = (
        f"00:{9 * n:02}.000 --> 00:{9 * n + 8:02}.000\n<v {voice}>{words}"
        for n, (voice, words) in enumerate(_SCRIPT)
    )
    files = {
        "feed.xml": _FEED.format(published=format_datetime(utc_now())),
        "episode.vtt": "\n\n".join(["WEBVTT", *cues]),
    }

    async def send(request: web.Request) -> web.Response:
        text = files.get(request.match_info["name"])
        return web.Response(text=text, status=200 if text else 404)

    app = web.Application()
    app.router.add_get("/{name}", send)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/feed.xml"
    finally:
        await runner.cleanup()
