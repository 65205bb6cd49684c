import asyncio
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.domain.errors import Refusal
from bot.store import migrate, servers
from bot.store.migrate import open_database
from bot.store.tables import metadata
from tests.support import databases

pytestmark = pytest.mark.sql

ROOT = Path(__file__).parents[2]
LATER_REVISION = """
from alembic import op
revision, down_revision = "later", {head!r}
def upgrade():
    op.execute("DELETE FROM servers")
    op.execute("SELECT broken")
"""


async def test_the_migrations_build_what_the_models_describe(db):
    def differences(conn):
        options = migrate.AUTOGENERATE
        return compare_metadata(MigrationContext.configure(conn, opts=options), metadata)

    async with db.read() as conn:
        assert await conn.run_sync(differences) == []


@pytest.mark.thorough
def test_autogenerate_writes_the_migration_for_a_new_column(tmp_path):
    for part in ("bot", "migrations"):
        shutil.copytree(ROOT / part, tmp_path / part)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "bot/store/tables.py").open("a") as tables:
        tables.write('statements.append_column(Column("heard_at", UtcDateTime))')
    command = [sys.executable, "-m", "alembic", "revision", "--autogenerate", "-m", "Trial"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    [written] = (tmp_path / "migrations/versions").glob("*_trial.py")
    assert re.findall(r"batch_op\..*", written.read_text()) == [
        "batch_op.add_column(sa.Column('heard_at', sa.DateTime(), nullable=True))"
    ]


@databases.sqlite_only
async def test_ids_that_sit_in_buttons_are_never_reused(db):
    """A rebuilt table loses AUTOINCREMENT unless its migration asks for it again."""
    async with db.read() as conn:
        query = "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'"
        counting = set((await conn.exec_driver_sql(query)).scalars())
    tables = metadata.sorted_tables
    assert counting == {one.name for one in tables if one.kwargs.get("sqlite_autoincrement")}


async def test_a_newer_database_is_refused(db, database_url):
    async with db.write() as conn:
        await conn.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(Refusal, match="newer version"):
        async with open_database(database_url):
            pass


async def test_a_migration_backs_up_first_and_a_failed_one_changes_nothing(
    db, database_url, tmp_path, monkeypatch
):
    await servers.find_or_create(db, 1)
    async with db.read() as conn:
        head = (await conn.exec_driver_sql("SELECT version_num FROM alembic_version")).scalar_one()
    scripts = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    (scripts / "versions/later.py").write_text(LATER_REVISION.format(head=head))
    monkeypatch.setattr(migrate, "MIGRATIONS", str(scripts))
    with pytest.raises(Refusal, match="cannot be used"):
        await migrate.migrate(db)
    async with db.read() as conn:
        assert await servers.find(conn, 1)
    if db.file:
        with closing(sqlite3.connect(f"{db.file}.revision-{head}.bak")) as backup:
            assert backup.execute("SELECT guild_id FROM servers").fetchall() == [(1,)]


@pytest.mark.thorough
async def test_processes_migrate_together(tmp_path, backend):
    async def start_together(url):
        code = (
            f"import asyncio, bot.store.migrate as m; d = m.Database({url!r}); "
            "asyncio.run(m.migrate(d)); import os; os._exit(0)"
        )
        processes = [
            await asyncio.create_subprocess_exec(sys.executable, "-c", code) for _ in range(3)
        ]
        assert [await process.wait() for process in processes] == [0, 0, 0]

    if backend == "postgres":
        async with databases.empty_postgres() as url:
            await start_together(url)
    else:
        await start_together(f"sqlite:///{tmp_path / 'new.db'}")


@pytest.mark.parametrize(
    "address",
    ["mysql://host/name", "sqlite://", "nonsense", "postgresql://user:hunter2@127.0.0.1:1/name"],
)
async def test_an_unusable_address_is_explained_without_its_password(address):
    with pytest.raises(Refusal, match="DATABASE_URL") as refusal:
        async with open_database(address):
            pass
    assert "hunter2" not in str(refusal.value)
