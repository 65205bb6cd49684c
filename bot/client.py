"""The Discord client: the one place where the parts are wired together."""

import asyncio
import hashlib
import json
import logging
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from typing import Any

import aiohttp
import discord
from aiolimiter import AsyncLimiter
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.actions import auditing, erasing, presence, resuming
from bot.delivery import courier, timekeeping
from bot.domain.clock import Clock, utc_now
from bot.domain.schedule import zone_names
from bot.domain.servers import Server
from bot.failures import explained
from bot.health import Metrics
from bot.jobs import listener
from bot.settings import Settings
from bot.store import servers
from bot.store.database import Database, is_outage
from cogs import (
    add,
    browse,
    curate,
    data,
    drafts,
    excerpts,
    forecasts,
    guess,
    help,
    podcasts,
    privacy,
    publishing,
    setup,
    sources,
    statement,
)
from cogs.router import Tree
from cogs.visit import Services

log = logging.getLogger(__name__)

COGS: list[Any] = [
    browse,
    statement,
    add,
    drafts,
    forecasts,
    guess,
    sources,
    excerpts,
    curate,
    setup,
    podcasts,
    data,
    privacy,
    publishing,
    help,
]
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    read_message_history=True,
    attach_files=True,
    create_public_threads=True,
)
# Discord allows a bot 50 requests a second. The rest is room for bursts and jitter.
REQUESTS_PER_SECOND = 44.0
# Discord allows about one gateway login in five seconds, across all processes.
LOGIN_GAP = timedelta(seconds=5.5)
_LONGEST_LOGIN_WAIT = timedelta(seconds=50)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class WisdomLedger(discord.AutoShardedClient):
    def __init__(
        self, settings: Settings, db: Database, clock: Clock, *, paced: bool = True
    ) -> None:
        share = (
            len(settings.shard_ids) / settings.shard_count
            if settings.shard_ids and settings.shard_count
            else 1
        )
        rate = REQUESTS_PER_SECOND * share
        options: dict[str, Any] = {
            "shard_count": settings.shard_count,
            "shard_ids": settings.shard_ids,
        }
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, message_content=settings.message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            http_trace=_request_limit(rate, burst=2 if share == 1 else 1)
            if paced
            else aiohttp.TraceConfig(),
            **options,
        )
        self.db, self.clock, self.metrics = db, clock, Metrics()
        self.courier = courier.Courier(
            self,
            db,
            clock,
            is_ours=self.is_ours,
            on_delivery=self.metrics.delivery,
            posts_per_second=rate if paced else None,
            web_url=settings.web_url,
        )
        self.listener = listener.Listener(
            db, clock, settings, serves=self._serves, wake_courier=self.courier.wake
        )
        self.tree = Tree(
            self,
            Services(db, clock, self.courier, self.metrics.command, settings, self.listener.wake),
        )
        for cog in COGS:
            for command in cog.COMMANDS:
                self.tree.add_command(command)
        self.tree.check_ranks()
        self.scheduler = AsyncIOScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}
        )
        # The cache as it was before a shard's latest login, which replaces each server still ours.
        self._before_login: dict[int, discord.Guild] = {}
        self._shards_down: set[int] = set()
        self._warnings: list[str] = []

    @property
    def invitation(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    def is_ours(self, guild_id: int) -> bool:
        return (
            not (self.shard_ids and self.shard_count)
            or (guild_id >> 22) % self.shard_count in self.shard_ids
        )

    def _serves(self, server: Server) -> bool:
        return self.courier.serves(server.guild_id) and not server.is_foreign_to(
            self.application_id
        )

    def gateway_is_up(self) -> bool:
        return self.is_ready() and not self._shards_down

    async def setup_hook(self) -> None:
        await asyncio.to_thread(zone_names)
        application_id = self.application_id or 0
        log.info("Invite link: %s", self.invitation)
        described = json.dumps(
            [command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True
        )
        digest = hashlib.sha256(described.encode()).hexdigest()
        async with self.db.read() as conn:
            unchanged = await servers.registered_digest(conn, application_id) == digest
        # Other code run with the same token may have replaced them.
        if unchanged and not await self.misregistered():
            return
        with explained("the registration of the commands"):
            await self.tree.sync()
        async with self.db.write() as conn:
            await servers.record_registration(conn, application_id, digest)
        log.info("Registered the commands")

    async def misregistered(self) -> list[str]:
        """The commands that Discord lacks, has too many of, or has with other options."""
        theirs = _outline(await self.http.get_global_commands(self.application_id or 0))
        ours = _outline([command.to_dict(self.tree) for command in self.tree.get_commands()])
        return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))

    def start_schedule(self) -> None:
        """Call once the gateway is ready. This only keeps time: the database says what is owed."""
        now = datetime.now(UTC)
        self.scheduler.add_job(
            self.courier.sweep, "interval", seconds=courier.SWEEP_SECONDS, next_run_time=now
        )
        self.scheduler.add_job(self.housekeep, "interval", hours=1, next_run_time=now)
        self.scheduler.add_job(self.resume_work, "interval", minutes=1, next_run_time=now)
        self.scheduler.add_job(
            self.listener.sweep, "interval", seconds=listener.SWEEP_SECONDS, next_run_time=now
        )
        self.scheduler.start()
        timekeeping.keep_time(self.scheduler, courier.SWEEP_SECONDS)

    async def stop_schedule(self) -> None:
        if self.scheduler.running:
            self.scheduler.pause()
            await self.listener.stop()
            await self.courier.stop()
            self.scheduler.shutdown(wait=False)

    async def resume_work(self) -> None:
        await resuming.resume_all(self.db, self.clock())

    async def housekeep(self) -> None:
        await self.call_roll()
        await erasing.tidy(self.db, self.clock(), self.is_ours, self.application_id or 0)
        await auditing.settle_all(self.db, self.clock(), self.is_ours)

    async def call_roll(self) -> None:
        """Notice the servers that came or went while there was no connection to hear it on."""
        if not self.gateway_is_up():
            return
        async with self.db.read() as conn:
            ours = [server for server in await servers.every(conn) if self.is_ours(server.guild_id)]
        present = {
            guild.id for guild in self.guilds if self._before_login.get(guild.id) is not guild
        }
        warnings = await presence.call_roll(
            self.db, self.application_id or 0, ours, present, self.clock()
        )
        for warning in warnings:
            if warning not in self._warnings:
                log.warning("%s", warning)
        self._warnings = warnings

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        self._shards_down.add(shard_id or 0)
        self._before_login |= {
            guild.id: guild for guild in self.guilds if guild.shard_id == (shard_id or 0)
        }
        await super().before_identify_hook(shard_id, initial=initial)
        if self.shard_ids:
            await self._wait_for_other_processes()

    async def _wait_for_other_processes(self) -> None:
        """discord.py spaces out the logins of this process only."""
        try:
            async with asyncio.timeout(LOGIN_GAP.total_seconds() + 5), self.db.write() as conn:
                turn = await servers.book_login(
                    conn, self.application_id or 0, self.clock(), LOGIN_GAP, _LONGEST_LOGIN_WAIT
                )
        except Exception as error:
            if isinstance(error, TimeoutError) or is_outage(error):
                return  # At worst, Discord asks for the login again.
            raise
        await asyncio.sleep((turn - self.clock()).total_seconds())

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shards_down.add(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shards_down.discard(shard_id)

    async def on_shard_ready(self, shard_id: int) -> None:
        self._shards_down.discard(shard_id)
        self._before_login = {
            key: guild for key, guild in self._before_login.items() if self.get_guild(key) is guild
        }
        await self.call_roll()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _PRESSES:
            await self.tree.press(interaction)

    async def on_app_command_completion(
        self, interaction: discord.Interaction, _command: object
    ) -> None:
        await self.tree.finish(interaction, None)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await presence.joined(self.db, self.application_id or 0, [guild.id])

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await presence.left(self.db, self.application_id or 0, [guild.id], self.clock())

    async def on_guild_channel_update(
        self, _before: object, after: discord.abc.GuildChannel
    ) -> None:
        await self.courier.retry(after.guild.id)

    async def on_guild_role_update(self, _before: object, after: discord.Role) -> None:
        await self.courier.retry(after.guild.id)

    async def on_member_update(self, _before: object, after: discord.Member) -> None:
        # Without the members intent, this is the bot itself.
        await self.courier.retry(after.guild.id)


class RestOnly(WisdomLedger):
    """For the host's commands, beside a running bot: logging in registers and records nothing."""

    def __init__(self, settings: Settings, db: Database) -> None:
        super().__init__(settings, db, utc_now, paced=False)

    async def setup_hook(self) -> None:
        pass


def _outline(described: Any) -> dict[str, Any]:
    """Names and types, all the way down. Discord adds and omits other fields as it likes."""
    return {
        one["name"]: (one.get("type", 1), _outline(one.get("options") or [])) for one in described
    }


def _request_limit(rate: float, burst: int) -> aiohttp.TraceConfig:
    """discord.py only reacts to a 429. This keeps every request, retries too, under the limit."""
    limiter = AsyncLimiter(burst, burst / rate)

    async def wait(
        _session: aiohttp.ClientSession,
        _context: SimpleNamespace,
        request: aiohttp.TraceRequestStartParams,
    ) -> None:
        path = request.url.path
        if path.startswith("/api/") and "/interactions/" not in path and "/webhooks/" not in path:
            await limiter.acquire()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(wait)
    return trace
