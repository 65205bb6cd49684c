import asyncio
import gc
import sys

import pytest

from bot import cli
from tests.loopback.portal import open_portal


@pytest.fixture
async def portal(monkeypatch, database_url, tmp_path):
    async with open_portal(monkeypatch, database_url, tmp_path) as opened:
        yield opened


@pytest.fixture
def terminal(monkeypatch, capsys, tmp_path):
    """Runs the program in this process, and returns its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(gc, "freeze", lambda: None)

    def main():
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code

    async def run(*arguments, **settings):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["wisdom-ledger", *map(str, arguments)])
            for name, value in settings.items():
                patch.setenv(name, value)
            code = await asyncio.to_thread(main)
        return code, "".join(capsys.readouterr())

    return run
