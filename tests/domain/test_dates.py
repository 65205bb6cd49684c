from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.dates import parse_day, parse_due, spell
from bot.domain.errors import Refusal

TODAY = date(2026, 8, 31)
days = st.dates(date(1900, 1, 1), date(2999, 12, 31))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2027-03-01", "2027-03-01"),
        ("1 March 2027", "2027-03-01"),
        ("Monday, March 1st, 2027", "2027-03-01"),
        ("25/12/2027", "2027-12-25"),
        ("in 6 months", "2027-02-28"),
        ("in a week", "2026-09-07"),
        ("end of 2027", "2027-12-31"),
        ("by the end of next year", "2027-12-31"),
        ("Q2 2027", "2027-06-30"),
        ("2027-H1", "2027-06-30"),
        ("Feb 2028", "2028-02-29"),
        ("2027", "2027-12-31"),
        ("1999", "1999-12-31"),
    ],
)
def test_due_dates(typed, expected):
    assert parse_due(typed, TODAY) == date.fromisoformat(expected)


@pytest.mark.parametrize(
    "typed",
    ["03/04/2027", "soon", "Q5 2027", "H3 2027", "in 9999 years", "1 March", "31 June 2027", ""],
)
def test_refused_dates(typed):
    with pytest.raises(Refusal):
        parse_due(typed, TODAY)


def test_a_period_is_not_made_into_the_day_something_was_said():
    with pytest.raises(Refusal):
        parse_day("March 2024", TODAY)


@given(days)
def test_what_the_bot_echoes_reads_back(day):
    assert parse_due(spell(day), TODAY) == parse_due(day.isoformat(), TODAY) == day


@given(days)
def test_a_month_means_its_last_day(day):
    last = parse_due(f"{day:%B %Y}", TODAY)
    assert (last.month, (last + timedelta(days=1)).day) == (day.month, 1)


@given(st.text("0123456789 -/.²٣qhinmarchyearsendof", max_size=14) | st.text(max_size=20))
def test_any_text_is_a_date_or_a_refusal(typed):
    try:
        assert 1000 <= parse_due(typed, TODAY).year < 3000
    except Refusal as refusal:
        assert str(refusal).endswith(".")
