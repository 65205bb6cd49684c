"""The gate for one statement at a time.

Each function admits the statement, raises `NeedsOverride` with the reasons, or raises a `Refusal`.
An override counts only for the reasons that the curator was shown, which come back as `overriding`.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from bot.actions import checking, examining, guards
from bot.actions.checking import Evidence
from bot.actions.examining import Ruling
from bot.actions.saving import call_curators, store_change
from bot.domain.errors import Refusal
from bot.domain.revising import edits_between, revised, same_name, without_transcript
from bot.domain.servers import Actor
from bot.domain.statements import (
    REVIEW_EDIT,
    Basis,
    Objection,
    State,
    Statement,
    tidied,
    validated,
    vouched,
)
from bot.queries import wording
from bot.store import feeds, forecasts, member_names, sources, speakers, statements
from bot.store.database import Connection, Database

# Further work for the transaction that stores the statement.
Also = Callable[[Connection, Statement], Awaitable[object]]

CHANGED = "It has been changed since this card was opened."
_LISTINGS = {State.PENDING: "approved", State.WITHDRAWN: "restored", State.LISTED: "kept"}
_FIRST_HAND = (Basis.MESSAGE, Basis.SPEAKER)


class NeedsOverride(Refusal):
    def __init__(self, ruling: Ruling) -> None:
        super().__init__(" ".join([*ruling.concerns, "A curator has to confirm that."]))
        self.ruling = ruling


async def add(
    db: Database,
    actor: Actor,
    statement: Statement,
    channel_id: int | None,
    *,
    overriding: Collection[str] = (),
    also: Also | None = None,
) -> Ruling:
    """Listed for a curator, and for a member's own prediction. Otherwise it waits for review."""
    evidence = await _evidence(db, actor)
    ruling = await rule_on_new(db, actor, statement, evidence)
    async with db.write(actor.server) as conn:
        await refuse_if_stale(conn, actor, evidence)
        await guards.refuse_if_full(conn, actor.server, 1)
        if not actor.is_curator:
            await guards.refuse_flood(conn, actor)
        new = await guards.recognised(conn, actor, ruling.statement)
        await guards.refuse_opted_out(conn, actor, new)
        await guards.refuse_repeat(conn, actor, new)
        _insist(ruling, overriding)
        own = new.attribution_basis is Basis.SPEAKER and new.speaker_member == actor.member
        if actor.is_curator or own:
            new = _listed(new, actor, ruling.objection)
        if new.speaker and new.speaker_member:
            await guards.follow_member(conn, actor.server, new.speaker_member, new.speaker)
        stamped = replace(new, submitted_by=actor.member, created_at=actor.now)
        [stored] = await statements.add(conn, actor.server, [stamped])
        await member_names.note(conn, actor)
        if stored.state is State.PENDING:
            await call_curators(conn, actor, channel_id, arrived=1)
        elif stored.due:
            await feeds.recheck_notices(conn, actor.server, actor.now)
        if also:
            await also(conn, stored)
    return replace(ruling, statement=stored)


async def change(
    db: Database,
    actor: Actor,
    number: int,
    edits: Mapping[str, Any],
    *,
    listing: State | None = None,
    seen: Statement | None = None,
    overriding: Collection[str] = (),
    also: Also | None = None,
) -> Ruling:
    """Edit a statement. With `listing`, the state that it must be in, list it as well.

    Only the edits are written, so another curator's edit to another field survives. What is
    listed must be what was `seen`.
    """
    evidence = await _evidence(db, actor)
    async with db.read() as conn:
        old = await statements.get(conn, actor.server, number, hidden_too=True)
    guards.refuse_without_right(actor, old, bool(listing))
    if listing:
        guards.refuse_unless(old, listing)
    ruling = await rule_on_change(db, actor, old, edits, listing=bool(listing), evidence=evidence)
    new = ruling.statement
    if listing and seen and seen.claim != new.claim:
        raise NeedsOverride(replace(ruling, concerns=(CHANGED, *ruling.concerns)))
    async with db.write(actor.server) as conn:
        await refuse_if_stale(conn, actor, evidence, old)
        new_words = new.quote != old.quote or not _same_speaker(old, new)
        if listing or new_words:
            author = None if new_words else await _author(conn, actor, old)
            await guards.refuse_opted_out(conn, actor, new, author)
        if listing or (old.state is State.LISTED and (new_words or new.due != old.due)):
            await guards.refuse_repeat(conn, actor, new)
        stakes = await _stakes(conn, actor, old, new)  # Someone may just have forecast it.
        _insist(replace(ruling, concerns=tuple({*ruling.concerns, *stakes})), overriding)
        await _respell(conn, actor, old, new)
        stored = await _store(conn, actor, old, ruling, listing)
        if not same_name(old.source, stored.source):
            await sources.drop_unused(conn, actor.server)
        if also:
            await also(conn, stored)
    return replace(ruling, statement=stored)


async def rule_on_new(
    db: Database, actor: Actor, statement: Statement, evidence: Evidence | None = None
) -> Ruling:
    """What `add` would store, and what it would ask."""
    fresh = replace(without_transcript(statement), state=State.PENDING, override=None)
    async with db.read() as conn:
        fresh = await guards.recognised(conn, actor, tidied(fresh))
    ruling = await examining.examine(db, actor, evidence or await _evidence(db, actor), fresh)
    # A member's submission is asked about in review.
    concerns = (ruling.reason,) if ruling.reason and actor.is_curator else ()
    return replace(ruling, statement=validated(ruling.statement), concerns=concerns)


