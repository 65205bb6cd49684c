"""Backups, database addresses, and what a host sees when the disk or the database fails."""

import os
import socket
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import make_url

from bot.actions import starter
from bot.domain.errors import Refusal
from bot.store import servers
from bot.store.database import Database
from bot.store.migrate import open_database
from tests.support.databases import postgres_admin, postgres_only, sqlite_only
from tests.support.world import START


def ruin(file, table):
    with closing(sqlite3.connect(file)) as conn:
        [(size,)] = conn.execute("PRAGMA page_size")
        [(page,)] = conn.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xff" * size)


@sqlite_only
async def test_a_bad_database_never_replaces_a_good_backup(db, terminal, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{db.file}")
    assert (await terminal("backup", "fresh.db"))[0] == 0
    await starter.welcome(db, 7, START)
    assert (await terminal("backup", "good.db"))[0] == 0
    good = (tmp_path / "good.db").read_bytes()
    await db.close()
    ruin(db.file, "statements")
    (tmp_path / "empty.db").touch()
    (tmp_path / "cut.db").write_bytes(good[: len(good) // 2])
    (tmp_path / "text.db").write_text("Not a database. " * 100)
    for source, cause in {
        db.file: "is damaged",
        "cut.db": "is damaged",
        "text.db": "is damaged",
        "empty.db": "is empty",
        "fresh.db": "holds no servers",
        "missing.db": "There is no database",
        "good.db": "the live database",
    }.items():
        code, output = await terminal("backup", "good.db", DATABASE_URL=f"sqlite:///{source}")
        assert (code, cause in output) == (2, True), output
    assert (tmp_path / "good.db").read_bytes() == good
    assert not list(tmp_path.glob("*.partial*"))

    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "busy.db-wal").write_text("frames")
    for target, cause in {"pipe": "not a plain file", "busy.db": "is in use"}.items():
        assert cause in (await terminal("backup", target, DATABASE_URL="sqlite:///good.db"))[1]

    code, output = await terminal("export", "--server", 7)
    assert (code, "damaged; restore a backup" in output) == (2, True)


@sqlite_only
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
async def test_a_full_disk_and_a_busy_port(db, database_url, terminal, monkeypatch):
    await starter.welcome(db, 7, START)
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        code, output = await terminal("export", "--server", 7, DATABASE_URL=database_url)
    assert (code, "incomplete (No space left on device)" in output) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, output = await terminal("demo", "--no-browser", "--port", taken.getsockname()[1])
    assert (code, "choose another with --port" in output) == (2, True)


async def test_sqlite_addresses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    async with open_database("sqlite:///~/x.db") as db:
        assert db.file == tmp_path / "home" / "x.db"
        assert {stat.S_IMODE(one.stat().st_mode) for one in db.file.parent.iterdir()} == {0o600}
    assert not (tmp_path / "~").exists()
    (tmp_path / "~").mkdir()
    (tmp_path / "~" / "x.db").touch()
    assert Database("sqlite:///~/x.db").file == Path("~/x.db")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(Refusal, match=r"3\.35 or later"):
        Database("sqlite:///x.db")


@pytest.mark.parametrize("password", ["top@secret", "top%40secret", "t@p@secret", "t/p@secret"])
def test_no_part_of_a_password_is_printed(password):
    pytest.importorskip("asyncpg")
    db = Database(f"postgresql://ana:{password}@127.0.0.1/ledger?application_name=a@b")
    assert str(db) == "postgresql://ana:***@127.0.0.1/ledger"
    assert db.url.password == password.replace("%40", "@")


@pytest.mark.parametrize(
    ("rest", "cure"),
    [
        ("ana:top@sec/ret@127.0.0.1/ledger", "%40"),
        ("127.0.0.1/ledger?connect_timeout=soon", "whole number"),
        ("127.0.0.1/ledger?gssencmode=require", "use sslmode"),
    ],
)
def test_an_address_that_cannot_work_says_why(rest, cure):
    with pytest.raises(Refusal, match=cure):
        Database(f"postgresql://{rest}")


@postgres_only
async def test_a_hosted_address_and_dropped_connections(database_url):
    options = (
        "sslmode=prefer&channel_binding=prefer&connect_timeout=20"
        "&application_name=ledger&options=-c%20lock_timeout%3D77s&keepalives=1"
    )
    async with open_database(f"{database_url}?{options}") as db:
        await servers.find_or_create(db, 7)
        await postgres_admin(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1",
            make_url(database_url).database,
        )
        async with db.read() as conn:
            shown = "SELECT current_setting('application_name'), current_setting('lock_timeout')"
            assert (await conn.exec_driver_sql(shown)).one() == ("ledger", "77s")
        assert (await servers.find_or_create(db, 8)).guild_id == 8
