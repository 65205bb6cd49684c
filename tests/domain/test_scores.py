from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.scores import Forecast, Outcome, points
from tests.support.world import START


def score(*forecasts, life=100, resolved=None, held_up=True, speaker=None):
    made = [
        Forecast(member, percent, START + timedelta(days=day)) for member, percent, day in forecasts
    ]
    due, verdict = START + timedelta(days=life), START + timedelta(days=resolved or life + 3)
    return points(Outcome(held_up, START, due, verdict, speaker, made))


def test_the_worked_examples():
    earned = score((1, 60, 0), (2, 99, 99), (3, 1, 99))
    assert {member: round(value, 1) for member, value in earned.items()} == {
        1: 36.0,
        2: 1.0,
        3: -2.9,
    }


def test_changed_odds_early_verdicts_and_short_lives():
    assert score((1, 60, 0), (1, 50, 50))[1] == pytest.approx(18)
    assert score((1, 60, 0), resolved=25)[1] == pytest.approx(9)
    assert score((1, 60, 0), life=3)[1] == pytest.approx(3.6)
    assert score((1, 40, 0), held_up=False)[1] == pytest.approx(36)


def test_ones_own_prediction_pays_only_with_company():
    assert score((1, 99, 0), speaker=1) == {}
    assert score((1, 60, 0), (2, 50, 0), speaker=1) == {1: pytest.approx(36), 2: 0}


@given(
    st.lists(st.tuples(st.integers(1, 99), st.integers(-5, 120)), min_size=1), st.integers(1, 200)
)
def test_points_are_bounded_and_symmetric(odds, life):
    odds.sort(key=lambda pair: pair[1])
    earned = score(*((1, percent, day) for percent, day in odds), life=life)[1]
    mirrored = score(*((1, 100 - percent, day) for percent, day in odds), life=life, held_up=False)[
        1
    ]
    assert -300 < earned < 100
    assert earned == pytest.approx(mirrored, abs=1e-9)
