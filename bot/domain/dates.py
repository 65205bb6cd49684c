"""Calendar dates as people type them."""

import calendar
import re
from datetime import date, timedelta

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

from bot.domain.errors import Refusal
from bot.domain.text import one_line, shorten

YEARS = range(1000, 3000)
NUMERIC_DATE = re.compile(r"(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})")
_EXAMPLES = "2027-03-01, 1 March 2027, in 6 months, end of 2027 or Q2 2027"
_NAMES = parserinfo()
_ISO = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})")
_RELATIVE = re.compile(r"(?:in )?(\d{1,4}|an?|one) (day|week|month|year)s?")
_PART_OF_YEAR = re.compile(r"([qh])([1-4])[ /-]?(\d{4})|(\d{4})[ /-]?([qh])([1-4])")
_NEARBY_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
# How far ahead a year of two digits may lie: 70 is due in 2070, but was said in 1970.
_YEARS_AHEAD, _YEARS_AHEAD_OF_THE_PAST = 50, 10


def parse_due(text: str, today: date) -> date:
    """A day, or the last day of a period."""
    words = re.sub(r"^(by )?(the )?(end of )?(the )?", "", one_line(text).lower())
    try:
        day = _day(words, today, None) or _relative(words, today) or _period_end(words, today)
    except (ValueError, OverflowError):
        raise _no_such_day(text) from None
    return _accepted(day, text, _EXAMPLES)


def parse_day(text: str, today: date, *, day_first: bool | None = None, past: bool = False) -> date:
    """One particular day. A period is refused, since choosing a day in it would invent a date."""
    try:
        day = _day(one_line(text).lower(), today, day_first, past)
    except ValueError:
        raise _no_such_day(text) from None
    return _accepted(day, text, "2027-03-01 or 1 March 2027")


def parse_past_day(text: str, today: date) -> date:
    return checked_past(parse_day(text, today, past=True), today)


def checked_past(day: date, today: date) -> date:
    if day > today + timedelta(days=1):  # The speaker's zone may be a day ahead.
        raise Refusal(f"{spell(day)} is in the future. Give the day on which it was said.")
    return day


def spell(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def spell_short(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


def spell_position(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _no_such_day(text: str) -> Refusal:
    return Refusal(f"“{shorten(text, 40)}” is not a day in the calendar. Check the day and month.")


def _accepted(day: date | None, text: str, examples: str) -> date:
    if day is None or day.year not in YEARS:
        raise Refusal(f"I can't read “{shorten(text, 40)}” as a date. Write it like {examples}.")
    return day


def _day(words: str, today: date, day_first: bool | None, past: bool = False) -> date | None:
    latest = today.year + (_YEARS_AHEAD_OF_THE_PAST if past else _YEARS_AHEAD)
    if match := _ISO.fullmatch(words):
        return date(*map(int, match.groups()))
    if words in _NEARBY_DAYS:
        return today + timedelta(days=_NEARBY_DAYS[words])
    if match := NUMERIC_DATE.fullmatch(words):
        first, second, year = map(int, match.groups())
        return _numeric(words, first, second, _full_year(year, latest), day_first)
    words = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", words)
    parts = [part for part in re.split(r"[ ,./-]+", words) if part and _NAMES.weekday(part) is None]
    months = [month for part in parts if (month := _NAMES.month(part))]
    numbers = [part for part in parts if part.isdecimal()]
    if (len(parts), len(months), len(numbers)) != (3, 1, 2):
        return None
    day_text, year_text = reversed(numbers) if len(numbers[0]) == 4 else numbers
    if len(year_text) not in (2, 4) or len(day_text) > 2:
        return None
    return date(_full_year(int(year_text), latest), months[0], int(day_text))


def _full_year(year: int, latest: int) -> int:
    return year if year >= 100 else latest - (latest - year) % 100


def _numeric(words: str, first: int, second: int, year: int, day_first: bool | None) -> date:
    if day_first is None:
        if first != second and first <= 12 and second <= 12:
            one, other = date(year, second, first), date(year, first, second)
            raise Refusal(
                f"“{words}” is ambiguous: it could be {spell(one)} or {spell(other)}. "
                f"Write it as {one} or {other}."
            )
        day_first = first > 12
    return date(year, second, first) if day_first else date(year, first, second)


def _relative(words: str, today: date) -> date | None:
    if not (match := _RELATIVE.fullmatch(words)):
        return None
    count = int(match[1]) if match[1].isdecimal() else 1
    step = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[match[2]]
    return today + step * count


def _period_end(words: str, today: date) -> date | None:
    words = words.removeprefix("in ")
    if match := re.fullmatch(r"(this |next )?(month|year)", words):
        ahead = int(match[1] == "next ")
        if match[2] == "year":
            return date(today.year + ahead, 12, 31)
        return today + relativedelta(months=ahead, day=31)
    if re.fullmatch(r"\d{4}", words):
        return date(int(words), 12, 31)
    if match := _PART_OF_YEAR.fullmatch(words):
        months_each = 3 if (match[1] or match[5]) == "q" else 6
        return _month_end(int(match[3] or match[4]), months_each * int(match[2] or match[6]))
    if match := re.fullmatch(r"(\d{4})-(\d{1,2})", words):
        return _month_end(int(match[1]), int(match[2]))
    if (match := re.fullmatch(r"([a-z]+)[., ]+(\d{4})", words)) and (
        month := _NAMES.month(match[1])
    ):
        return _month_end(int(match[2]), month)
    return None


def _month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])
