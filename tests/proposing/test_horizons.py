import random
from datetime import date, timedelta

import pytest
from dateutil.relativedelta import relativedelta

from tests.proposing.test_rules import SAID, proposals

NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()


def due(words, said=SAID):
    [one] = proposals(f"I predict that harbour ferries will run on batteries {words}.", said=said)
    return one.due and one.due.isoformat()


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("within a year and a half", "2027-09-10"),
        ("in half a year", "2026-09-10"),
        ("in a year or two", "2028-03-10"),
        ("in the next five to ten years", "2036-03-10"),
        ("within the next decade", "2036-03-10"),
        ("this time next year", "2027-03-10"),
        ("next year", "2027-12-31"),
        ("next month", "2026-04-30"),
        ("by the end of the year", "2026-12-31"),
        ("by the end of the decade", "2029-12-31"),
        ("by twenty thirty", "2030-12-31"),
        ("before 2030", "2029-12-31"),
        ("by February", "2027-02-28"),
        ("by June next year", "2027-06-30"),
        ("by Q2 2027", "2027-06-30"),
        ("on March 3rd, 2028", "2028-03-03"),
        ("by 30 February 2028", None),
        ("soon", None),
        ("in a few years", None),
        ("in the 2030s", None),
        ("for 2050 dollars", None),
        ("as trams did in 2019", None),
        ("for the first time in ten years", None),
        ("for ten years", None),
        ("built three years ago", None),
        ("in two years and buses in six years", None),
    ],
)
def test_a_due_date_comes_only_from_one_horizon_that_lies_ahead(words, expected):
    assert due(words) == expected


def test_a_span_is_counted_from_the_day_it_was_said_and_a_year_needs_no_day():
    rng = random.Random(1)
    for _ in range(60):
        said = date(2020, 1, 1) + timedelta(days=rng.randrange(3000))
        count, unit = rng.randrange(2, 13), rng.choice(["weeks", "months", "years"])
        form = rng.choice(["in {}", "within about {}", "{} from now", "over the next {}"])
        words = form.format(f"{rng.choice([count, NUMBERS[count - 2]])} {unit}")
        assert due(words, said) == str(said + relativedelta(**{unit: count})), words
        assert due(words, None) is None
        year = said.year + count
        assert due(f"by {year}", said) == due(f"by {year}", None) == f"{year}-12-31"


def test_a_heading_dates_what_follows_but_a_closing_remark_does_not():
    claim = "I think harbour ferries will become electric."
    [headed] = proposals(f"Five years from now. {claim}")
    assert (headed.quote, headed.due) == (f"Five years from now. {claim}", date(2031, 3, 10))
    [after] = proposals(f"So that's my five year prediction. {claim}")
    assert (after.quote, after.due) == (claim, None)
    assert not proposals("For ten years, I have been running the harbour bakery with my aunt.")
