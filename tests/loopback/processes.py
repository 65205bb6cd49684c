"""Two ways to start `wisdom-ledger run` in a process of its own."""

import asyncio
import multiprocessing
import os
import runpy
import sys
from pathlib import Path

SITE = Path(__file__).with_name("site")
_forkserver = multiprocessing.get_context("forkserver")
_forkserver.set_forkserver_preload(["bot.cli", "bot.run"])


async def cold(environment, folder, log_file):
    """From a new interpreter, as a host starts it."""
    with log_file.open("a") as log:
        return await asyncio.create_subprocess_exec(
            sys.executable, "-m", "bot", "run", env=environment, cwd=folder, stdout=log, stderr=log
        )


async def warm(environment, folder, log_file):
    """Forked from an interpreter that has done the imports, which are most of a start's cost."""
    process = _forkserver.Process(target=_run, args=(environment, folder, log_file))
    await asyncio.to_thread(process.start)
    return _Forked(process)


class _Forked:
    """As much of asyncio's Process as the fault tests use."""

    def __init__(self, process):
        self._process, self.kill = process, process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        await asyncio.to_thread(self._process.join)
        return self.returncode


def _run(environment, folder, log_file):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    with log_file.open("a") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    runpy.run_path(str(SITE / "sitecustomize.py"))
    sys.argv = ["wisdom-ledger", "run"]
    runpy.run_module("bot", run_name="__main__")
