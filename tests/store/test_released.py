"""Databases written by released versions, with every table in use. The files are frozen."""

import gzip
import json
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, select

from bot.actions import drafting, exporting
from bot.actions.progress import Progress
from bot.domain.filters import Filter
from bot.domain.servers import Actor, Rank
from bot.formats.export import ExportFormat
from bot.store import browse, migrate, servers
from bot.store.database import Database
from bot.store.migrate import open_database
from tests.support import databases
from tests.support.world import START

pytestmark = pytest.mark.sql

GUILD, CURATOR = 1456074443980800021, 1456074443980800027
REBUILDING = """
from alembic import op
revision, down_revision = "later", {head!r}
def upgrade():
    with op.batch_alter_table("statements") as table:
        table.alter_column("words", nullable=True)
"""


def frozen(name):
    return gzip.decompress((Path(__file__).parent / "released" / f"{name}.gz").read_bytes())


@pytest.fixture
async def released(backend, tmp_path):
    if backend == "sqlite":
        (tmp_path / "old.db").write_bytes(frozen("0001-sqlite.db"))
        yield f"sqlite:///{tmp_path / 'old.db'}"
        return
    import asyncpg

    async with databases.empty_postgres() as url:
        conn = await asyncpg.connect(url)
        await conn.execute(frozen("0001-postgres.sql").decode())
        await conn.close()
        yield url


def stored(table):
    """The search index is made afresh from these."""
    return [column for column in table.c if column.name != "words"]


async def rows_of(url, schema):
    """An empty schema is filled with the database's own, to read the same columns again later."""
    db = Database(url)
    async with db.read() as conn:
        if not schema.tables:
            ours = {"only": lambda name, _: not name.startswith(("statement_words", "alembic"))}
            await conn.run_sync(schema.reflect, **ours)
        rows = {
            name: (await conn.execute(select(*stored(table)).order_by(*table.primary_key))).all()
            for name, table in schema.tables.items()
        }
    await db.close()
    return rows


@pytest.mark.parametrize("then_rebuilt", [False, True])
async def test_revision_0001_opens_whole(released, then_rebuilt, tmp_path, monkeypatch):
    if then_rebuilt:
        scripts = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        head = ScriptDirectory(scripts).get_current_head()
        (scripts / "versions/later.py").write_text(REBUILDING.format(head=head))
        monkeypatch.setattr(migrate, "MIGRATIONS", str(scripts))
    schema = MetaData()
    before = await rows_of(released, schema)
    assert len(before) == 17
    assert all(before.values())

    async with open_database(released) as db:
        assert await rows_of(released, schema) == before
        async with db.read() as conn:
            server = await servers.find(conn, GUILD)
        content = BytesIO()
        await exporting.export_server(db, server, ExportFormat.JSON, content.write, Progress())
        assert json.loads(content.getvalue()) == json.loads(frozen("0001-export.json"))

        # An edit card that was open during the upgrade still saves, and search follows it.
        [card] = [one for one in before["drafts"] if b"Late ferry" in one.body]
        curator = Actor(server, CURATOR, Rank.CURATOR, START)
        draft = await drafting.load(db, curator, card.token)
        await drafting.amend(db, curator, draft, quote="The zebra runs late")
        await drafting.finish(db, curator, card.token, None)
        async with db.read() as conn:
            late = await browse.page(conn, server, Filter(search="zebra"), 0, START.date())
            assert [one.headline for one in late.statements] == ["Late ferry"]
