import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import Refusal
from bot.domain.schedule import (
    DAY,
    Schedule,
    parse_days,
    parse_time,
    parse_zone,
    spell_days,
    zone_names,
)

MINUTE = timedelta(minutes=1)
AWKWARD_TIMES = [time(0), time(0, 30), time(1, 30), time(2), time(2, 30), time(3, 15), time(23, 30)]


def change_days(zone):
    noons = [datetime(2027, 1, 1, 12, tzinfo=UTC) + DAY * n for n in range(365)]
    return [
        noon.date()
        for noon in noons
        if noon.astimezone(zone).utcoffset() != (noon + DAY).astimezone(zone).utcoffset()
    ]


@pytest.mark.thorough
def test_one_slot_a_day_in_every_zone_around_every_clock_change():
    rng = random.Random(1)
    assert len(zone_names()) > 400
    seen = set()
    for zone in map(ZoneInfo, zone_names().values()):
        for centre in change_days(zone) or [date(2027, 6, 1)]:
            # Zones that change alike share one try of the awkward times.
            change = tuple(
                zone.utcoffset(datetime.combine(centre, time(0)) + DAY / 24 * hour)
                for hour in range(-24, 48)
            )
            times = [] if change in seen else AWKWARD_TIMES
            seen.add(change)
            for at in [*times, time(rng.randrange(24), rng.randrange(60))]:
                schedule = Schedule(zone, at)
                moment = schedule.slot(centre - 2 * DAY)
                for day in (centre + DAY * n for n in range(-1, 3)):
                    moment, wanted = schedule.next_after(moment), datetime.combine(day, at)
                    # It is the first minute at which the local clock has reached the time.
                    assert moment.astimezone(zone).replace(tzinfo=None) >= wanted
                    for earlier in (MINUTE, 30 * MINUTE, 60 * MINUTE):
                        assert (moment - earlier).astimezone(zone).replace(tzinfo=None) < wanted
                    assert schedule.latest_day(moment) == day
                    assert schedule.latest_day(moment - MINUTE) == day - DAY
                    assert schedule.expiry(day) >= moment + 10 * MINUTE


@given(
    st.sampled_from(sorted(zone_names().values())),
    st.times().map(lambda at: time(at.hour, at.minute)),
    st.frozensets(st.integers(0, 6), min_size=1),
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC)),
)
def test_the_next_slot_is_on_a_chosen_day_within_a_week(zone, at, days, now):
    schedule = Schedule(ZoneInfo(zone), at, days)
    following = schedule.next_after(now)
    assert now < following <= now + 7 * DAY + 120 * MINUTE
    assert schedule.latest_day(following).weekday() in days
    assert parse_days(spell_days(days)) == days


def test_a_day_that_a_zone_skipped_has_no_slot():
    samoa = Schedule(ZoneInfo("Pacific/Apia"))
    assert samoa.next_after(samoa.slot(date(2011, 12, 29))) == samoa.slot(date(2011, 12, 31))


def test_spellings():
    assert [parse_time(one) for one in ("9", "09:00", "12am", "6:30 PM", "1830")] == [
        time(9),
        time(9),
        time(0),
        time(18, 30),
        time(18, 30),
    ]
    assert parse_days("Fri - Mon") == {4, 5, 6, 0}
    assert parse_days("weekdays") == parse_days("mon to fri") == {0, 1, 2, 3, 4}
    assert parse_zone("new york").key == "America/New_York"


@pytest.mark.parametrize(
    ("parse", "typed"),
    [
        (parse_time, "24:00"),
        (parse_time, "13pm"),
        (parse_days, "s"),
        (parse_days, ","),
        (parse_zone, "GMT+2"),
        (parse_zone, "../etc/passwd"),
    ],
)
def test_refusals(parse, typed):
    with pytest.raises(Refusal):
        parse(typed)
