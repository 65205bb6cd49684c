"""Random sequences of every action, with the Ledger's promises checked after each.

For a longer search: STATEFUL_EXAMPLES=64 STATEFUL_SEED=1 pytest tests/stateful -n 0 -s
STATEFUL_SHRINK=1 shortens a failing sequence, which takes minutes.
"""

import os
from dataclasses import replace

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from bot.actions import drafting
from bot.actions.examining import Ruling
from bot.actions.gate import admitting, single
from bot.domain.revising import revised
from bot.domain.statements import Basis, State
from tests.stateful.machine import Ledger

EXAMPLES = int(os.environ.get("STATEFUL_EXAMPLES", 1))
SEED = os.environ.get("STATEFUL_SEED")
SHRINK = bool(os.environ.get("STATEFUL_SHRINK"))
_RUNS_A_ROUND = 8


def search(bench, runs, *, seeded=None, shrink=False):
    """In rounds, since after ten examples Hypothesis mostly repeats steps that it has drawn."""
    for done in range(0, runs, _RUNS_A_ROUND):

        def ledger():
            return Ledger(bench)

        chosen = settings(
            max_examples=1 + min(runs - done, _RUNS_A_ROUND),  # The first example does nothing.
            stateful_step_count=50,
            phases=[Phase.generate, *[Phase.shrink] * shrink],
            report_multiple_bugs=False,
        )
        factory = seed(f"{seeded} {done}")(ledger) if seeded or done else ledger
        run_state_machine_as_test(factory, settings=chosen)


def test_the_promises_hold_after_every_step(bench, pytestconfig):
    bench.changes_per_round_trip = 8
    search(
        bench, max(EXAMPLES, 8 * pytestconfig.getoption("--thorough")), seeded=SEED, shrink=SHRINK
    )
    print(*(f"{total:5} {path}" for path, total in sorted(bench.reached.items())), sep="\n")


# These two stop at the first failure. Their seeds reach it early; others take longer.
@pytest.mark.thorough
def test_it_catches_a_restore_that_skips_the_transcript(bench, monkeypatch):
    rule = single.rule_on_change

    async def unchecked(db, actor, old, edits, *, listing, evidence=None):
        if listing and old.state is State.WITHDRAWN and not edits:
            return Ruling(old)
        return await rule(db, actor, old, edits, listing=listing, evidence=evidence)

    monkeypatch.setattr(single, "rule_on_change", unchecked)
    with pytest.raises(AssertionError, match="no override for"):
        search(bench, 100, seeded=2)


@pytest.mark.thorough
def test_it_catches_a_basis_that_outlasts_a_change_of_source(bench, monkeypatch):
    def keeping_basis(old, **edits):
        new = revised(old, **edits)
        if new.claim[:3] != old.claim[:3]:
            return new
        return replace(
            new, quotation_basis=old.quotation_basis, attribution_basis=old.attribution_basis
        )

    def ignoring_source(old, new):
        matched = old.quotation_basis is Basis.TRANSCRIPT
        return needs_checking(old, replace(new, source=old.source) if matched else new)

    needs_checking = admitting.needs_checking
    for module in (single, drafting):
        monkeypatch.setattr(module, "revised", keeping_basis)
    monkeypatch.setattr(admitting, "needs_checking", ignoring_source)
    with pytest.raises(AssertionError, match="stale basis"):
        search(bench, 100, seeded=1)
