import asyncio
import gc
from functools import partial

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy.ext.asyncio import create_async_engine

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
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=200)
# So that no worker is left with one of these at the end.
_LONGEST = ("test_demo.py", "test_in_chromium.py", "test_ledger.py", "test_package.py")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="every test, on both databases")


def pytest_configure(config):
    settings.load_profile("thorough" if config.getoption("--thorough") else "seeded")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        backend = getattr(item, "callspec", None) and item.callspec.params.get("backend")
        asks = any(mark.args[0] == "backend" for mark in item.iter_markers("parametrize"))
        fits = backend != "postgres" or asks or item.get_closest_marker("sql")
        return fits and not item.get_closest_marker("thorough")

    if not config.getoption("--thorough"):
        items[:] = filter(is_wanted, items)
    items.sort(key=lambda item: item.path.name not in _LONGEST)
    # Looking through the libraries' objects for garbage took a tenth of the run.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def compile_sql_once(monkeypatch):
    cached = partial(create_async_engine, execution_options={"compiled_cache": databases.COMPILED})
    monkeypatch.setattr("bot.store.database.create_async_engine", cached)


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
