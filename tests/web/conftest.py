import pytest
from aiohttp.test_utils import TestClient, TestServer

from bot.web import server
from tests.support.world import open_world

WEB_URL = "https://quotes.example.org"


@pytest.fixture
async def world(db):
    async with open_world(db, web_url=WEB_URL) as opened:
        yield opened


@pytest.fixture
async def visitor(world):
    await world.admin.run("setup web", enabled=True)
    app = server.application(world.db, world.settings, world.clock)
    async with TestClient(TestServer(app, host="127.0.0.1")) as client:

        async def read(path="", status=200):
            async with client.get(f"/home/{path}") as response:
                assert response.status == status, path
                return (await response.read()).decode(errors="replace")

        client.read = read
        yield client
