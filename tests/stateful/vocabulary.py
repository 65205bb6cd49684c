"""Few people, words and titles, so that random actions keep meeting each other."""

from datetime import date
from typing import NamedTuple

from hypothesis import strategies as st

from bot.actions import starter
from bot.domain.servers import Rank
from bot.domain.statements import Kind


class User(NamedTuple):
    name: str
    id: int
    rank: Rank

    def __repr__(self):
        return self.name.upper()


MIA = User("Mia", 810_000_001, Rank.MEMBER)
MAX = User("Max", 810_000_002, Rank.MEMBER)
CAS = User("Cas", 810_000_003, Rank.CURATOR)
ADA = User("Ada", 810_000_004, Rank.ADMIN)
# Never acts and is never quoted, so nothing hidden is hers.
ONLOOKER = User("Oda", 810_000_005, Rank.MEMBER)

# The whole collection would dilute the choices and slow each export.
STARTER = [
    starter.COLLECTION[0],
    starter.COLLECTION[3],
    next(one for one in starter.COLLECTION if one.kind is Kind.ASSERTION),
]

FERRY = "The ferry will not run before the spring thaw"
PIER = "I expect the pier to close within two winters"
CRANES = "Eighty cranes were sold to the northern harbour"
BUDGET = "Our budget doubles when the tunnel finally opens"
ALTERED = "The ferry will run before the spring thaw"
UNHEARD = "Lighthouses make remarkably poor investments these days"
QUOTES = [FERRY, ALTERED, PIER, CRANES, BUDGET, UNHEARD]

STANDUP, REVIEW, BOOK = "Harbour Standup", "Winter Review", "Pier Notes"
# Only members type these, so they become public only if a curator lists them.
ODD_NAMES, ODD_TITLES = ["aNA rUIZ", "dEE fOX"], ["pIER nOTES"]


def _vtt(*turns):
    cues = (
        f"00:0{minute}:05.000 --> 00:0{minute}:09.000\n<v {label}>{words}.\n"
        for minute, (label, words) in enumerate(turns)
    )
    return "\n".join(["WEBVTT\n", *cues]).encode()


TRANSCRIPTS = {
    "talk": _vtt(("Ana Ruiz", FERRY), ("Bo Lind", PIER), ("SPEAKER_2", CRANES), ("Mia", BUDGET)),
    "recut": _vtt(("Bo Lind", CRANES), ("Ana Ruiz", ALTERED), ("SPEAKER_2", PIER)),
    "other": _vtt(("SPEAKER_1", BUDGET), ("SPEAKER_2", UNHEARD)),
}
DUE = date(2027, 6, 1)
NAMES = ["Ana Ruiz", "Bo Lind", "Ana", "A. Ruiz", "Dee Fox", "Mia", "ana ruiz", "Will Brown"]
TITLES = [STANDUP, REVIEW, BOOK, "standup", "harbour standup", STARTER[1].source]

one_of = st.sampled_from
# Counts round whichever statements, cards or files there are at that step.
picks = one_of(range(24))
mostly = one_of([True, True, True, False])
anyone, members, curators = one_of([CAS, MIA, MAX, ADA]), one_of([MIA, MAX]), one_of([CAS, ADA])
quotable = one_of([MIA, MIA, MAX, CAS])
quotes, names, titles = one_of(QUOTES), one_of(NAMES), one_of(TITLES)
kinds = one_of([None, Kind.ASSERTION, Kind.PREDICTION, Kind.OPINION])
_SPEAKERS = [*NAMES, MIA, MIA, CAS, "@Mia", None]
_SOURCES = [STANDUP, None, STANDUP, None, *TITLES]
_TRUE = one_of([(FERRY, "Ana Ruiz"), (PIER, "Bo Lind"), (CRANES, "Bo Lind"), (BUDGET, MIA)])


def _claims(speakers, sources):
    said = _TRUE | st.tuples(quotes, one_of(speakers))
    return st.builds(lambda pair, source: (*pair, source), said, one_of(sources))


claims = _claims(_SPEAKERS, _SOURCES)
members_claims = _claims(_SPEAKERS + ODD_NAMES * 3, _SOURCES + ODD_TITLES * 2)
_EDITS = {
    "source": one_of([REVIEW, *_SOURCES]),
    "quote": quotes,
    "speaker": one_of(_SPEAKERS),
    "kind": kinds,
    "note": one_of(["Said twice", "Said in jest", None]),
}
edits = st.lists(
    st.one_of(st.tuples(st.just(name), values) for name, values in _EDITS.items()),
    min_size=1,
    max_size=2,
).map(dict)
