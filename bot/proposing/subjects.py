"""Whether a sentence says what it is about."""

import re

from bot.checks import english
from bot.proposing.cues import FORETELLS, OPENERS, THINKS
from bot.proposing.gist import any_of

_GRAMMAR = frozenset(
    """
    a an the and or but so if as of in on at by to for from with without within into onto about
    around through between against than that which who whose because while whether is are am was
    were be been being 's 'd will would can could should may might must have has had do does did
    not my your our their his her its i we they he she very going
    """.split()
)
# Words that name no subject, however many of them a sentence has.
_VAGUE = (
    _GRAMMAR
    | english.EVERYDAY
    | frozenset(
        """
        , … th s me us him no nor off out up too any own yet else both each either such several
        another others anything everything nothing someone somebody anyone anybody everyone
        everybody nobody somewhere itself themselves myself yourself ones lot lots bit bunch couple
        stuff way ways part parts piece place case cases sorts kinds type types fact example reason
        year years month months week weeks day days decade times moment ago last end start starts
        get gets got getting go goes gone went see sees seeing seen say says saying put use used
        using try trying keep let happen happens happening happened become becomes comes coming
        making taking takes looking looks feel feels seem seems thinking thought believe find means
        talking needs wants able big bigger biggest small huge new old bad worse worst hard easy
        cool fun funny weird crazy amazing awesome wrong real whole different similar important
        possible likely less least enough almost already often sometimes far long high low super
        prediction predictions predict predicting bet hunch expect hope wish love agree clear
        problem answer guys folks man god sorry whatever though although however until since
        perhaps anymore soon longer level terms side number continue half specific general worth
        suspect reckon doubt argue opinion view forecast convinced confident certain frame
        difference main current approach process issue key general overall original broader bigger
        """.split()
    )
)
_TIME = (
    r"(?:(?:in|within|by|for|over|at) )?(?:(?:my|the|a|this) )?(?:next )?(?:\d+ (?:th |to )?)*"
    r"(?:years?|months?|decades?|2\d\d\d)(?: (?:from now|out|prediction|1))?(?: ,)?"
    r"(?! is going to| will)(?: is)?"
)
_SOME_TIME = (
    r"in the (?:long|short|near) (?:term|run)|in the (?:near )?future|eventually|over time|"
    r"in (?:the next|a) (?:few|couple of|couple) (?:years|months)(?: ,)?"
)
_FRAME = re.compile(
    rf"(?:{OPENERS}(?:{THINKS.pattern}|{FORETELLS.pattern}|{_TIME}|{_SOME_TIME}|"
    r"i do not think|"
    r"(?:that|this|it) (?:'s|is) (?:my (?:\S+ ){0,3}prediction(?= that)|going to be(?= i think)))"
    r"(?: that(?! (?:is|'s|will|would|was|has|can|could|might|\w+ly|1)\b))? )*"
    rf"{OPENERS}"
)
_POINTS_BACK = re.compile(
    r"(?:it|that|this(?! (?:year|month|decade))|they|these|those|he|she|his|her|its|their|which|"
    r"such|both|neither|either|otherwise|instead|here|same|the (?:same|other|latter|former|rest|"
    r"\d th (?:1|thing|is))|another|\w+ of (?:them|those|these|that|it|this))\b"
)
_POINTS_OUT = any_of(r"these|those(?! who)|this(?! (?:year|month|decade))|that$")
# "It is hard to sell ferries" points at nothing.
_EMPTY_IT = re.compile(
    r"it (?:'s|is|will be|(?:'s|is) going to be) (?:\w+ ){0,2}(?:hard|easy|harder|easier|important|"
    r"impossible|possible|wrong|better|cheaper|illegal|normal|clear|likely|mistake) (?:to|for|that)"
)
_FRAGMENT = re.compile(
    r"(?:is|are|was|be|to|of|with|than|where|whereas|whether|not|going|will|would|have|has|"
    r"meaning|do|does|especially|rather|even though|from|into)\b"
)
_POINTERS = any_of(
    r"it|they|them|he|she|him|these|those|this(?! (?:year|month|decade))|that$|here|there$",
    r"(?:do|does|doing|of|for|about|with|on|in|to|like|at|from|than) that",
)
_VERB = any_of(
    r"is|are|'s|will|would|should|must|might|may|could|can|has|have|does|do|needs?|becomes?",
    r"makes?|matters?|tends?|goes|gets?|probably",
)
_NO_SUBJECT = any_of(r"i|we|you|it|they|he|she|this|these|those|there|if|when|what|my|your|was")
_FORESEEN = re.compile(
    r"there (?:will|(?:is|'s|are) going to) (?:not |have to )?be|"
    r"(?:we|you) (?:will|are (?:\w+ )?going to) (?:\w+ )?see"
)


def topics(gist: str) -> set[str]:
    return {
        word
        for word in gist.split()
        if word not in _VAGUE and len(word) > 1 and not word[0].isdecimal() and word[-2:] != "ly"
    }


def core_of(gist: str) -> str:
    """What is claimed, without "and so I think that in two years"."""
    frame = _FRAME.match(gist)
    return gist[frame.end() :] if frame else gist


def leans_back(gist: str) -> bool:
    """Its subject is in an earlier sentence."""
    core = core_of(gist)
    if _EMPTY_IT.match(core):
        return False
    if _POINTS_BACK.match(core):
        return True
    pointer = _POINTERS.search(core)
    return pointer is not None and not topics(core[: pointer.start()])


def subject_clarity(gist: str) -> float:
    """Most where a named thing comes first, and the verb soon after: "rents will fall"."""
    frames = [*THINKS.finditer(gist), *FORETELLS.finditer(gist)]
    # "My prediction for rents is that…" has named it already.
    if any(topics(frame[0].partition(" for ")[2]) for frame in frames):
        return 1.5
    starts = {0, *(frame.start() for frame in frames)}
    return max(_subject_clarity(core_of(gist[start:])) for start in starts)


def _subject_clarity(core: str) -> float:
    if _EMPTY_IT.match(core):
        return 1
    if foreseen := _FORESEEN.match(core):
        return 1.25 * bool(topics(" ".join(core[foreseen.end() :].split()[:5])))
    verb = _VERB.search(core)
    subject = core[: verb.start()] if verb else ""
    if subject.count(" ") > 9 or not topics(subject) or _NO_SUBJECT.search(subject):
        return 0
    # "The engine" is often one that only the listeners know.
    return 1 if subject.startswith("the ") else 1.5


def announces(gist: str) -> bool:
    """As in "my prediction is about ferries", which leaves the claim for later."""
    return core_of(gist).startswith(("about ", "around ", "on the subject "))


def awaits_main_clause(gist: str) -> bool:
    """Speech to text often ends a sentence after "because of the drought"."""
    core = core_of(gist)
    return core.startswith(("due to ", "because of ", "given ")) and not _VERB.search(core)


def is_fragment(gist: str) -> bool:
    return bool(_FRAGMENT.match(core_of(gist)))


def pointers(gist: str) -> int:
    """Unlike "it", "these" seldom points within its sentence, and counts twice."""
    return len(_POINTERS.findall(gist)) + len(_POINTS_OUT.findall(gist))


def breaks_off(gist: str) -> bool:
    last = gist.rpartition(" ")[2]
    return last in _GRAMMAR and last not in _MAY_END


_MAY_END = frozenset(
    "so that be is are was do does not will can have has for with on about".split()
)
