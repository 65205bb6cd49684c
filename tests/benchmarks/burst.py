"""The real process under load: python -m tests.benchmarks.burst [--commands 50000]

2,000 daily quotes fall due at once on a loopback Discord that allows 50 requests a second and
answers in 100 ms, while commands keep arriving. Memory is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import random
import re
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.loopback.rig import eventually, open_rig

SERVERS = 2000
COMMANDS = [
    ("ledger", {"certainty": 4}),
    ("quote", {}),
    ("ledger", {"search": "model"}),
    ("statement", {"id": 20}),
    ("wall", {}),
]


def megabytes(bot):
    return (
        int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{bot.process.pid}/status").read_text())[1])
        // 1024
    )


async def main(folder, commands):
    rng = random.Random(1)
    async with open_rig(f"sqlite:///{folder}/burst.db", folder) as rig:
        discord, guilds = rig.discord, [await rig.server()]
        idle = await rig.start(hurried=False)
        await discord.command(guilds[0], "quote")
        print(f"Memory, idle: {megabytes(idle)} MB (at most 120)", flush=True)
        await idle.kill()

        guilds += [await rig.server() for _ in range(SERVERS - 1)]
        bot = await rig.start(hurried=False)
        await asyncio.sleep(30)  # The first look for due notices, which is not what is measured.
        await rig.settled()
        discord.enforces_limit, discord.latency = True, 0.1
        rig.clock.advance(hours=1)
        await eventually(discord.sends.total)
        began, waits = time.monotonic(), []
        while sum(map(len, discord.messages.values())) < SERVERS:
            name, options = rng.choice(
                [*COMMANDS, ("predict", {"claim": f"Claim {len(waits)}", "due": "2030"})]
            )
            asked = time.monotonic()
            answer = await discord.command(rng.choice(guilds), name, **options)
            assert answer["type"] == 4, "deferred instead of answered"
            waits.append(time.monotonic() - asked)
            await asyncio.sleep(0.1)
        print(
            f"{SERVERS} posts, first to last: {time.monotonic() - began:.1f} s (at most 50), "
            f"{discord.over_limit} refused with 429"
        )
        print(
            f"{len(waits)} commands meanwhile: p50 {statistics.median(waits) * 1000:.0f} ms, "
            f"slowest {max(waits) * 1000:.0f} ms"
        )
        print(f"Memory, {SERVERS} servers: {megabytes(bot)} MB (at most 300)", flush=True)

        readings = []
        for done in range(0, commands, 10):
            await asyncio.gather(
                *(
                    discord.command(rng.choice(guilds), name, **options)
                    for name, options in COMMANDS * 2
                )
            )
            if (done + 10) % (commands // 5) == 0:
                readings.append(megabytes(bot))
        print(f"Memory after each fifth of {commands:,} commands: {readings} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--commands", type=int, default=50_000)
    with TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary), parser.parse_args().commands))
