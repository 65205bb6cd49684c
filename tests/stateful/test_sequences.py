"""Sequences that once broke a promise, and are too rare to leave to a short search."""

import pytest

from bot.domain.statements import State
from tests.stateful import vocabulary as v
from tests.stateful.machine import Ledger

LATEST = 0


@pytest.fixture
def ledger(bench):
    return Ledger(bench)


def test_history_keeps_a_submissions_merged_spelling_from_members(ledger):
    ledger.merge(pick="dEE fOX", whole=True, into="Bo Lind")
    ledger.approve(user=v.CAS, pick=LATEST, press=True)
    assert not ledger.numbers(State.PENDING)


def test_a_curators_rewording_is_not_an_opted_out_members_own(ledger):
    ledger.member_adds(user=v.MIA, claim=(v.CRANES, v.MIA, v.BOOK), kind=None)
    ledger.edit(user=v.CAS, pick=LATEST, edits={"quote": v.UNHEARD}, press=True)
    ledger.opt_out(user=v.MIA)
    ledger.approve(user=v.CAS, pick=LATEST, press=True)
    assert len(ledger.numbers(State.PENDING)) == 2


def test_rows_are_checked_without_a_merge_that_the_import_leaves_out(ledger):
    ledger.curator_adds(user=v.CAS, claim=(v.CRANES, "Dee Fox", v.BOOK), kind=None, press=True)
    ledger.merge(pick="Bo Lind", whole=True, into="Dee Fox")
    ledger.curator_adds(user=v.CAS, claim=(v.PIER, "Dee Fox", v.STANDUP), kind=None, press=True)
    ledger.erase_and_import(pick=LATEST, same=False)
    ledger.import_earlier_export(pick=LATEST, review=False)


def test_an_earlier_export_brings_back_no_merge_into_a_forgotten_member(ledger):
    ledger.merge(pick="Bo Lind", whole=True, into=v.MIA)
    ledger.export()
    ledger.forget(user=v.MIA)
    ledger.import_earlier_export(pick=LATEST, review=False)


@pytest.mark.thorough
def test_a_round_trip_keeps_a_starter_that_has_gaps_or_other_numbers(ledger):
    ledger.bench.changes_per_round_trip = 1
    ledger.merge(pick="Will Brown", whole=True, into=v.MIA)
    ledger.forget(user=v.MIA)
    ledger.switch_starter()
    ledger.switch_starter()
    ledger.erase_and_import(pick=LATEST, same=True)
    ledger.undo(number=None)
    assert len(ledger.numbers(State.LISTED)) == len(v.STARTER)


def test_a_round_trip_keeps_a_statement_restored_while_the_starter_is_off(ledger):
    ledger.withdraw(user=v.CAS, pick=-1)
    ledger.switch_starter()
    ledger.restore(user=v.CAS, pick=-1, press=True)
    assert ledger.state.statements[1].state is State.LISTED
    ledger.teardown()


def test_a_row_for_review_takes_the_name_of_the_member_it_was_merged_into(ledger):
    ledger.merge(pick="Bo Lind", whole=True, into=v.MIA)
    ledger.import_csv(claims=[(v.UNHEARD, "Bo Lind", None)], review=True)
    assert ledger.state.statements[max(ledger.state.statements)].speaker == v.MIA.name


def test_a_second_import_does_not_list_a_starter_statement_that_awaits_review(ledger):
    ledger.rename_speaker(pick="Will Brown", whole=True, name="Dee Fox")
    ledger.import_earlier_export(pick=LATEST, review=True)
    ledger.import_earlier_export(pick=LATEST, review=False)
    assert ledger.state.statements[2].state is State.PENDING


def test_a_card_that_respells_the_title_still_shows_its_objection_as_one(ledger):
    edits = {"quote": v.FERRY, "source": v.STANDUP.lower()}
    ledger.edit(user=v.CAS, pick=2, edits=edits, press=True)
    assert ledger.state.statements[5].override
