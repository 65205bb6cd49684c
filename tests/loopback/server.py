"""A Discord on 127.0.0.1: its REST API and gateway, with faults to inject."""

import asyncio
import itertools
import json
import time
from collections import Counter, defaultdict, deque
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

import discord
from aiohttp import web

from tests.loopback import payloads

NONCE_WINDOW = timedelta(minutes=3)
DM_CHANNEL = 77
REQUESTS_A_SECOND = 50
COMPONENTS_V2 = 1 << 15


def reply(body, status=200):
    # discord.py wants this exact content type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def rate_limited(seconds, everywhere=False):
    return reply({"message": "Slow down", "retry_after": seconds, "global": everywhere}, 429)


def invalid(field, code):
    errors = {field: {"_errors": [{"code": code, "message": "It said: a member's words"}]}}
    return reply({"message": "Invalid Form Body", "code": 50035, "errors": errors}, 400)


def malformed(body):
    """The refusal of a message that is neither a card nor a plain message, if it is one."""
    content = body.get("content") or ""
    if body.get("flags", 0) & COMPONENTS_V2:
        return invalid("content", "MESSAGE_CANNOT_USE_LEGACY_FIELDS") if content else None
    if any(part["type"] != 1 for part in body.get("components", [])):
        return invalid("components", "UNION_TYPE_CHOICES")
    return invalid("content", "BASE_TYPE_MAX_LENGTH") if len(content) > 2000 else None


