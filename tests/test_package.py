import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
USE_IT = """
import asyncio, bot.client, bot.cli, bot.terminal.data
from bot.actions import starter
from bot.domain.clock import utc_now
from bot.store.migrate import MIGRATIONS, open_database

async def main():
    async with open_database("sqlite:///ledger.db") as db:
        server = await starter.welcome(db, 1, utc_now())
        print(server.next_number, MIGRATIONS, bot.client.__file__)
asyncio.run(main())
"""


def test_the_wheel_is_complete_and_runs_outside_the_checkout(tmp_path):
    source = shutil.copytree(
        ROOT,
        tmp_path / "source",
        ignore=shutil.ignore_patterns(".*", "build", "tests", "*.egg-info", "*venv"),
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = set(wheel.namelist())
    modules = {
        path.relative_to(ROOT).as_posix()
        for package in ("bot", "cogs")
        for path in (ROOT / package).rglob("*.py")
    }
    assert modules | {"bot/data/CREDITS.md"} <= shipped
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-c", USE_IT], cwd=tmp_path, env=environment, text=True
    )
    assert output.startswith("54 ")
    assert output.count(str(tmp_path / "site")) == 2
