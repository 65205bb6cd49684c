"""Points for forecasts, and how well their odds matched what happened."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

# Without a floor, a prediction due tomorrow would pay a year's points in a day.
SHORTEST_LIFE = timedelta(days=30)
PERCENTS = range(1, 100)
_BAND_WIDTH = 20


@dataclass(frozen=True, slots=True)
class Forecast:
    member: int
    percent: int
    at: datetime


@dataclass(frozen=True, slots=True)
class Outcome:
    """A prediction that held up or did not, with its forecasts, oldest first."""

    held_up: bool
    listed_at: datetime
    due_at: datetime
    resolved_at: datetime
    speaker_member: int | None
    forecasts: Sequence[Forecast]

    def bears_out(self, percent: int) -> bool:
        return percent != 50 and (percent > 50) == self.held_up


@dataclass(frozen=True, slots=True)
class Standing:
    member: int
    points: float
    predictions: int
    # How many of them their final odds were on the right side of.
    right: int = 0


class Period(StrEnum):
    ALL_TIME = "all-time"
    YEAR = "year"
    MONTH = "month"
    WEEK = "week"

    @property
    def words(self) -> str:
        return f"this {self}"

    def began(self, today: date) -> date:
        return {
            Period.YEAR: today.replace(month=1, day=1),
            Period.MONTH: today.replace(day=1),
            Period.WEEK: today - timedelta(days=today.weekday()),
        }.get(self, date.min)


@dataclass(frozen=True, slots=True)
class Band:
    """Forecasts of similar odds: their mean, and the share that came true, both in percent."""

    said: float
    happened: float
    count: int


def standing_odds(forecasts: Iterable[Forecast]) -> dict[int, int]:
    """Each member's latest percent."""
    return {forecast.member: forecast.percent for forecast in forecasts}


def points(outcome: Outcome) -> dict[int, float]:
    """Each member's score, averaged over the prediction's scheduled life."""
    by_member: dict[int, list[Forecast]] = defaultdict(list)
    for forecast in outcome.forecasts:
        by_member[forecast.member].append(forecast)
    if set(by_member) == {outcome.speaker_member}:
        return {}
    life = max(outcome.due_at - outcome.listed_at, SHORTEST_LIFE)
    closed = min(outcome.due_at, outcome.resolved_at)
    earned = dict.fromkeys(by_member, 0.0)
    for member, forecasts in by_member.items():
        ends = [forecast.at for forecast in forecasts[1:]] + [closed]
        for forecast, end in zip(forecasts, ends, strict=True):
            stood = max(min(end, closed) - max(forecast.at, outcome.listed_at), timedelta(0))
            error = forecast.percent / 100 - outcome.held_up
            earned[member] += 100 * (1 - error**2 / 0.25) * (stood / life)
    return earned


def leaderboard(outcomes: Iterable[Outcome]) -> list[Standing]:
    earned: dict[int, list[float]] = defaultdict(list)
    right: Counter[int] = Counter()
    for outcome in outcomes:
        said = standing_odds(outcome.forecasts)
        for member, score in points(outcome).items():
            earned[member].append(score)
            right[member] += outcome.bears_out(said[member])
    standings = (
        Standing(member, sum(scores), len(scores), right[member])
        for member, scores in earned.items()
    )
    return sorted(standings, key=lambda standing: (-standing.points, standing.member))


def calibration(outcomes: Iterable[Outcome], member: int | None) -> list[Band]:
    """The final odds of one member, or of everyone, in bands of 20 points."""
    bands: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for outcome in outcomes:
        for forecaster, percent in standing_odds(outcome.forecasts).items():
            if member in (None, forecaster):
                bands[percent // _BAND_WIDTH].append((percent, outcome.held_up))
    return [
        Band(
            said=sum(percent for percent, _ in pairs) / len(pairs),
            happened=100 * sum(held_up for _, held_up in pairs) / len(pairs),
            count=len(pairs),
        )
        for _, pairs in sorted(bands.items())
    ]
