"""What a statement is, and the rules that every stored one obeys."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from bot.domain.errors import Refusal
from bot.domain.text import clean, one_line


class Kind(StrEnum):
    OPINION = "opinion"
    WHAT_IF = "what-if"
    ASSERTION = "assertion"
    PREDICTION = "prediction"


class Verdict(StrEnum):
    HELD_UP = "held-up"
    DID_NOT_HOLD = "did-not-hold"
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    VOID = "void"


class Status(StrEnum):
    NOT_CHECKABLE = "not-checkable"
    UNASSESSED = "unassessed"
    OPEN = "open"
    DUE = "due"
    HELD_UP = "held-up"
    DID_NOT_HOLD = "did-not-hold"
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    VOID = "void"


class State(StrEnum):
    PENDING = "pending"
    LISTED = "listed"
    WITHDRAWN = "withdrawn"
    # A starter statement while the collection is switched off. It keeps its number.
    SHELVED = "shelved"


class Basis(StrEnum):
    """What a quotation or attribution check rests on."""

    MESSAGE = "message"
    SPEAKER = "speaker"
    TRANSCRIPT = "transcript"
    CURATOR = "curator"
    STARTER = "starter"


UNCHECKABLE = (Kind.OPINION, Kind.WHAT_IF)
VERDICTS: dict[Kind | None, tuple[Verdict, ...]] = {
    Kind.PREDICTION: (Verdict.HELD_UP, Verdict.DID_NOT_HOLD, Verdict.VOID),
    Kind.ASSERTION: (Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.VOID),
}
LIMITS = {
    "quote": 2000,
    "headline": 200,
    "speaker": 80,
    "source": 200,
    "link": 500,
    "source_link": 500,
    "note": 500,
    "evidence": 500,
    "search": 100,
}
LARGEST_NUMBER = 2**31 - 1
RATINGS = range(1, 6)
CERTAINTY_SCALE = (
    "floated, openly unsure",
    "hedged",
    "plain opinion",
    "flat, no hedge",
    "absolute",
)
DEBATE_SCALE = (
    "hardly anyone would argue",
    "quibbles",
    "real disagreement",
    "the field is split",
    "many reject it outright",
)
WEB_LINK = re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d{1,5})?(?:[/?#][^\s<>]*)?", re.IGNORECASE)
_MULTILINE = ("quote", "note", "evidence")
_TEXT_FIELDS = tuple(name for name in LIMITS if name != "search")


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """One quote and all that is known of it. Its number is 0 until it is stored."""

    number: int = 0
    quote: str
    speaker: str | None = None
    speaker_member: int | None = None
    speaker_id: int | None = field(default=None, compare=False)
    headline: str | None = None
    kind: Kind | None = None
    certainty: int | None = None
    debate: int | None = None
    model_labelled: bool = False
    due: date | None = None
    source: str | None = None
    source_link: str | None = None
    source_date: date | None = None
    link: str | None = None
    said: date | None = None
    at_seconds: int | None = None
    note: str | None = None
    on_wall: bool = False
    in_ledger: bool = False
    state: State = State.PENDING
    quotation_basis: Basis | None = None
    attribution_basis: Basis | None = None
    vouched_by: int | None = None
    submitted_by: int | None = None
    created_at: datetime | None = None
    listed_at: datetime | None = None
    verdict: Verdict | None = None
    evidence: str | None = None
    resolved_by: int | None = None
    resolved_at: datetime | None = None
    starter_key: int | None = None

    def status(self, today: date) -> Status:
        return status_of(self.kind, self.due, self.verdict, today)

    def takes_forecasts(self, today: date) -> bool:
        return self.state is State.LISTED and self.status(today) is Status.OPEN

    @property
    def has_ledger_fields(self) -> bool:
        return bool(self.kind or self.headline or self.certainty or self.debate or self.due)


@dataclass(frozen=True, slots=True)
class Change:
    """One line of a statement's history. `before` maps fields to their earlier JSON values."""

    at: datetime
    by: int | None
    action: str
    before: dict[str, Any]


