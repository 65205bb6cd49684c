"""One form for each number, however it is spelled: `seventy billion`, `$70 billion`, `21st`."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

import regex
from text_to_num import text2num

from bot.checks.english import CURRENCIES
from bot.checks.tokens import JOINED, PAUSE, Token

_DIGITS = "zero one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {
    "hundred": 10**2,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_WORDS = frozenset([*_DIGITS, *_TEENS, *_TENS, *_SCALES])
_LINKS = frozenset(["and", "point", "oh"])
_IRREGULAR = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_ORDINALS = {_IRREGULAR.get(word, regex.sub("y$", "ie", word) + "th"): word for word in _WORDS}
_SUFFIXED = {ordinal: (word, "th") for ordinal, word in _ORDINALS.items()} | {
    f"{word[:-1]}ies": (word, "s") for word in _TENS
}
_SUFFIXES = {"st": "th", "nd": "th", "rd": "th", "k": "thousand"}
_PLURAL_UNITS = {f"{unit}s": unit for unit in CURRENCIES.values()}
_FIGURE = regex.compile(r"[0-9]{1,15}(?:\.[0-9]{1,15})?")
_LONGEST = 16


def normalised(tokens: Iterable[Token]) -> Iterator[Token]:
    run: list[Token] = []
    for token in _with_plain_suffixes(tokens):
        key = token.key
        numeric = (
            key in _WORDS or key in CURRENCIES or key[0].isdecimal() or (run and key in _LINKS)
        )
        if numeric:
            run.append(token)
        if run and (not numeric or token.flags & PAUSE or len(run) > 4 * _LONGEST):
            yield from _collapse(run)
            run = []
        if not numeric:
            token.key = _PLURAL_UNITS.get(key, key)
            yield token
    yield from _collapse(run)


def _with_plain_suffixes(tokens: Iterable[Token]) -> Iterator[Token]:
    after_figure = False
    for token in tokens:
        if token.key in _SUFFIXED:
            number, token.key = _SUFFIXED[token.key]
            yield Token(number, token.start, token.end, token.flags & JOINED)
            token.flags |= JOINED
        elif after_figure and token.flags & JOINED and token.key in _SUFFIXES:
            token.key = _SUFFIXES[token.key]
        after_figure = token.key[0].isdecimal()
        yield token


def _collapse(run: list[Token]) -> Iterator[Token]:
    while run:
        unit = CURRENCIES.get(run[0].key)
        first = 1 if unit and len(run) > 1 else 0
        keys = [token.key for token in run[first : first + _LONGEST]]
        length, value = next(
            ((n, found) for n in range(len(keys), 0, -1) if (found := _value(keys[:n]))),
            (1, CURRENCIES.get(keys[0], keys[0])),
        )
        head, last = run[0], run[first + length - 1]
        opening, closing = head.flags & JOINED, last.flags & ~JOINED
        if unit and first:  # "$5" is read "five dollars".
            yield Token(value, head.start, last.end, opening)
            yield Token(unit, head.start, last.end, JOINED | closing)
        else:
            yield Token(value, head.start, last.end, opening | closing)
        run = run[first + length :]


def _value(keys: list[str]) -> str | None:
    """The figure that all of these words spell together, if they do."""
    if (whole := _whole(keys)) is not None:
        return str(whole)
    if keys == ["trillion"]:  # The library stops at billions.
        return str(_SCALES["trillion"])
    if keys[-1] in _SCALES and len(keys) > 1:
        factor = _value(keys[:-1]) or (keys[0] if len(keys) == 2 else None)
        if factor and _FIGURE.fullmatch(factor):
            return f"{(Decimal(factor) * _SCALES[keys[-1]]).normalize():f}"
    if "point" in keys[1:-1]:
        point = keys.index("point")
        whole, decimals = _whole(keys[:point]), [_digit(key) for key in keys[point + 1 :]]
        return f"{whole}.{''.join(decimals)}" if whole is not None and all(decimals) else None
    return _year(keys)


def _whole(keys: list[str]) -> int | None:
    if not keys or keys[0] not in _WORDS or keys[-1] not in _WORDS:
        return None
    if len(keys) > 1 and ("zero" in keys or not _WORDS.issuperset(set(keys) - {"and"})):
        return None
    if any(key == "and" and keys[at - 1] not in _SCALES for at, key in enumerate(keys)):
        return None  # "between twenty and five" is two numbers.
    try:
        return int(text2num(" ".join(keys), "en"))
    except ValueError:
        return None


def _digit(key: str) -> str:
    return "0" if key == "oh" else str(_DIGITS.index(key)) if key in _DIGITS else ""


def _year(keys: list[str]) -> str | None:
    if keys[0] not in ("eighteen", "nineteen", "twenty") or len(keys) < 2:
        return None
    century = _whole(keys[:1])
    if len(keys) == 3 and keys[1] == "oh" and _digit(keys[2]):
        return f"{century}0{_digit(keys[2])}"
    rest = _whole(keys[1:])
    return f"{century}{rest}" if rest and 10 <= rest < 100 else None
