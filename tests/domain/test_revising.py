from dataclasses import replace
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.revising import edits_between, revised
from bot.domain.statements import Basis, Kind, Objection, Statement

MATCHED = Statement(
    quote="Words",
    speaker="Ana",
    source="Talk",
    kind=Kind.PREDICTION,
    due=date(2030, 1, 1),
    in_ledger=True,
    at_seconds=5,
    quotation_basis=Basis.TRANSCRIPT,
    attribution_basis=Basis.TRANSCRIPT,
    override=Objection.OTHER_SPEAKER,
)
edits = st.fixed_dictionaries(
    {},
    optional={
        "quote": st.sampled_from(["Words", "Other words"]),
        "speaker": st.sampled_from(["Ana", "ANA", "Bo"]),
        "source": st.sampled_from(["Talk", "talk", "Book", None]),
        "kind": st.sampled_from(Kind),
        "note": st.just("A note"),
    },
)


@given(edits)
def test_a_match_outlasts_exactly_the_edits_that_leave_its_claim(edits):
    new = revised(MATCHED, **edits)
    same = (new.quote, new.speaker.lower(), (new.source or "").lower()) == ("Words", "ana", "talk")
    for resting in (new.quotation_basis, new.attribution_basis, new.at_seconds, new.override):
        assert bool(resting) == same
    assert bool(new.due) == (new.kind is Kind.PREDICTION)
    assert revised(MATCHED, **edits_between(MATCHED, new)) == new


def test_a_vouching_goes_with_the_last_check_that_rested_on_it():
    old = replace(
        MATCHED, quotation_basis=Basis.MESSAGE, attribution_basis=Basis.CURATOR, vouched_by=7
    )
    assert revised(old, quote="New").vouched_by == 7
    assert revised(old, speaker="Bo").vouched_by is None
