import asyncio

import pytest
from hypothesis import HealthCheck, settings

from bot.store.migrate import open_database
from cogs import visit
from tests.loopback.rig import open_rig
from tests.support import databases
from tests.support.world import open_world

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    manager = databases.templates(tmp_path_factory.mktemp("template"))
    loop = asyncio.new_event_loop()
    yield loop.run_until_complete(manager.__aenter__())
    loop.run_until_complete(manager.__aexit__(None, None, None))
    loop.close()


@pytest.fixture(params=databases.BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
async def database_url(backend, templates, tmp_path):
    async with databases.copy_of(templates[backend], backend, tmp_path) as url:
        yield url


@pytest.fixture
async def db(database_url):
    async with open_database(database_url) as database:
        yield database


@pytest.fixture
async def world(db, monkeypatch):
    # A busy machine must not turn a prompt answer into a deferred one.
    monkeypatch.setattr(visit, "DEFER_AFTER_SECONDS", 600)
    async with open_world(db) as opened:
        yield opened


@pytest.fixture
async def rig(database_url, tmp_path):
    async with open_rig(database_url, tmp_path) as opened:
        yield opened