def status_of(kind: Kind | None, due: date | None, verdict: Verdict | None, today: date) -> Status:
    if kind in UNCHECKABLE:
        return Status.NOT_CHECKABLE
    if verdict:
        return Status(verdict)
    if kind is Kind.PREDICTION and due:
        return Status.OPEN if today < due else Status.DUE
    return Status.UNASSESSED


def checked_text(name: str, text: str | None) -> str | None:
    """The text as it is stored, or None if it is blank."""
    text = (clean if name in _MULTILINE else one_line)(text or "")
    if len(text) > LIMITS[name]:
        raise Refusal(
            f"The {name.replace('_', ' ')} is {len(text):,} characters long, and the limit is "
            f"{LIMITS[name]:,}. Shorten it."
        )
    if text and name.endswith("link"):
        text = text.removeprefix("<").removesuffix(">")
        if not WEB_LINK.fullmatch(text):
            raise Refusal("The link is not a web address. Give one that starts with https://.")
    return text or None


def validated(statement: Statement) -> Statement:
    """Tidy a statement and place it on the wall, in the ledger or both; or refuse it."""
    fixes: dict[str, Any] = {}
    for name in _TEXT_FIELDS:
        given = getattr(statement, name)
        if given is not None and (tidy := checked_text(name, given)) != given:
            fixes[name] = tidy
    if not fixes.get("quote", statement.quote):
        raise Refusal("The quote is empty. Give the words that were said.")
    for name in ("certainty", "debate"):
        if (rating := getattr(statement, name)) is not None and rating not in RATINGS:
            raise Refusal(f"The {name} rating is {rating}. Give a whole number from 1 to 5.")
    if statement.due and statement.kind is not Kind.PREDICTION:
        if statement.kind:
            raise Refusal(
                f"Only a prediction has a due date, and this one's kind is {statement.kind}. "
                "Change the kind or leave the date out."
            )
        fixes["kind"] = Kind.PREDICTION
    if fixes:
        statement = replace(statement, **fixes)
    if statement.verdict:
        check_verdict(statement.kind, statement.verdict)
    in_ledger = statement.in_ledger or statement.has_ledger_fields
    if in_ledger and not statement.speaker:
        raise Refusal(
            "A ledger statement needs a speaker. Name one, or leave out the kind, headline, "
            "ratings and due date to make it a wall quote."
        )
    on_wall = statement.on_wall or not in_ledger
    if (in_ledger, on_wall) == (statement.in_ledger, statement.on_wall):
        return statement
    return replace(statement, in_ledger=in_ledger, on_wall=on_wall)


def check_verdict(kind: Kind | None, verdict: Verdict) -> None:
    if kind in UNCHECKABLE:
        raise Refusal(
            f"The public record cannot settle {'an' if kind is Kind.OPINION else 'a'} {kind}, so "
            "it takes no verdict. If the kind is wrong, change it with /curate edit."
        )
    if kind is None:
        raise Refusal("A statement needs a kind before a verdict. Give it one with /curate edit.")
    if verdict not in VERDICTS[kind]:
        *first, last = VERDICTS[kind]
        raise Refusal(
            f"The verdict {verdict} does not fit this {kind}. Choose {', '.join(first)} or {last}."
        )


def vouching(statement: Statement, curator: int | None, now: datetime) -> dict[str, Any]:
    """The fields that list a statement, with a curator answering for any check it lacks."""
    fields: dict[str, Any] = {"state": State.LISTED, "listed_at": statement.listed_at or now}
    if not statement.quotation_basis:
        fields |= {"quotation_basis": Basis.CURATOR, "vouched_by": curator}
    if statement.speaker and not statement.attribution_basis:
        fields |= {"attribution_basis": Basis.CURATOR, "vouched_by": curator}
    return fields


def vouched(statement: Statement, curator: int | None, now: datetime) -> Statement:
    return replace(statement, **vouching(statement, curator, now))
