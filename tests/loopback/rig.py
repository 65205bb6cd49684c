"""Real `wisdom-ledger run` processes, the loopback Discord, and a clock that all of them share."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.actions import configure, starter, submit
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.domain.statements import Statement
from bot.store import posts
from bot.store.migrate import open_database
from tests.loopback import payloads, processes
from tests.loopback.server import LoopbackDiscord
from tests.support.world import START

ROOT = Path(__file__).parents[2]
_SETTINGS = ("DISCORD_TOKEN", "SHARD_COUNT", "SHARD_IDS", "HEALTH_PORT", "MESSAGE_CONTENT_INTENT")


async def eventually(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (await result if asyncio.iscoroutine(result := condition()) else result):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.03)


class SharedClock:
    def __init__(self, file):
        self.file = file
        self._set(START - datetime.now(UTC))

    def __call__(self):
        return datetime.now(UTC) + self.offset

    def advance(self, **span):
        self._set(self.offset + timedelta(**span))

    def _set(self, offset):
        self.offset = offset
        self.file.with_suffix(".new").write_text(str(offset.total_seconds()))
        self.file.with_suffix(".new").replace(self.file)


class Bot:
    def __init__(self, process, log_file):
        self.process, self.log_file = process, log_file

    @property
    def log(self):
        return self.log_file.read_text()

    async def ready(self):
        await eventually(lambda: "Ready in" in self.log or self.process.returncode is not None, 120)
        assert self.process.returncode is None, self.log
        return self

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()


class Rig:
    def __init__(self, discord, db, database_url, folder):
        self.discord, self.clock, self.db = discord, discord.clock, db
        self.database_url, self.folder, self.bots = database_url, folder, []
        self.start_process = processes.cold

    async def launch(self, *, hurried=True, **settings):
        log_file = self.folder / f"bot{len(self.bots)}.log"
        environment = {
            name: value for name, value in os.environ.items() if name not in _SETTINGS
        } | {
            "PYTHONPATH": os.pathsep.join([str(processes.SITE), str(ROOT)]),
            "LOOPBACK_URL": self.discord.url,
            "LOOPBACK_CLOCK": str(self.clock.file),
            "LOOPBACK_HURRY": str(int(hurried)),
            "DISCORD_TOKEN": payloads.TOKEN,
            "DATABASE_URL": self.database_url,
            **settings,
        }
        log_file.touch()
        process = await self.start_process(environment, self.folder, log_file)
        self.bots.append(Bot(process, log_file))
        return self.bots[-1]

    async def start(self, **options):
        return await (await self.launch(**options)).ready()

    async def server(self, kind="daily", **options):
        """A server that is owed one post, a daily quote or a due notice, from 09:00 on."""
        guild = self.discord.add_guild(**options)
        actor = Actor(await starter.welcome(self.db, guild.id, START), None, Rank.ADMIN, START)
        name = FeedName.DAILY if kind == "daily" else FeedName.NOTICES
        await configure.set_feed(self.db, actor, name, None, channel_id=guild.channel)
        if kind == "notice":
            await submit.submit(
                self.db, actor, Statement(quote="Soon", speaker="Ana", due=START.date()), None
            )
        return guild

    async def owed(self):
        async with self.db.read() as conn:
            return await posts.owed_count(conn)

    async def settled(self):
        async def nothing_to_do():
            async with self.db.read() as conn:
                return not await posts.servers_with_work(
                    conn, self.clock()
                ) and not await posts.owed_count(conn)

        await eventually(nothing_to_do)


@asynccontextmanager
async def open_rig(database_url, folder):
    discord = LoopbackDiscord(SharedClock(folder / "clock"))
    async with discord.serving(), open_database(database_url) as db:
        rig = Rig(discord, db, database_url, folder)
        try:
            yield rig
        finally:
            for bot in rig.bots:
                await bot.kill()
