"""A seeded soak: python -m tests.benchmarks.soak [--servers 200] [--days 365] [--seed 1]

Two couriers share one database and one real client, which talks to the loopback Discord. Time
jumps ahead in uneven steps, now and then by days. Sends fail at random, and a crash abandons
every send in flight. What was owed is worked out here, apart from the product's own code.
"""

import argparse
import asyncio
import logging
import random
import re
from collections import Counter
from contextlib import asynccontextmanager
from datetime import UTC, datetime, time, timedelta
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from bot.actions import configure, starter, submit
from bot.client import WisdomLedger
from bot.delivery.courier import Courier
from bot.domain.posts import FeedName
from bot.domain.servers import Actor, Rank
from bot.domain.statements import Statement
from bot.settings import Settings
from bot.store import posts
from bot.store.migrate import open_database
from tests.loopback import payloads
from tests.loopback.redirect import redirect
from tests.loopback.server import LoopbackDiscord
from tests.support.world import Clock

ZONES = (
    "America/New_York Europe/London Australia/Lord_Howe America/Santiago Asia/Kathmandu UTC "
    "America/Los_Angeles Europe/Berlin Australia/Sydney Pacific/Chatham Pacific/Kiritimati "
    "Pacific/Pago_Pago Asia/Tokyo Asia/Kolkata Africa/Cairo America/Havana America/St_Johns "
    "Asia/Beirut Africa/Casablanca America/Sao_Paulo"
).split()
TIMES = [time(0), time(0, 30), time(1, 30), time(2, 30), time(9), time(12, 15), time(18)]
FAULTS = ["429", "503", "stored-503", "drop", "stored-drop", "crash", "stored-crash"]
# The first of March, so that a short run meets the clock changes.
BEGINNING = datetime(2027, 3, 1, tzinfo=UTC)
RECOVERY = timedelta(minutes=20)


class Soak:
    def __init__(self, discord, bot, rng, fault_rate):
        self.discord, self.bot, self.rng, self.clock = discord, bot, rng, discord.clock
        self.fault_rate, self.injected = fault_rate, Counter()
        quiet = {"is_ours": bot.is_ours, "on_delivery": lambda lag: None, "posts_per_second": None}
        self.couriers = [bot.courier, Courier(bot, bot.db, self.clock, **quiet)]
        self.plans, self.awake = {}, []

    async def furnish(self, days):
        for position, guild in enumerate(self.discord.guilds.values()):
            zone, at = ZoneInfo(ZONES[position % len(ZONES)]), self.rng.choice(TIMES)
            actor = Actor(
                await starter.welcome(self.bot.db, guild.id, BEGINNING), None, Rank.ADMIN, BEGINNING
            )
            await configure.set_feed(
                self.bot.db, actor, FeedName.DAILY, zone, channel_id=guild.channel, at=at
            )
            numbers = []
            for claim in range(max(days // 30, 4)):
                due = BEGINNING.date() + timedelta(days=self.rng.randrange(1, days - 2))
                stored = await submit.submit(
                    self.bot.db,
                    actor,
                    Statement(quote=f"Claim {claim}", speaker="A", due=due),
                    None,
                )
                numbers.append(stored.number)
            self.plans[guild.channel] = zone, at, numbers

    def fault(self):
        if self.rng.random() > self.fault_rate:
            return "stored-"
        fault = self.rng.choice(FAULTS) if self.rng.random() > 0.005 else "stored-500"
        self.injected[fault.removeprefix("stored-")] += 1
        if fault.endswith("crash"):
            for task in self.rng.choice(self.couriers)._tasks.values():
                task.cancel()
        return fault.replace("crash", "drop")

    async def wake_up(self):
        """Sweep with faults, then let leases and retries run out until nothing is owed."""
        self.awake.append(self.clock())
        for attempt in range(5):
            for channel in self.plans:
                self.discord.faults[channel].clear()
                self.discord.faults[channel].extend([self.fault] * 4 * (attempt < 2))
            for courier in self.couriers:
                await courier.sweep()
            for courier in self.couriers:
                await courier.drain()
            async with self.bot.db.read() as conn:
                if not await posts.owed_count(conn) and not await posts.servers_with_work(
                    conn, self.clock()
                ):
                    return
            self.clock.advance(minutes=4)  # Past the nonce window.

    async def live(self, days):
        end = BEGINNING + timedelta(days=days)
        while self.clock() < end:
            down = self.rng.random() < 0.005
            self.clock.advance(
                minutes=self.rng.randrange(24 * 60, 96 * 60)
                if down
                else self.rng.randrange(30, 300)
            )
            await self.wake_up()

    def tally(self):
        totals = Counter(owed=0, delivered=0, doubled=0, lost=0, unowed=0)
        for channel, (zone, at, numbers) in self.plans.items():
            owed, allowed = set(map(str, numbers)), set()
            for moment in self.awake:
                for instant, into in (
                    (moment, owed),
                    (moment + RECOVERY, allowed),
                    (moment, allowed),
                ):
                    local = instant.astimezone(zone)
                    slot = datetime.combine(local.date(), at, zone)
                    has_time = (instant + RECOVERY).astimezone(zone).date() == local.date()
                    if local.time() >= at and slot > BEGINNING and (has_time or into is allowed):
                        into.add(f"{local.day} {local:%B %Y}")
            seen = Counter()
            for card in self.discord.texts(channel):
                seen.update(
                    re.findall(r"Today's wisdom\*\* · (\d+ \w+ \d+)|Prediction #(\d+) is due", card)
                )
                if "predictions are due" in card:
                    seen.update(("", number) for number in re.findall(r"\*\*#(\d+)\*\*", card))
            delivered = {day or number for day, number in seen}
            totals["owed"] += len(owed | (allowed & delivered))
            totals["delivered"] += len(delivered)
            totals["doubled"] += seen.total() - len(seen)
            totals["lost"] += len(owed - delivered)
            totals["unowed"] += len(delivered - owed - allowed)
        return dict(totals)


@asynccontextmanager
async def connected(discord, db, patch):
    redirect(patch, discord.url, hurried=True)
    async with WisdomLedger(Settings("unused"), db, discord.clock, paced=False) as bot:
        running = asyncio.create_task(bot.start(payloads.TOKEN))
        await asyncio.wait_for(bot.wait_until_ready(), 60)
        yield bot
    await running


async def soak(database_url, *, servers, days, seed, fault_rate, patch=setattr):
    discord = LoopbackDiscord(Clock(BEGINNING))
    for _ in range(servers):
        discord.add_guild()
    async with (
        discord.serving(),
        open_database(database_url) as db,
        connected(discord, db, patch) as bot,
    ):
        run = Soak(discord, bot, random.Random(seed), fault_rate)
        await run.furnish(days)
        await run.live(days)
        return run.tally(), dict(run.injected)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name, default in (("servers", 200), ("days", 365), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder:
        totals, faults = asyncio.run(
            soak(f"sqlite:///{folder}/soak.db", fault_rate=0.05, **vars(parser.parse_args()))
        )
    print(f"posts: {totals}\nfaults: {faults}")
    raise SystemExit(bool(totals["doubled"] or totals["lost"] or totals["unowed"]))