async def rule_on_change(
    db: Database,
    actor: Actor,
    old: Statement,
    edits: Mapping[str, Any],
    *,
    listing: bool,
    evidence: Evidence | None = None,
) -> Ruling:
    """What `change` would store, and what it would ask."""
    evidence = evidence or await _evidence(db, actor)
    wanted = tidied(revised(old, **edits))
    async with db.read() as conn:
        new = await guards.recognised(conn, actor, wanted)
    if listing or _needs_checking(old, new):
        ruling = await examining.examine(db, actor, evidence, new)
    else:
        entry = evidence.titled(new.source)
        ruling = Ruling(new, await evidence.check(db, entry, new) if entry else None)
    # A name typed again with other capitals or accents is a correction, not a way to find it.
    respelled = {
        name: typed
        for name in ("speaker", "source")
        if (typed := getattr(wanted, name)) != getattr(old, name)
        and same_name(typed, getattr(old, name))
        and same_name(typed, getattr(ruling.statement, name))
    }
    new = validated(replace(ruling.statement, **respelled))
    ruling = replace(ruling, statement=new)  # The card words the reason with the new spelling.
    vouching = listing or (old.state is State.LISTED and _needs_checking(old, new))
    concerns = [ruling.reason] if ruling.reason and vouching else []
    async with db.read() as conn:
        concerns += await _stakes(conn, actor, old, new)
    return replace(ruling, concerns=tuple(concerns))


def _needs_checking(old: Statement, new: Statement) -> bool:
    same = new.quote == old.quote and _same_speaker(old, new) and same_name(old.source, new.source)
    return not same or (new.in_ledger and not old.in_ledger)


def _same_speaker(old: Statement, new: Statement) -> bool:
    return speakers.identity(old.speaker or "", old.speaker_member) == speakers.identity(
        new.speaker or "", new.speaker_member
    )


async def _author(conn: Connection, actor: Actor, statement: Statement) -> int | None:
    """Its submitter, unless someone else has since changed its words or its speaker."""
    number, submitter = statement.number, statement.submitted_by
    for change in (await statements.histories(conn, actor.server, number, number))[number]:
        if change.by != submitter and change.before.keys() & {"quote", "speaker", "speaker_member"}:
            return None
    return submitter


def _insist(ruling: Ruling, overriding: Collection[str]) -> None:
    if not set(ruling.concerns) <= set(overriding):
        raise NeedsOverride(ruling)


def _listed(statement: Statement, actor: Actor, objection: Objection | None) -> Statement:
    """The curator answers for each check that it lacks, or that the transcript speaks against."""
    if statement.in_ledger and not statement.speaker:
        raise Refusal("Who said it? A ledger statement needs a speaker. Pick or type one first.")
    refuted = "attribution_basis" if objection is Objection.OTHER_SPEAKER else "quotation_basis"
    answered: dict[str, Any] = {"override": objection, "doubt": None}
    if objection not in (None, Objection.CAVEAT) and getattr(statement, refuted) not in _FIRST_HAND:
        answered[refuted] = None
    return vouched(replace(statement, **answered), actor.member, actor.now)


async def _store(
    conn: Connection, actor: Actor, old: Statement, ruling: Ruling, listing: State | None
) -> Statement:
    new = ruling.statement
    edit = REVIEW_EDIT if old.state is State.PENDING or not old.listed_at else "edited"
    if not listing:
        if old.state is State.LISTED and _needs_checking(old, new):
            new = _listed(new, actor, ruling.objection)
        return await store_change(conn, actor, old, new, edit) if new != old else old
    # Two lines of history, since members may read the second and not the first.
    if edits_between(old, new):
        old = await store_change(conn, actor, old, new, edit)
    listed = _listed(new, actor, ruling.objection)
    return await store_change(conn, actor, old, listed, _LISTINGS[listing])


async def _respell(conn: Connection, actor: Actor, old: Statement, new: Statement) -> None:
    if not actor.is_curator:
        return
    named = new.speaker and not new.speaker_member and _same_speaker(old, new)
    if named and new.speaker and new.speaker != old.speaker:
        for speaker in await speakers.established(conn, actor.server, new.speaker):
            await speakers.rename(conn, speaker.id, new.speaker)
    retyped = new.source != old.source and same_name(old.source, new.source)
    if retyped and new.source and old.source_id:
        await sources.retitle(conn, actor.server, old.source_id, new.source)


async def _stakes(conn: Connection, actor: Actor, old: Statement, new: Statement) -> list[str]:
    """What an edit would do to the forecasts and the verdict that rest on the claim."""
    terms = ("quote", "headline", "kind", "due")
    changed = [name for name in terms if getattr(old, name) != getattr(new, name)]
    changed += [] if _same_speaker(old, new) else ["speaker"]
    forecasters = await forecasts.forecasters(conn, actor.server, old.number) if changed else 0
    if forecasters or (old.verdict and {"quote", "speaker"} & set(changed)):
        return [wording.stakes(old, new, changed, forecasters)]
    return []


async def _evidence(db: Database, actor: Actor) -> Evidence:
    async with db.read() as conn:
        return await checking.evidence_of(conn, actor.server)


async def refuse_if_stale(
    conn: Connection, actor: Actor, evidence: Evidence, old: Statement | None = None
) -> None:
    """Checks are slow and run outside the transaction, so what they read is compared here."""
    if await checking.evidence_of(conn, actor.server) != evidence:
        raise checking.changed_meanwhile()
    if old and await statements.get(conn, actor.server, old.number, hidden_too=True) != old:
        raise Refusal(f"Someone has just changed #{old.number}. Try again.")
