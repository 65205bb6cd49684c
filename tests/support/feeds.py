"""A podcast's host, on loopback."""

import hashlib
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer


class Host:
    """Serves `files`: text, an HTTP status, or a handler."""

    def __init__(self):
        self.files, self.answers, self.url = {}, [], ""

    async def answer(self, request):
        found = self.files.get(request.path, 404)
        if callable(found):
            return await found(request)
        tag = f'"{hashlib.sha256(str(found).encode()).hexdigest()}"'
        unchanged = request.headers.get("If-None-Match") == tag
        status = found if isinstance(found, int) else 304 if unchanged else 200
        self.answers.append((request.path, status))
        return web.Response(
            status=status, text=found if status == 200 else None, headers={"ETag": tag}
        )

    def publish(self, *items):
        self.files["/feed"] = feed(*items)


def feed(*items):
    return (
        '<rss xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel><title>Harbour Talk'
        f"</title><language>en</language>{''.join(items)}</channel></rss>"
    )


def item(number, *, guid="id", transcript=True, more=""):
    return (
        f"<item><title>Episode {number}</title><guid>{guid}{number}</guid>"
        f"<link>https://example.org/{number}</link>"
        f"<pubDate>{number} Dec 2026 09:00:00 GMT</pubDate>"
        f'<enclosure url="/{guid}{number}.mp3" type="audio/mpeg"/>{more}'
        + f'<podcast:transcript url="/{number}.vtt" type="text/vtt"/>' * transcript
        + "</item>"
    )


def talk(number, voice="<v Ana Ruiz>"):
    return (
        f"WEBVTT\n\n01:05.000 --> 01:09.000\n{voice}I predict that the harbour ferry will carry "
        f"{number} million people by 2030.\n"
    )


@asynccontextmanager
async def hosting():
    host, app = Host(), web.Application()
    app.router.add_get("/{path:.*}", host.answer)
    async with TestServer(app, host="127.0.0.1") as server:
        host.url = str(server.make_url("")).rstrip("/")
        yield host
