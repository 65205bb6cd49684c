"""Ways to start `wisdom-ledger` in a process of its own."""

import asyncio
import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SITE = Path(__file__).with_name("site")
_forkserver = multiprocessing.get_context("forkserver")
_forkserver.set_forkserver_preload(
    ["bot.cli", "bot.run", "bot.terminal.data", "bot.terminal.check"]
)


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
        self._process, self.pid = process, process.pid
        self.kill, self.terminate = process.kill, process.terminate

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


async def command(arguments, environment, folder):
    """Any other command, forked likewise. Returns its exit code, output and errors."""
    with TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("output", "errors")]
        process = _forkserver.Process(
            target=_command, args=(arguments, dict(environment), folder, streams)
        )
        await asyncio.to_thread(process.start)
        return await _Forked(process).wait(), *(one.read_text() for one in streams)


def _command(arguments, environment, folder, streams):
    os.environ.update(environment)
    os.chdir(folder)
    for file, stream in zip(streams, (sys.stdout, sys.stderr), strict=True):
        with file.open("w") as opened:
            os.dup2(opened.fileno(), stream.fileno())
    sys.argv = ["wisdom-ledger", *map(str, arguments)]
    runpy.run_module("bot", run_name="__main__")
