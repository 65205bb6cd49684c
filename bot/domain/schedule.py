"""When a post that recurs at a local time is owed."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from bot.domain.errors import Refusal
from bot.domain.text import fold, shorten

DAY = timedelta(days=1)
DEFAULT_TIME = time(9)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY = frozenset(range(7))
# A post set for 23:59 is still that day's post a few minutes past midnight.
GRACE = timedelta(minutes=10)
# People who type these mean the region, with its summer time.
_ABBREVIATED = {
    **dict.fromkeys(("est", "edt", "et"), "America/New_York"),
    **dict.fromkeys(("pst", "pdt", "pt"), "America/Los_Angeles"),
    **dict.fromkeys(("mst", "mdt"), "America/Denver"),
    "cest": "Europe/Berlin",
}
_DAY_GROUPS = {"weekdays": "mon-fri", "weekends": "sat-sun", "daily": "mon-sun", "all": "mon-sun"}


@dataclass(frozen=True, slots=True)
class Schedule:
    zone: ZoneInfo
    at: time = DEFAULT_TIME
    days: frozenset[int] = EVERY_DAY

    def slot(self, day: date) -> datetime:
        return local_moment(day, self.at, self.zone)

    def next_after(self, now: datetime, last_day: date | None = None) -> datetime:
        """The first slot after `now`, on a day later than the last one posted."""
        day = now.astimezone(self.zone).date() - DAY
        if last_day:
            day = max(day, last_day + DAY)
        while not (self._runs_on(day) and self.slot(day) > now):
            day += DAY
        return self.slot(day)

    def latest_day(self, now: datetime) -> date:
        """The last day whose slot has passed."""
        day = now.astimezone(self.zone).date() + DAY
        while not (self._runs_on(day) and self.slot(day) <= now):
            day -= DAY
        return day

    def expiry(self, day: date) -> datetime:
        """When that day's post is no longer worth sending."""
        return max(local_moment(day + DAY, time(0), self.zone), self.slot(day) + GRACE)

    def _runs_on(self, day: date) -> bool:
        # A zone that moves across the date line skips a whole day.
        exists = local_moment(day, time(0), self.zone).astimezone(self.zone).date() == day
        return exists and day.weekday() in self.days


def local_moment(day: date, at: time, zone: ZoneInfo) -> datetime:
    """In UTC. A time that happens twice is the first; a skipped one is the end of the gap."""
    wall = datetime.combine(day, at)
    while True:
        moment = wall.replace(tzinfo=zone).astimezone(UTC)
        if moment.astimezone(zone).replace(tzinfo=None) == wall:
            return moment
        wall += timedelta(minutes=1)


@cache
def zone_names() -> dict[str, str]:
    """IANA names by their lower-case form. The first call reads the disk."""
    _current_zones()
    names = available_timezones() - {"localtime", "Factory"}
    return {name.lower(): name for name in sorted(names)}


@cache
def _current_zones() -> dict[str, str]:
    """Without old spellings, and without Etc/GMT+2, which is two hours behind UTC."""
    table = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8")
    names = [line.split("\t")[2] for line in table.splitlines() if not line.startswith("#")]
    return {name.lower(): name for name in sorted([*names, "UTC"])}


def zones_like(text: str) -> list[str]:
    wanted = fold(text.strip()).replace(" ", "_")
    found = [name for key, name in _current_zones().items() if wanted in key]
    return list(dict.fromkeys([*filter(None, [_ABBREVIATED.get(wanted)]), *found]))


def parse_zone(text: str) -> ZoneInfo:
    """An IANA name in any case, or the city of exactly one."""
    wanted = fold(text.strip()).replace(" ", "_")
    if name := _ABBREVIATED.get(wanted) or zone_names().get(wanted):
        return ZoneInfo(name)
    for names in (_current_zones(), zone_names()):
        cities = [name for key, name in names.items() if key.endswith(f"/{wanted}")]
        if len(cities) == 1 and not cities[0].startswith("Etc/"):
            return ZoneInfo(cities[0])
    raise Refusal(
        f"I don't know the time zone “{shorten(text, 40)}”. Start typing a large city and pick "
        "from the list, such as Europe/Berlin or America/New_York."
    )


def parse_time(text: str) -> time:
    if match := re.fullmatch(
        r"(\d{1,2})(?:[:.h]?(\d{2}))? ?(?:([ap])\.?m\.?)?", text.strip().lower()
    ):
        hour, minute = int(match[1]), int(match[2] or 0)
        if minute < 60 and hour in (range(1, 13) if match[3] else range(24)):
            return time(hour % 12 + 12 * (match[3] == "p") if match[3] else hour, minute)
    raise Refusal(f"I can't read “{shorten(text, 40)}” as a time. Write it like 09:00 or 6:30pm.")


def parse_days(text: str) -> frozenset[int]:
    """Weekdays from `mon-fri`, `mon,thu` or `fri-mon`; Monday is 0."""
    words = re.sub(r"\s*(?:[-–]|\bto\b)\s*", "-", text.lower().replace("every day", "daily"))
    days: set[int] = set()
    for part in re.findall(r"[^,;&+/\s]+", re.sub(r"\band\b", ",", words)) or [""]:
        first, dash, last = _DAY_GROUPS.get(part, part).partition("-")
        start, end = _weekday(first, text), _weekday(last if dash else first, text)
        days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return frozenset(days)


def spell_days(days: frozenset[int]) -> str:
    if days == EVERY_DAY:
        return "every day"
    return ", ".join(WEEKDAYS[day][:3].title() for day in sorted(days))


def _weekday(word: str, text: str) -> int:
    for number, name in enumerate(WEEKDAYS):
        if len(word) >= 2 and f"{name}s".startswith(word):
            return number
    raise Refusal(
        f"I can't read “{shorten(text, 40)}” as days. Write them like mon-fri or mon,thu."
    )
