"""The draft card: a statement being captured, reviewed, edited or listed over a failed check."""

from collections import ChainMap
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from bot.actions import excerpting, gate, guards, sourcing
from bot.actions.examining import Lead, Ruling
from bot.actions.excerpting import Aids
from bot.actions.trimming import trimmed
from bot.actions.workers import in_worker
from bot.checks.finding import Finding
from bot.domain.errors import Refusal
from bot.domain.revising import edits_between, revised
from bot.domain.servers import Actor
from bot.domain.statements import (
    FIELDS,
    LIMITS,
    Kind,
    State,
    Statement,
    checked_text,
    validated,
)
from bot.domain.statements import REVIEW_EDIT as REVIEW_EDIT
from bot.store import drafts, member_names, statements
from bot.store.database import Connection, Database

_PURPOSE = "statement"
# Turns a form's field, as it was typed, into edits.
Reader = Callable[[str, str], Awaitable[Mapping[str, Any]]]


class Mode(StrEnum):
    CAPTURE = "capture"
    REVIEW = "review"
    EDIT = "edit"
    OVERRIDE = "override"
    RESTORE = "restore"
    EXCERPT = "excerpt"
    # By the member who submitted it.
    CORRECT = "correct"


_NEW = (Mode.CAPTURE, Mode.OVERRIDE, Mode.EXCERPT)


@dataclass(frozen=True, slots=True)
class Offers:
    """What else a saved message has."""

    # The message that it answers, and the quote that it passes on from someone else.
    prompt: Statement | None = None
    relayed: Statement | None = None
    has_picture: bool = False
    # Discord withheld the words of the message that it answers.
    prompt_is_hidden: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    mode: Mode
    statement: Statement
    # The statement, or the captured message, as it was when the card opened.
    original: Statement
    finding: Finding | None = None
    from_private_channel: bool = False
    # The fields of a form that were refused, kept so that it opens again as it was typed.
    typed: dict[str, str] = field(default_factory=dict)
    token: str = ""
    lead: Lead | None = None
    # What the card warns of. Saving overrides these, and no others.
    concerns: tuple[str, ...] = ()
    # The due date that a change of kind took away, in case the kind is changed back.
    former_due: date | None = None
    # The submitter's name, by their id.
    names: dict[int, str] = field(default_factory=dict)
    aids: Aids = field(default_factory=Aids)
    offers: Offers = field(default_factory=Offers)

    @property
    def is_relayed(self) -> bool:
        return self.mode is Mode.CAPTURE and self.statement.claim[1:3] != self.original.claim[1:3]

    @property
    def edits(self) -> dict[str, Any]:
        return edits_between(self.original, self.statement)

    @property
    def listing(self) -> State | None:
        return self.original.state if self.mode in (Mode.REVIEW, Mode.RESTORE) else None


_DRAFT = TypeAdapter(Draft)


async def begin(
    db: Database,
    actor: Actor,
    mode: Mode,
    statement: Statement,
    *,
    from_private_channel: bool = False,
    edits: Mapping[str, Any] | None = None,
    offers: Offers | None = None,
) -> Draft:
    draft = Draft(
        mode,
        statement,
        statement,
        from_private_channel=from_private_channel,
        offers=offers or Offers(),
    )
    draft = await ruled(db, actor, draft, revised(statement, **edits) if edits else statement)
    async with db.write(actor.server) as conn:
        if mode in _NEW:
            await guards.refuse_opted_out(conn, actor, statement)
        names = await member_names.of(conn, actor.server, [statement.submitted_by])
        draft = replace(draft, names=names)
        token = await drafts.create(
            conn, actor, _PURPOSE, _DRAFT.dump_json(draft), statement.speaker_member
        )
    return replace(draft, token=token)


async def load(db: Database, actor: Actor, token: str) -> Draft:
    async with db.read() as conn:
        body = await drafts.load(conn, actor, _PURPOSE, token)
    draft = replace(_DRAFT.validate_json(body), token=token)
    if draft.mode not in (Mode.CAPTURE, Mode.CORRECT) and not actor.is_curator:
        raise Refusal("Only a curator can finish this card. Ask an admin for the curator role.")
    return draft


async def latest(db: Database, actor: Actor, limit: int) -> list[Draft]:
    async with db.read() as conn:
        return list(map(_DRAFT.validate_json, await drafts.latest(conn, actor, _PURPOSE, limit)))


async def keep(db: Database, actor: Actor, draft: Draft) -> Draft:
    async with db.write(actor.server) as conn:
        await drafts.save(conn, draft.token, _DRAFT.dump_json(draft))
    return draft


async def discard(db: Database, actor: Actor, token: str) -> None:
    async with db.write(actor.server) as conn:
        await drafts.discard(conn, actor, token)


