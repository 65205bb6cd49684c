import pytest

from tests.benchmarks.soak import soak


@pytest.mark.thorough
async def test_a_short_soak(database_url, monkeypatch):
    totals, faults = await soak(
        database_url, servers=5, days=15, seed=1, fault_rate=0.3, patch=monkeypatch.setattr
    )
    assert totals["owed"] == totals["delivered"] > 70
    assert (totals["doubled"], totals["lost"], totals["unowed"]) == (0, 0, 0)
    assert faults.keys() >= {"crash", "drop", "503"}
