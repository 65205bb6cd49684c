"""Processor time for a daily post: python -m tests.benchmarks.post_cost OTHER_CHECKOUT

Each checkout's real process posts to its own loopback Discord, both at the same time, so that they
meet the same load. The first day warms them up. Time is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.loopback.rig import ROOT, eventually, open_rig


def processor_seconds(bot):
    fields = Path(f"/proc/{bot.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def measure(folder, servers, days):
    async with open_rig(f"sqlite:///{folder}/cost.db", folder) as rig:
        for _ in range(servers):
            await rig.server()
        rig.clock.advance(hours=1)
        bot, readings = await rig.start(hurried=False), []
        for day in range(1, days + 2):
            await eventually(lambda sent=day * servers: rig.discord.sends.total() == sent, 300)
            await rig.settled()
            readings.append(processor_seconds(bot))
            rig.clock.advance(days=1)
    return (readings[-1] - readings[0]) * 1000 / (servers * days)


def start(checkout):
    """This file, run with that checkout's bot and rig, and with its .venv if it has one."""
    python = checkout / ".venv/bin/python"
    return subprocess.Popen(
        [python if python.exists() else sys.executable, __file__, *sys.argv[1:], "--measure"],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdout=subprocess.PIPE,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("--servers", type=int, default=150)
    parser.add_argument("--days", type=int, default=2)
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        with TemporaryDirectory() as temporary:
            print(asyncio.run(measure(Path(temporary), options.servers, options.days)))
    else:
        runs = [start(ROOT), start(options.other.resolve())]
        here, other = (float(run.communicate()[0]) for run in runs)
        print(f"This checkout: {here:.1f} ms a post\n{options.other}: {other:.1f} ms a post")
        print(f"Ratio: {here / other:.2f} (at most 0.5)")
