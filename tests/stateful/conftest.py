import asyncio
import shutil

import pytest

from bot.actions import starter
from bot.store.database import Database
from tests.stateful.base import Bench
from tests.stateful.vocabulary import STARTER


@pytest.fixture
def bench(templates, tmp_path, monkeypatch):
    monkeypatch.setattr(starter, "COLLECTION", STARTER)
    loop = asyncio.new_event_loop()
    db = Database(f"sqlite:///{shutil.copy(templates['sqlite'], tmp_path / 'ledger.db')}")
    yield Bench(loop.run_until_complete, db)
    loop.run_until_complete(db.close())
    loop.close()