async def amend(db: Database, actor: Actor, draft: Draft, **values: Any) -> Draft:
    """Change the card's statement. Nothing reaches the ledger until `finish`."""
    old = draft.statement
    if values.get("kind") is Kind.PREDICTION and not old.due:
        values.setdefault("due", draft.former_due)
    new = revised(old, **values)
    if draft.mode is Mode.CAPTURE and new.quote != old.quote:
        words = await in_worker(
            lambda: trimmed(draft.original.quote, checked_text("quote", new.quote) or "")
        )
        new = replace(new, quote=words, quotation_basis=old.quotation_basis, shown_whole=False)
    former_due = old.due if "kind" in values and not new.due else None
    draft = replace(draft, former_due=former_due or draft.former_due)
    draft = await ruled(db, actor, draft, new)
    if draft.statement.claim[:3] != old.claim[:3] or draft.statement.prompt:
        async with db.read() as conn:
            await guards.refuse_opted_out(conn, actor, draft.statement)
    return await keep(db, actor, draft)


async def attribute(db: Database, actor: Actor, draft: Draft, name: str) -> Draft:
    """A voice with a label of its own is named for the whole transcript."""
    if draft.aids.voice and draft.statement.source:
        await sourcing.label(db, actor, draft.statement.source, draft.aids.voice, name)
        draft = await refresh(db, actor, draft)
    return await amend(db, actor, draft, speaker=name, speaker_member=None)


async def fill(
    db: Database, actor: Actor, draft: Draft, typed: Mapping[str, str], read: Reader
) -> tuple[Draft, list[str]]:
    """Take each field of a form that can be taken. Also returns what is wrong with the rest."""
    mistakes: dict[str, str] = {}
    values: dict[str, Mapping[str, Any]] = {}
    for name, text in typed.items():
        try:
            values[name] = await read(name, text)
        except Refusal as refusal:
            mistakes[name] = str(refusal)
    try:
        draft = await amend(db, actor, draft, **ChainMap(*map(dict, values.values())))
    except Refusal:
        for name, value in values.items():
            try:
                draft = await amend(db, actor, draft, **value)
            except Refusal as refusal:
                mistakes[name] = str(refusal)
    refused = {name: text for name, text in draft.typed.items() if name not in typed}
    refused |= {name: typed[name] for name in mistakes}
    draft = await keep(db, actor, replace(draft, typed=refused))
    return draft, list(dict.fromkeys(mistakes.values()))


async def refresh(db: Database, actor: Actor, draft: Draft) -> Draft:
    """The card, brought up to date with the statement and the transcripts."""
    wanted = draft.statement
    if draft.mode not in _NEW:
        async with db.read() as conn:
            current = await statements.get(conn, actor.server, wanted.number, hidden_too=True)
        wanted, draft = revised(current, **draft.edits), replace(draft, original=current)
    return await keep(db, actor, await ruled(db, actor, draft, wanted))


async def finish(db: Database, actor: Actor, token: str, channel_id: int | None) -> Statement:
    return (await save(db, actor, await load(db, actor, token), channel_id)).statement


async def save(db: Database, actor: Actor, draft: Draft, channel_id: int | None) -> Ruling:
    if draft.typed:
        wrong = " and ".join((FIELDS[name].about.title or name).lower() for name in draft.typed)
        raise Refusal(f"Nothing is saved yet. Open the form again, and correct or undo: {wrong}.")
    if draft.mode in _NEW:
        return await gate.add(
            db,
            actor,
            draft.statement,
            channel_id,
            overriding=draft.concerns,
            also=_closing(actor, draft),
        )
    return await gate.change(
        db,
        actor,
        draft.statement.number,
        draft.edits,
        listing=draft.listing,
        seen=draft.statement,
        overriding=draft.concerns,
        also=_closing(actor, draft),
        channel_id=channel_id,
    )


async def skip(db: Database, actor: Actor, draft: Draft) -> bool:
    """Leave it in the queue, with the card's edits if members cannot see it. True if so kept."""
    async with db.read() as conn:
        current = await statements.get(conn, actor.server, draft.original.number, hidden_too=True)
    kept = bool(draft.edits) and current.state is State.PENDING
    if kept:
        closing = _closing(actor, draft)
        await gate.change(
            db, actor, current.number, draft.edits, overriding=draft.concerns, also=closing
        )
    else:
        await discard(db, actor, draft.token)
    return kept


def _closing(actor: Actor, draft: Draft) -> gate.Also:
    async def close(conn: Connection, _stored: Statement) -> None:
        await drafts.load(conn, actor, _PURPOSE, draft.token)  # A second press finds it gone.
        await drafts.discard(conn, actor, draft.token)

    return close


async def ruled(db: Database, actor: Actor, draft: Draft, wanted: Statement) -> Draft:
    if draft.mode not in _NEW:
        edits = edits_between(draft.original, wanted)
        ruling = await gate.rule_on_change(
            db, actor, draft.original, edits, listing=bool(draft.listing)
        )
    elif draft.mode is Mode.CAPTURE and len(wanted.quote) > LIMITS["quote"]:
        # An overlong message can be rated before it is trimmed; the gate insists on the limit.
        ruling = Ruling(replace(validated(replace(wanted, quote="-")), quote=wanted.quote))
    else:
        ruling = await gate.rule_on_new(db, actor, wanted)
    return replace(
        draft,
        statement=ruling.statement,
        finding=ruling.finding,
        lead=ruling.lead,
        concerns=ruling.concerns,
        aids=await excerpting.aids_for(
            db, actor.server, ruling.statement, ruling.finding if actor.is_curator else None
        ),
    )
