from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import Refusal
from bot.domain.schedule import WEEKDAYS, parse_days, parse_zone, zones_like
from bot.domain.spoken_dates import due_in_words, said_in_words

MONDAY = date(2027, 1, 4)


@pytest.mark.parametrize(
    ("typed", "locale", "day"),
    [
        ("friday", "en-GB", "2027-01-08"),
        ("next week", "en-US", "2027-01-17"),
        ("in two weeks", "de", "2027-01-18"),
        ("1 March", "en-US", "2027-03-01"),
        ("Jan 2nd", "en-US", "2028-01-02"),
        ("29 Feb", "en-US", "2028-02-29"),
        ("end of March", "en-US", "2027-03-31"),
        ("May", "en-US", "2027-05-31"),
        ("morgen", "de", "2027-01-05"),
        ("1. März 2027", "de", "2027-03-01"),
        ("1 de marzo", "es-419", "2027-03-01"),
        ("2027年3月1日", "ja", "2027-03-01"),
    ],
)
def test_due_dates_in_words(typed, locale, day):
    assert str(due_in_words(typed, MONDAY, locale)) == day


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01.03.2027", "ambiguous"),
        ("next friday", "ambiguous"),
        ("31 April", "not a day"),
        ("bald", "can't read"),
    ],
)
def test_what_is_unclear_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        due_in_words(typed, MONDAY, "de")


def test_the_day_said_is_one_day_in_the_past():
    assert said_in_words("vorgestern", MONDAY, "de") == date(2027, 1, 2)
    assert said_in_words("two weeks ago", MONDAY) == date(2026, 12, 21)
    assert said_in_words("8 August", MONDAY) == date(2026, 8, 8)
    with pytest.raises(Refusal):
        said_in_words("last year", MONDAY)


@given(st.dates(date(2000, 1, 1), date(2100, 1, 1)), st.integers(0, 6))
def test_a_weekday_is_the_nearest_one(today, weekday):
    due, said = due_in_words(WEEKDAYS[weekday], today), said_in_words(WEEKDAYS[weekday], today)
    assert due.weekday() == said.weekday() == weekday
    assert today - timedelta(7) <= said < today < due <= today + timedelta(7)


def test_zones_and_days_as_people_type_them():
    zones = [parse_zone(typed).key for typed in ("Istanbul", "buenos aires", "EST", "São Paulo")]
    assert zones == [
        "Europe/Istanbul",
        "America/Argentina/Buenos_Aires",
        "America/New_York",
        "America/Sao_Paulo",
    ]
    assert zones_like("GMT+2") == []
    assert parse_days("mon and thu") == {0, 3}
