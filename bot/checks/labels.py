"""Speaker labels: which name somebody, and whom."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from bot.domain.text import fold

_NOBODY = re.compile(
    r"((unknown|unidentified|male|female) )?"
    r"(speaker|spk|s|voice|person|participant|host|co-?host|guest|interviewer|interviewee|moderator|"
    r"audience|audience member|narrator|announcer|caller|unknown|question|answer|man|woman|"
    r"sprecher|sprecherin|locuteur|hablante|[a-z])?[ _#-]*(\d+|(?<=[ _])[a-z])?"
)
_TITLES = {"dr": "", "prof": "", "mr": "m", "mrs": "f", "ms": "f", "miss": "f"}

# Pairs of labels that take turns with each other, and so are two people however alike.
Partners = Collection[frozenset[str]]


class _Name(NamedTuple):
    parts: frozenset[str]
    addressed_as: str


def names_nobody(label: str | None) -> bool:
    return not label or _NOBODY.fullmatch(fold(label)) is not None


@lru_cache(maxsize=4096)
def _name(text: str) -> _Name:
    # Meeting software adds "(she/her)" or "| Company" to a name.
    words = re.findall(r"\w+", re.split(r" [(|]", fold(text))[0])
    return _Name(frozenset(words) - _TITLES.keys(), "".join(_TITLES.get(one, "") for one in words))


def is_short_for(short: str, full: str) -> bool:
    """True of "Bo L.", "LIND" and "Bo Lind" itself, against "Bo Lind"."""
    one, other = _name(short), _name(full)
    if one.addressed_as and other.addressed_as and one.addressed_as != other.addressed_as:
        return False
    if one.parts == other.parts:
        return bool(one.parts)
    initials = [part[0] for part in other.parts - one.parts]
    shared = any(len(part) > 1 for part in one.parts & other.parts)
    return shared and all(part in initials for part in one.parts - other.parts)


def is_fuller(name: str, than: str) -> bool:
    return is_short_for(than, name) and not is_short_for(name, than)


def _are_alike(one: str, other: str) -> bool:
    return is_short_for(one, other) or is_short_for(other, one)


def label_of(name: str, labels: Collection[str], partners: Partners = ()) -> set[str]:
    """The labels that are this person's. A shortened name counts only if nobody else fits it."""
    exact = {label for label in labels if is_short_for(label, name) and is_short_for(name, label)}
    fitting = {label for label in labels if _are_alike(label, name)}
    fuller = {label for label in fitting if is_fuller(label, name)}
    if any(not _are_alike(*pair) for pair in combinations(fuller, 2)):
        fitting -= fuller
    fitting -= {
        label
        for label in fitting - exact
        if any(is_short_for(label, other) for other in set(labels) - fitting)
    }
    fullest = [one for one in fitting if not any(is_fuller(other, one) for other in fitting)]
    one_person = all(_are_alike(*pair) for pair in combinations(fullest, 2))
    if one_person and not any(frozenset(pair) in partners for pair in combinations(fitting, 2)):
        return fitting
    return exact if len(exact) == 1 else {label for label in exact if fold(label) == fold(name)}


def fullest_form(label: str, labels: Collection[str], partners: Partners = ()) -> str:
    """The label itself, unless the transcript also has this person's name in full."""
    fuller = [one for one in label_of(label, labels, partners) if is_fuller(one, label)]
    return max(sorted(fuller), key=len, default=label)