class LoopbackDiscord:
    def __init__(self, clock):
        self.clock = clock
        self.guilds = {}
        self.messages = defaultdict(list)
        # By channel, what happens to its next sends: see `_send`.
        self.faults = defaultdict(deque)
        self.sends = Counter()
        # By channel, the status with which its history fails, or `drop`.
        self.broken_history = {}
        self.latency, self.enforces_limit, self.over_limit = 0, False, 0
        self.registrations = self.identifies = self.resumes = 0
        self.recommended_shards, self.intents = 1, None
        self._nonces, self._answers, self._sockets, self._sessions = {}, {}, {}, {}
        self._recent, self._commands = deque(), []
        self._serial = itertools.count(1)
        self._closing = asyncio.Event()

    def add_guild(self, **options):
        guild = payloads.Guild((len(self.guilds) + 1000) << 22, **options)
        self.guilds[guild.id] = guild
        return guild

    def snowflake(self):
        return discord.utils.time_snowflake(self.clock()) + next(self._serial) % 2**22

    def texts(self, channel_id):
        return [
            one["content"] + json.dumps(one["components"], ensure_ascii=False)
            for one in self.messages[channel_id]
            if one["author"]["bot"]
        ]

    def chatter(self, channel_id, count):
        for _ in range(count):
            self.messages[channel_id].append(
                payloads.message(self.snowflake(), channel_id, {"content": "hi"}, payloads.OWNER_ID)
            )

    async def dispatch(self, guild, event, data):
        for socket, (shard, count) in list(self._sockets.items()):
            if (guild.id >> 22) % count == shard:
                with suppress(ConnectionError):
                    await self._event(socket, event, data)

    async def command(self, guild, name, **options):
        """Runs a slash command, and returns the bot's first response."""
        interaction_id = self.snowflake()
        self._answers[interaction_id] = answer = asyncio.get_running_loop().create_future()
        await self.dispatch(
            guild, "INTERACTION_CREATE", payloads.interaction(interaction_id, guild, name, options)
        )
        return await asyncio.wait_for(answer, 60)

    async def disconnect(self, *, resumable):
        for socket in list(self._sockets):
            await socket.send_json({"op": 7} if resumable else {"op": 9, "d": False})

    @asynccontextmanager
    async def serving(self):
        app, api = web.Application(middlewares=[self._gatekeeper]), "/api/v10"
        fixed = {
            "/users/@me": lambda: payloads.user(payloads.BOT_ID),
            "/oauth2/applications/@me": payloads.application,
            "/gateway/bot": lambda: {
                "url": self._gateway_url,
                "shards": self.recommended_shards,
                "session_start_limit": {},
            },
            "/users/@me/channels": lambda: {
                "id": str(DM_CHANNEL),
                "type": 1,
                "recipients": [payloads.user(payloads.OWNER_ID)],
            },
        }

        async def constant(request):
            return reply(fixed[request.path.removeprefix(api)]())

        app.add_routes([web.route("*", api + path, constant) for path in fixed])
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", api + "/applications/{id}/commands", self._register)
        app.router.add_post(api + "/channels/{channel}/messages", self._send)
        app.router.add_get(api + "/channels/{channel}/messages", self._history)
        app.router.add_patch(api + "/channels/{channel}/messages/{message}", self._edit)
        app.router.add_post(api + "/interactions/{id}/{token}/callback", self._callback)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        self._gateway_url = self.url.replace("http", "ws") + "/gateway"
        try:
            yield self
        finally:
            self._closing.set()
            await runner.cleanup()

    @web.middleware
    async def _gatekeeper(self, request, handler):
        if request.path == "/gateway" or "/interactions/" in request.path:
            return await handler(request)
        if request.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return reply({"message": "401: Unauthorized", "code": 0}, 401)
        if self.enforces_limit:
            now = time.monotonic()
            while self._recent and self._recent[0] <= now - 1:
                self._recent.popleft()
            if len(self._recent) >= REQUESTS_A_SECOND:
                self.over_limit += 1
                return rate_limited(1, everywhere=True)
            self._recent.append(now)
        await asyncio.sleep(self.latency)
        return await handler(request)

    async def _register(self, request):
        if request.method == "PUT":
            self.registrations += 1
            ids = {"id": "1", "application_id": str(payloads.BOT_ID), "description": ""}
            self._commands = [ids | command for command in await request.json()]
        return reply(self._commands)

    async def _send(self, request):
        """A fault is a status, `hang`, `slow`, `drop`, `invalid` or `global`.

        After `stored-`, the message is kept. It may also be a function that returns a fault.
        """
        channel, body = int(request.match_info["channel"]), await request.json()
        self.sends[channel] += 1
        if (refusal := malformed(body)) is not None:
            return refusal
        fault = self.faults[channel].popleft() if self.faults[channel] else "stored-"
        fault = str(fault() if callable(fault) else fault)
        message = self._store(channel, body) if fault.startswith("stored-") else None
        match fault.removeprefix("stored-"):
            case "":
                return reply(message)
            case "429":
                return rate_limited(0.01)
            case "global":
                return rate_limited(20, everywhere=True)
            case "invalid":
                return invalid("content", "BASE_TYPE_MAX_LENGTH")
            case "hang":
                await self._closing.wait()
            case "slow":
                await asyncio.sleep(1)
                return reply(message)
            case "drop":
                pass
            case status:
                return reply({"message": "Injected", "code": 0}, int(status))
        if request.transport:
            request.transport.abort()
        return web.Response()

    def _store(self, channel, body):
        nonce = body.get("nonce")
        assert len(nonce) <= 25
        earlier, at = self._nonces.get(nonce, (None, None))
        if earlier and body.get("enforce_nonce") and self.clock() - at < NONCE_WINDOW:
            return earlier
        message = payloads.message(self.snowflake(), channel, body)
        self.messages[channel].append(message)
        self._nonces[nonce] = message, self.clock()
        return message

    async def _history(self, request):
        channel = int(request.match_info["channel"])
        if (guild := self.guilds.get(channel - 1)) and guild.hides_history:
            return reply([])
        if status := self.broken_history.get(channel):
            if status == "drop":
                request.transport.abort()
                return web.Response()
            return reply({"message": "Injected", "code": 0}, status)
        if "after" not in request.query:
            before = int(request.query.get("before", 2**63))
            earlier = [one for one in self.messages[channel] if int(one["id"]) < before]
            return reply(earlier[::-1][: int(request.query["limit"])])
        later = [
            one for one in self.messages[channel] if int(one["id"]) > int(request.query["after"])
        ]
        return reply(later[: int(request.query["limit"])][::-1])

    async def _edit(self, request):
        messages = self.messages[int(request.match_info["channel"])]
        message = next(one for one in messages if one["id"] == request.match_info["message"])
        body = await request.json()
        edited = message | body | {"flags": message["flags"] | body.get("flags", 0)}
        if (refusal := malformed(edited)) is not None:
            return refusal
        message.update({key: edited[key] for key in ("content", "components", "flags")})
        return reply(message)

    async def _callback(self, request):
        interaction_id = int(request.match_info["id"])
        if (answer := self._answers.pop(interaction_id, None)) and not answer.done():
            answer.set_result(await request.json())
        return reply({"interaction": {"id": str(interaction_id), "type": 2}})

    async def _event(self, socket, event, data):
        await socket.send_json({"op": 0, "s": next(self._serial), "t": event, "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        try:
            async for frame in socket:
                match frame.json():
                    case {"op": 1}:
                        await socket.send_json({"op": 11})
                    case {"op": 2, "d": identify}:
                        await self._ready(socket, identify)
                    case {"op": 6, "d": resume}:
                        self.resumes += 1
                        self._sockets[socket] = self._sessions[resume["session_id"]]
                        await self._event(socket, "RESUMED", {})
        except ConnectionError:
            pass
        self._sockets.pop(socket, None)
        return socket

    async def _ready(self, socket, identify):
        self.identifies += 1
        self.intents = identify["intents"]
        shard, count = self._sockets[socket] = self._sessions[str(self.identifies)] = identify[
            "shard"
        ]
        theirs = [guild for guild in self.guilds.values() if (guild.id >> 22) % count == shard]
        ready = {
            "user": payloads.user(payloads.BOT_ID),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in theirs],
            "session_id": str(self.identifies),
            "resume_gateway_url": self._gateway_url,
            "shard": [shard, count],
            "application": {"id": str(payloads.BOT_ID), "flags": 0},
        }
        await self._event(socket, "READY", ready)
        for guild in theirs:
            if not guild.unavailable:
                await self._event(socket, "GUILD_CREATE", payloads.guild(guild))
