"""Speaker labels: which name somebody, and whom."""

import re
from collections.abc import Collection

from bot.domain.text import fold

_NOBODY = re.compile(
    r"((unknown|unidentified|male|female) )?"
    r"(speaker|spk|s|voice|person|participant|host|guest|interviewer|interviewee|moderator|"
    r"audience|audience member|narrator|caller|unknown|q|a)?[ _#-]*(\d+|(?<=[ _])[a-z])?"
)
_TITLES = frozenset(["dr", "mr", "mrs", "ms", "prof"])


def names_nobody(label: str | None) -> bool:
    return not label or _NOBODY.fullmatch(fold(label)) is not None


def _parts(name: str) -> frozenset[str]:
    # Meeting software adds "(she/her)" or "| Company" to a name.
    return frozenset(re.findall(r"\w+", re.split(r" [(|]", fold(name))[0])) - _TITLES


def label_of(name: str, labels: Collection[str]) -> set[str]:
    """The labels that are this person's: the same name, or the only one that is part of it."""
    wanted = _parts(name)
    if exact := {label for label in labels if _parts(label) == wanted}:
        return exact
    fitting = {
        label for label in labels if wanted < _parts(label) or set() < _parts(label) < wanted
    }
    return fitting if wanted and len({_parts(label) for label in fitting}) == 1 else set()


def is_fuller(name: str, than: str) -> bool:
    """True of "Ana Ruiz" against "Ana"."""
    return _parts(than) < _parts(name)
