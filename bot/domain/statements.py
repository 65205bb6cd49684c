"""What a statement is, and the rules that every stored one obeys."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, Any

from bot.domain.errors import Refusal
from bot.domain.fields import About, Sheet, declared
from bot.domain.text import clean, indexed_words, one_line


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


class Objection(StrEnum):
    """What a transcript has against a statement."""

    DIFFERS = "differs"
    NOT_FOUND = "not-found"
    OTHER_SPEAKER = "other-speaker"
    # The words match, but leave out something that may matter.
    CAVEAT = "caveat"


UNCHECKABLE = (Kind.OPINION, Kind.WHAT_IF)
VERDICTS: dict[Kind | None, tuple[Verdict, ...]] = {
    Kind.PREDICTION: (Verdict.HELD_UP, Verdict.DID_NOT_HOLD, Verdict.VOID),
    Kind.ASSERTION: (Verdict.SUPPORTED, Verdict.CONTRADICTED, Verdict.VOID),
}
# History under this name is for curators, as it holds words that were never listed.
REVIEW_EDIT = "edited in review"
MACHINE_FIELDS = ("headline", "kind", "certainty", "debate", "due")
NO_PROMPT: dict[str, Any] = dict.fromkeys(("prompt", "prompt_by", "prompt_member"))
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
# A long starter or imported quote that ends like this was cut to length, perhaps in mid-word.
_CUT_WORD = re.compile(r"[\s,]+\S*[^\W\d_]['’]?(?<!n['’]t)(?<! not)(?<! no)(?<! never)…$")
_SHORTEST_CUT_QUOTE = 200
MESSAGE_LINK = re.compile(
    r"(?:https?://)?(?:\w+\.)?discord(?:app)?\.com/channels/[\w@/]*", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    """One quote and all that is known of it. Its number is 0 until it is stored."""

    number: int = 0
    quote: Annotated[
        str,
        About(
            "Words",
            limit=2000,
            multiline=True,
            headings="quote quotetext text statement quotation quotes content saying claim "
            "prediction highlight",
            sheet=Sheet.WORDS,
        ),
    ]
    # Whoever added a quote (Creator, "added by") is no heading here: they are not its speaker.
    speaker: Annotated[
        str | None,
        About(
            "Speaker",
            limit=80,
            headings="speaker originator quoteauthor saidby whosaidit author who name "
            "speakername person by bookauthor",
            sheet=Sheet.WORDS,
        ),
    ] = None
    speaker_member: Annotated[
        int | None, About(headings="speakermember", editable=True, member=True)
    ] = None
    speaker_id: int | None = field(default=None, compare=False)
    headline: Annotated[
        str | None,
        About(
            "Headline",
            limit=200,
            headings="headline",
            sheet=Sheet.WORDS,
            hint="The claim in one line. It puts the quote in the Ledger.",
        ),
    ] = None
    kind: Annotated[Kind | None, About("Kind", headings="kind", editable=True)] = None
    certainty: Annotated[int | None, About("Certainty", headings="certainty", editable=True)] = None
    debate: Annotated[
        int | None, About("Debate potential", headings="debate debatepotential", editable=True)
    ] = None
    model_labelled: Annotated[bool, About(headings="modellabelled", editable=True)] = False
    due: Annotated[
        date | None,
        About(
            "Due date",
            headings="due duedate dueon resolveby deadline",
            sheet=Sheet.WORDS,
            hint="For a prediction: 1 March 2027, in 6 months, Q2 2027",
        ),
    ] = None
    source: Annotated[
        str | None,
        About(
            "Source", limit=200, headings="source sourcetitle book booktitle", sheet=Sheet.SOURCE
        ),
    ] = None
    source_id: int | None = field(default=None, compare=False)
    source_link: Annotated[str | None, About(limit=500, headings="sourcelink")] = None
    source_date: Annotated[date | None, About(headings="sourcedate")] = None
    link: Annotated[
        str | None, About("Link", limit=500, headings="link url", sheet=Sheet.SOURCE)
    ] = None
    said: Annotated[
        date | None,
        About(
            "Date said",
            headings="said datesaid saidon date when",
            sheet=Sheet.SOURCE,
            hint="Such as 1 March 2026",
        ),
    ] = None
    at_seconds: Annotated[int | None, About("Position in seconds", headings="atseconds")] = None
    note: Annotated[
        str | None,
        About(
            "Note",
            limit=500,
            multiline=True,
            headings="note notes context",
            sheet=Sheet.WORDS,
            hint="Context to show beside the quote",
        ),
    ] = None
    on_wall: Annotated[bool, About("On the wall", headings="wall onwall", editable=True)] = False
    in_ledger: Annotated[
        bool, About("In the ledger", headings="ledger inledger", editable=True)
    ] = False
    state: Annotated[State, About("State", headings="state")] = State.PENDING
    quotation_basis: Annotated[Basis | None, About("Quotation check")] = None
    attribution_basis: Annotated[Basis | None, About("Attribution check")] = None
    vouched_by: Annotated[int | None, About(member=True)] = None
    submitted_by: Annotated[int | None, About(member=True)] = None
    created_at: Annotated[
        datetime | None,
        About(
            headings="createdat created createdtimestamp dateadded added timestamp highlightedat"
        ),
    ] = None
    listed_at: datetime | None = None
    verdict: Annotated[Verdict | None, About("Verdict", headings="verdict")] = None
    evidence: Annotated[
        str | None, About("Evidence", limit=500, multiline=True, headings="evidence")
    ] = None
    resolved_by: Annotated[int | None, About(member=True)] = None
    resolved_at: datetime | None = None
    starter_key: int | None = None
    # The objection that a curator saw, and listed it over.
    override: Objection | None = None
    # An objection that came up after listing, and that no curator has answered.
    doubt: Annotated[Objection | None, About("Failed check")] = None
    # A person typed these words, so an ending like "st…" was meant, though no submitter is named.
    shown_whole: bool = False
    # It was cut from a transcript by rules or a model, and may wait for a speaker in review.
    proposed: bool = False
    # The fields that a machine filled in and no curator has changed, with spaces between.
    machine_filled: str | None = None
    # Its source's transcript was made by speech to text.
    machine_transcribed: bool = False
    # It was a Discord message, though its link and its checks may no longer show that.
    from_message: bool = False
    # A member listed it, and no curator has worked on it.
    unreviewed: bool = False
    # The message that it answers, and that message's author.
    prompt: Annotated[str | None, About(limit=300, editable=True)] = None
    prompt_by: Annotated[str | None, About(limit=80, editable=True)] = None
    prompt_member: Annotated[int | None, About(editable=True, member=True)] = None

    def status(self, today: date) -> Status:
        return status_of(self.kind, self.due, self.verdict, today)

    def takes_forecasts(self, today: date) -> bool:
        return self.state is State.LISTED and self.status(today) is Status.OPEN

    @property
    def claim(self) -> tuple[str, str | None, int | None, str | None]:
        """What the checks are about: these words, by this person, in this source."""
        return self.quote, self.speaker, self.speaker_member, self.source

    @property
    def shown_words(self) -> str:
        typed = self.submitted_by or self.shown_whole
        if typed or len(self.quote) < _SHORTEST_CUT_QUOTE or self.quote[-1] != "…":
            return self.quote
        short = _CUT_WORD.sub("…", self.quote)
        return short if short.count("|") == self.quote.count("|") else self.quote

    @property
    def index_entries(self) -> str:
        return indexed_words(f"{self.headline or ''} {self.shown_words}", self.note)

    @property
    def was_a_message(self) -> bool:
        checked = Basis.MESSAGE in (self.quotation_basis, self.attribution_basis)
        return self.from_message or checked or bool(MESSAGE_LINK.match(self.link or ""))

    @property
    def has_ledger_fields(self) -> bool:
        return bool(self.kind or self.headline or self.certainty or self.debate or self.due)


FIELDS = declared(Statement)
LIMITS = {name: one.about.limit for name, one in FIELDS.items() if one.about.limit}
_TEXT_FIELDS = tuple(LIMITS)
LIMITS["search"] = 100
_MULTILINE = {name for name, one in FIELDS.items() if one.about.multiline}
EDITABLE = tuple(name for name, one in FIELDS.items() if one.about.editable or one.about.sheet)
MEMBER_FIELDS = tuple(name for name, one in FIELDS.items() if one.about.member)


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


def tidied(statement: Statement) -> Statement:
    """With each field as it is stored; or a refusal."""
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
    return replace(statement, **fixes) if fixes else statement


def validated(statement: Statement) -> Statement:
    """Tidy a statement and place it on the wall, in the ledger or both; or refuse it."""
    statement = tidied(statement)
    if statement.verdict:
        check_verdict(statement.kind, statement.verdict)
    in_ledger = statement.in_ledger or statement.has_ledger_fields
    awaits_speaker = statement.proposed and statement.state is not State.LISTED
    if in_ledger and not (statement.speaker or awaits_speaker):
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
