"""Dates in words, in a member's own language.

dateparser only translates them into English. Left to decide, it would guess at what is ambiguous.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from dateutil.parser import parserinfo

from bot.domain.dates import NUMERIC_DATE, checked_past, parse_day, parse_due, spell
from bot.domain.errors import Refusal
from bot.domain.text import one_line

_NAMES = parserinfo()
_LANGUAGES = {"no": "nb"}
_WEEK = timedelta(days=7)


def due_in_words(text: str, start: date, locale: str = "en") -> date:
    """Counted from `start`. It may load a language: call it in a thread."""
    return _first_reading(text, locale, lambda words: _due(words, start))


def said_in_words(text: str, today: date, locale: str = "en") -> date:
    """One day, in the past. It may load a language: call it in a thread."""
    return checked_past(_first_reading(text, locale, lambda words: _said(words, today)), today)


def _first_reading(text: str, locale: str, read: Callable[[str], date]) -> date:
    words = one_line(text).lower()
    try:
        return read(words)
    except Refusal:
        for english in () if NUMERIC_DATE.search(words) else _translations(words, locale):
            with suppress(Refusal):
                return read(english)
        raise


def _translations(words: str, locale: str) -> Iterator[str]:
    from dateparser.conf import settings  # Loaded when first wanted, for its memory.
    from dateparser.languages.loader import default_loader

    language = locale.partition("-")[0]
    for name in dict.fromkeys([_LANGUAGES.get(language, language), "en"]):
        with suppress(ValueError):
            if (known := default_loader.get_locale(name)).is_applicable(words, settings=settings):
                english = " ".join(known.translate(words, settings=settings).split())
                # "Two weeks from now" comes back as "2 week in", and "3月1日" as "march 1 day".
                yield re.sub(r"(.+) in$|^(?!in )(\w+ \d+) day$", lambda m: m[1] or m[2], english)


def _due(words: str, start: date) -> date:
    bare = re.sub(r"^(by |on )?(the )?(end of )?(the )?", "", words)
    lead, _, last = bare.rpartition(" ")
    if lead in ("", "this", "next"):
        if last == "week":
            return start + timedelta(days=6 - start.weekday()) + _WEEK * (lead == "next")
        if (weekday := _NAMES.weekday(last)) is not None:
            return _coming(weekday, start, words if lead == "next" else None)
    if (lead in ("", "in") and _NAMES.month(last)) or _lacks_only_a_year(bare):
        return _nearest(
            lambda year: parse_due(f"{bare} {year}", start),
            range(start.year, start.year + 9),
            start.__le__,
        )
    return parse_due(words, start)


def _coming(weekday: int, start: date, said_as_next: str | None) -> date:
    day = start + timedelta(days=(weekday - start.weekday() - 1) % 7 + 1)
    if said_as_next and weekday > start.weekday():
        raise Refusal(
            f"“{said_as_next}” is ambiguous: it could be {spell(day)} or {spell(day + _WEEK)}. "
            "Give the date."
        )
    return day


def _said(words: str, today: date) -> date:
    if match := re.fullmatch(r"(\d{1,4}) (day|week)s? ago", words):
        return today - timedelta(**{f"{match[2]}s": int(match[1])})
    if (weekday := _NAMES.weekday(re.sub(r"^(last|on) ", "", words))) is not None:
        return today - timedelta(days=(today.weekday() - weekday - 1) % 7 + 1)
    if _lacks_only_a_year(words):
        return _nearest(
            lambda year: parse_day(f"{words} {year}", today),
            range(today.year, today.year - 9, -1),
            today.__ge__,
        )
    return parse_day(words, today, past=True)


def _lacks_only_a_year(words: str) -> bool:
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", words))
    days = [part for part in parts if part.isdecimal() and len(part) <= 2]
    return len(parts) == 2 and len(days) == 1 and any(map(_NAMES.month, parts))


def _nearest(in_year: Callable[[int], date], years: range, fits: Callable[[date], bool]) -> date:
    """Several years, for the 29th of February."""
    for year in years:
        with suppress(Refusal):
            if fits(day := in_year(year)):
                return day
    return in_year(years[0])
