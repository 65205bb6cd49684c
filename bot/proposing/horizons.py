"""The day by which a prediction says that it will have come true."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from bot.proposing.cues import OPENERS, PAST
from bot.proposing.gist import any_of

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})"
_YEAR = r"(?P<year>2[01]\d\d)(?! (?:s|dollar|euro|pound|percent|[a-z]{3,}[^siu ]s of)\b)"
# Of "five to ten years", the later end counts.
_COUNT = r"(?:\d+ (?:to |or |and )?)?(?P<count>\d{1,3}(?:\.\d)?|half an?|an?)"
_UNIT = r"(?P<unit>day|week|month|year|decade)s?(?P<half> and a half)?(?: or (?P<more>\d)\b)?"
_SPAN = rf"{_COUNT} {_UNIT}(?!(?: ,)? (?:ago|old|olds|earlier|before|later|after|back|of)\b)"
_ROUGHLY = r"(?:(?:about|around|roughly|maybe|say|probably|under|less than|just|another) )*"
_BY = r"(?:by|before|in|until|till|on|come|during|through|for|end of|half of) (?:the end of )?"
_PART = r"(?:(?:early|mid|late|the middle of|(?:the )?(?:spring|summer|fall|autumn)(?: of)?) )?"

_SPANS = [
    any_of(rf"(?:in|within|inside|inside of|give it) {_ROUGHLY}{_SPAN}"),
    # A task that takes weeks or months need not start today.
    any_of(rf"(?:will|going to) take {_ROUGHLY}(?=(?:\S+ ){{1,3}}(?:years|decade)){_SPAN}"),
    any_of(r"(?:in|by) (?P<unit>year) (?P<count>\d)"),
    any_of(rf"(?:next|coming) {_ROUGHLY}{_SPAN}"),
    any_of(rf"{_SPAN}(?: ,)? (?:from now|from today|out|away|down the (?:road|line))"),
    any_of(rf"{_SPAN}(?: ,)? (?:prediction|forecast|bet|horizon)"),
    any_of(rf"(?:an?|the) (?=\d){_COUNT} (?:th )?{_UNIT} (?:time ?frame|time ?scale|range|mark)"),
    any_of(rf"(?:in|within|over|for) the (?:next|coming) {_UNIT}"),
    any_of(r"this time next (?P<unit>week|month|year)"),
]
# A span as a heading: "Five years, nobody owns a car", or "My five-year is that…".
_HEADINGS = [
    re.compile(
        rf"^{OPENERS}(?:i think )?(?:(?:for|at|by|in) )?(?:(?:my|the|a) )?"
        rf"(?=\d)(?!\S+ (?:day|week)){_SPAN}(?= ,| (?:1 )?(?:is|would be) that| i | we )"
    ),
    any_of(rf"my (?=\d){_COUNT} (?:th )?(?P<unit>month|year)(?= ,| is| would be| and)"),
    any_of(rf"by (?=\d){_SPAN}(?= ,)"),
]
_DAYS = [
    any_of(rf"{_MONTH} (?:the )?(?P<day>\d\d?)(?: th)? {_YEAR}"),
    any_of(rf"(?P<day>\d\d?)(?: th)? (?:of )?{_MONTH} {_YEAR}"),
    any_of(rf"{_MONTH} (?:of )?(?:{_YEAR}|(?P<which>next|this) year)"),
    any_of(rf"q (?P<quarter>[1-4]) (?:of )?(?:{_YEAR}|(?P<which>next|this) year)"),
    any_of(rf"(?P<halfway>1 th half of) (?:{_YEAR}|(?P<which>next|this) year)"),
    any_of(rf"{_BY}{_PART}(?:the year )?{_YEAR}(?: (?:or|to) (?P<later>2[01]\d\d))?"),
    any_of(rf"{_YEAR}(?= (?:will|is going to) be)"),
    any_of(rf"(?:by|before|until|in|next) (?:the end of )?{_MONTH}(?: (?P<day>\d\d?) th)?"),
    any_of(r"(?P<which>next|this) (?P<period>year|month)(?! 's)"),
    any_of(r"(?:by|before|at) (?:the )?end of (?:the|this) (?P<period>year|month|decade)"),
    any_of(r"(?:by|before) (?:the )?(?P<period>year) (?:'s )?end"),
]
# "The first time in ten years" looks back, and "once in a year" is a rate.
_NOT_AHEAD = re.compile(
    r"\b(?:(?:1 th|first) time|once|twice|times|hours|days|\w{3,}est(?: \w+)?|"
    r"since|than|back|back on) $"
)
_NOW = re.compile(r"(?!by |before |until |till |come )")
_LASTED = any_of(r"(?:have|has|'s) (?:been|\w+ed|said)|(?:i|we|they) (?:\w+ed|was|were|had)")
_OPENING = re.compile(OPENERS)
_LEADS = re.compile(r"(?:in|by) .*(?:years|decades?|\d{4})$|.* from now$")
_LENGTHS = {"day": (0, 1), "week": (0, 7), "month": (1, 0), "year": (12, 0), "decade": (120, 0)}


class Horizon(NamedTuple):
    # None if it is counted from a day that is not known.
    due: date | None
    # It opens the sentence, so that even the present tense speaks of that time.
    is_heading: bool = False
    # It may be the time of speaking, as "this year" is.
    is_now: bool = False
    # A span with no "in" or "from now", which may as well be how long something lasted.
    is_bare: bool = False


def horizons_in(gist: str, said: date | None) -> list[Horizon]:
    """Those that lie ahead. Where two readings share words, the more exact one counts."""
    found, read = list[Horizon](), set[int]()
    for match, is_span, is_bare in _matches(gist):
        if not read.isdisjoint(range(*match.span())):
            continue
        read.update(range(*match.span()))
        if _NOT_AHEAD.search(gist[: match.start()]):
            continue
        parts = {name: text for name, text in match.groupdict().items() if text}
        try:
            due = (_after(said, parts) if said else None) if is_span else _end(said, parts)
            if due and match[0].startswith("before 2"):
                due = due.replace(year=due.year - 1)
        except (ValueError, OverflowError):  # 30 February, or beyond the calendar.
            continue
        if not (due and said and due <= said):
            is_now = not is_span and bool(_NOW.match(match[0])) and "next" not in match[0]
            if is_now and not said and PAST.search(gist):
                continue
            is_now &= not (due and said and due.year > said.year)
            if is_bare and _LASTED.search(gist):
                continue
            opens = not is_now and bool(_OPENING.fullmatch(gist[: match.start()]))
            leads = opens and bool(_LEADS.match(match[0])) and not PAST.search(gist)
            found.append(Horizon(due, leads, is_now, is_bare))
    return found


def due_of(horizons: list[Horizon]) -> date | None:
    """Of two different horizons, the rules cannot tell which is meant."""
    days = [one.due for one in horizons if one.due]
    return max(days) if days and agree(horizons) else None


def agree(horizons: list[Horizon]) -> bool:
    """Said in January, "in a year" and "this year" do."""
    days = [one.due for one in horizons if one.due]
    return not days or (len(days) == len(horizons) and (max(days) - min(days)).days <= 31)


_TIMELY = any_of(rf"(?:day|week|month|year|decade)s?|2[01]\d\d|{_MONTH}")


def _matches(gist: str) -> Iterator[tuple[re.Match[str], bool, bool]]:
    if _TIMELY.search(gist):
        for patterns in (_SPANS, _HEADINGS, _DAYS):
            for pattern in patterns:
                for match in pattern.finditer(gist):
                    yield match, patterns is not _DAYS, patterns is _HEADINGS


def _after(said: date, parts: dict[str, str]) -> date:
    written = parts.get("more") or parts.get("count", "1")
    count = 0.5 if written.startswith("half") else 1 if written.isalpha() else float(written)
    count += 0.5 * ("half" in parts)
    months, days = (count * length for length in _LENGTHS[parts["unit"]])
    return said + relativedelta(months=int(months), days=round(days + months % 1 * 30))


def _end(said: date | None, parts: dict[str, str]) -> date | None:
    """The last day of the period that is named."""
    month = _MONTHS.index(parts["month"]) + 1 if "month" in parts else 12
    month = 6 if "halfway" in parts else 3 * int(parts.get("quarter", 0)) or month
    ahead = int(parts.get("which") == "next")
    if "year" in parts:
        year = int(parts.get("later") or parts["year"])
    elif not said:
        return None
    elif parts.get("period") == "month":
        return said + relativedelta(months=ahead, day=31)
    elif parts.get("period") == "decade":
        year = said.year // 10 * 10 + 9
    elif "month" in parts and "which" not in parts:
        year = said.year + (month < said.month)
    else:
        year = said.year + ahead
    return date(year, month, int(parts.get("day") or calendar.monthrange(year, month)[1]))
