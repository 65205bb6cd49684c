"""The draft card: a statement being captured, reviewed, edited or listed over a failed check."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from bot.actions import checking, curate, guards
from bot.actions.submit import submit_within
from bot.actions.workers import in_worker
from bot.checks.finding import Finding, Quotation, check
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.servers import Actor
from bot.domain.statements import Kind, State, Statement, validated, vouched
from bot.domain.text import one_line
from bot.domain.transcripts import Segment
from bot.store import drafts, statements
from bot.store.database import Connection, Database

# History under this name is for curators, as it holds words that were never listed.
REVIEW_EDIT = "edited in review"
_PURPOSE = "statement"
_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")
_EDITABLE = (
    *("quote", "speaker", "speaker_member", "headline", "kind", "certainty", "debate", "due"),
    *("source", "link", "said", "note", "on_wall", "in_ledger", "model_labelled"),
)


class Mode(StrEnum):
    CAPTURE = "capture"
    REVIEW = "review"
    EDIT = "edit"
    OVERRIDE = "override"


@dataclass(frozen=True, slots=True)
class Draft:
    mode: Mode
    statement: Statement
    # The statement, or the captured message, as it was when the card opened.
    original: Statement
    finding: Finding | None = None
    from_private_channel: bool = False
    # A form that was refused, kept so that it opens again as it was typed.
    typed: dict[str, str] = field(default_factory=dict)
    token: str = ""


_DRAFT = TypeAdapter(Draft)


async def begin(
    db: Database,
    actor: Actor,
    mode: Mode,
    statement: Statement,
    *,
    from_private_channel: bool = False,
) -> Draft:
    finding = await checking.finding_for(db, actor.server, statement)
    draft = Draft(mode, statement, statement, finding, from_private_channel)
    async with db.write(actor.server) as conn:
        if mode is Mode.CAPTURE:
            await guards.refuse_opted_out(conn, actor, statement)
        token = await drafts.create(
            conn, actor, _PURPOSE, _DRAFT.dump_json(draft), statement.speaker_member
        )
    return replace(draft, token=token)


async def load(db: Database, actor: Actor, token: str) -> Draft:
    async with db.read() as conn:
        return await _load(conn, actor, token)


async def _load(conn: Connection, actor: Actor, token: str) -> Draft:
    draft = replace(
        _DRAFT.validate_json(await drafts.load(conn, actor, _PURPOSE, token)), token=token
    )
    if draft.mode is not Mode.CAPTURE and not actor.is_curator:
        raise Refusal("Only a curator can finish this card. Ask an admin for the curator role.")
    return draft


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
    if "kind" in values and values["kind"] is not Kind.PREDICTION:
        values["due"] = None
    if "certainty" in values or "debate" in values:
        values["model_labelled"] = False
    new = replace(old, **values)
    new = replace(
        new, in_ledger=new.has_ledger_fields or (old.in_ledger and not old.has_ledger_fields)
    )
    _refuse_if_settled(old, new)
    # An overlong message can be rated before it is trimmed; `finish` insists on the limit.
    untrimmed = draft.mode is Mode.CAPTURE and "quote" not in values
    new = (
        replace(validated(replace(new, quote="-")), quote=new.quote)
        if untrimmed
        else validated(new)
    )
    if draft.mode is Mode.CAPTURE and new.quote != old.quote:
        new = replace(new, quote=await in_worker(lambda: _trimmed(draft.original.quote, new.quote)))
    finding = draft.finding
    if (new.quote, new.speaker, new.source) != (old.quote, old.speaker, old.source):
        async with db.read() as conn:
            new = await guards.recognised(conn, actor, new)
        finding = await checking.finding_for(db, actor.server, new)
    return await keep(db, actor, replace(draft, statement=new, finding=finding))


async def finish(db: Database, actor: Actor, token: str, channel_id: int | None) -> Statement:
    async with db.write(actor.server) as conn:
        draft = await _load(conn, actor, token)
        await drafts.discard(conn, actor, token)
        if draft.mode is Mode.CAPTURE:
            return await submit_within(conn, actor, draft.statement, channel_id)
        if draft.mode is Mode.OVERRIDE:
            checked = checking.with_finding(draft.statement, draft.finding)
            return await submit_within(conn, actor, checked, channel_id)
        number = draft.statement.number
        if draft.mode is Mode.EDIT:
            current = await statements.get(conn, actor.server, number, hidden_too=True)
            return await _apply(conn, actor, draft, current)
        edited = await _apply(
            conn, actor, draft, await curate.in_state(conn, actor, number, State.PENDING)
        )
        return await curate.list_within(conn, actor, edited, "approved")


async def _apply(conn: Connection, actor: Actor, draft: Draft, old: Statement) -> Statement:
    """Only the fields changed on this card are written, so another curator's edit survives."""
    edits = {
        name: getattr(draft.statement, name)
        for name in _EDITABLE
        if getattr(draft.statement, name) != getattr(draft.original, name)
    }
    if not edits:
        return old
    if "speaker" in edits or "speaker_member" in edits:
        edits |= {
            "speaker": draft.statement.speaker,
            "speaker_member": draft.statement.speaker_member,
        }
        edits["attribution_basis"] = None
    if "quote" in edits:
        edits["quotation_basis"] = None
    if "source" in edits:
        edits |= {"source_link": None, "source_date": None, "at_seconds": None}
    _refuse_if_settled(old, replace(old, **edits))
    new = validated(replace(old, **edits))
    checked = draft.statement
    if (new.quote, new.speaker, new.source) == (checked.quote, checked.speaker, checked.source):
        new = checking.with_finding(new, draft.finding)
    if "speaker" in edits:
        await guards.refuse_opted_out(conn, actor, new)
    if old.state is State.LISTED and edits.keys() & {"quote", "speaker", "due"}:
        await guards.refuse_repeat(conn, actor, new)
    if old.state is State.LISTED and edits.keys() & {"quote", "speaker", "in_ledger"}:
        new = vouched(new, actor.member, actor.now)
    return await curate.store_change(
        conn, actor, old, new, "edited" if old.listed_at else REVIEW_EDIT
    )


def _refuse_if_settled(old: Statement, new: Statement) -> None:
    if new.verdict and (new.kind, new.due) != (old.kind, old.due):
        raise Refusal(
            f"#{new.number} has a verdict. To change its kind or date, use /curate reopen first."
        )


def _trimmed(message: str, words: str) -> str:
    """The words, if they are the message's own and lose no negation."""
    whole = one_line(message)
    if one_line(words) == whole:
        return words
    position = 0
    for piece in filter(None, map(one_line, _ELLIPSIS.split(words))):
        if (found := whole.find(piece, position)) < 0:
            raise Refusal(
                "Those words are not in the message. Only delete from it, and put … where you "
                "cut from the middle."
            )
        position = found + len(piece)
    if check(Transcript([Segment(None, None, whole)]), words).quotation is not Quotation.VERBATIM:
        raise Refusal(
            "That cut splits a word or loses a negation, which could change the meaning. "
            "Keep more of the sentence."
        )
    return words
