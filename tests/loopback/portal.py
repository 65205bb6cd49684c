"""The loopback Discord, with the portal's settings and the requests that only a host makes."""

import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from aiohttp import web

from bot.client import PERMISSIONS
from tests.loopback import payloads
from tests.loopback.redirect import redirect
from tests.loopback.server import LoopbackDiscord, reply


def refused(status, code=0):
    return reply({"message": "Injected", "code": code}, status)


class Portal(LoopbackDiscord):
    def __init__(self):
        super().__init__(lambda: datetime.now(UTC))
        self.application, self.member = payloads.application(), payloads.member(payloads.BOT_ID)
        self.permissions, self.channel_type = PERMISSIONS.value, 0
        self.threads, self.uploads, self.writes = {}, [], []
        # By request, as in "POST channels/N/messages": an async function that answers it instead.
        self.instead = {}

    def refuse(self, route, status, code=0, *, after_doing_it=False):
        async def answer(do_it):
            if after_doing_it:
                await do_it()
            return refused(status, code)

        self.instead[route] = answer

    @web.middleware
    async def _gatekeeper(self, request, handler):
        parts = request.path.removeprefix("/api/v10/").split("/")
        ids = [int(part) for part in parts if part.isdecimal()]
        route = f"{request.method} {'/'.join('N' if one.isdecimal() else one for one in parts)}"

        async def do_it():
            response = await self._answer(request, route, ids)
            return await handler(request) if response is None else response

        async def answer(_request):
            if request.method != "GET":
                self.writes.append(route)
            return await (self.instead[route](do_it) if route in self.instead else do_it())

        return await super()._gatekeeper(request, answer)

    async def _answer(self, request, route, ids):
        match route:
            case "GET oauth2/applications/@me":
                return reply(self.application)
            case "GET users/@me/guilds":
                return reply([payloads.guild(one) for one in self.guilds.values()])
            case "GET guilds/N":
                guild = payloads.guild(self.guilds[ids[0]])
                guild["roles"][0]["permissions"] = str(self.permissions)
                return reply({key: guild[key] for key in ("id", "name", "owner_id", "roles")})
            case "GET guilds/N/members/N":
                return reply(self.member)
            case "GET channels/N":
                if not (guild := self.guilds.get(ids[0] - 1)):
                    return refused(404, 10003)
                return reply(payloads.channel(guild) | {"type": self.channel_type})
            case "POST channels/N/messages" if request.content_type == "multipart/form-data":
                form = await request.post()
                with form["files[0]"].file as file:
                    self.uploads.append(file.read())
                body = json.loads(form["payload_json"])
                return reply(self._store(ids[0], body))
            case "DELETE channels/N/messages/N":
                kept = [one for one in self.messages[ids[0]] if int(one["id"]) != ids[1]]
                self.messages[ids[0]] = kept
                return web.Response(status=204)
            case "POST channels/N/messages/N/threads":
                self.threads[ids[1]] = "open"
                return reply(_thread(*ids))
            case "PATCH channels/N" | "DELETE channels/N" if ids[0] not in self.threads:
                return refused(404, 10003)
            case "PATCH channels/N":
                self.threads[ids[0]] = "archived" if (await request.json())["archived"] else "open"
                return reply({})
            case "DELETE channels/N":
                del self.threads[ids[0]]
                return reply({})
        return None


def _thread(channel_id, thread_id):
    return {
        "id": str(thread_id),
        "parent_id": str(channel_id),
        "owner_id": str(payloads.BOT_ID),
        "name": "thread",
        "type": 11,
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 1440,
            "archive_timestamp": "2027-01-04T00:00:00+00:00",
        },
    }


@asynccontextmanager
async def open_portal(monkeypatch, database_url, folder):
    """Points this process at it, with the settings of a host who did everything right."""
    async with Portal().serving() as portal:
        redirect(monkeypatch.setattr, portal.url, hurried=True)
        monkeypatch.chdir(folder)
        for name in ("SHARD_COUNT", "SHARD_IDS", "HEALTH_PORT", "MESSAGE_CONTENT_INTENT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("DISCORD_TOKEN", payloads.TOKEN)
        monkeypatch.setenv("DATABASE_URL", database_url)
        yield portal
