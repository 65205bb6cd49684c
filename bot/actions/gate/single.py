"""The gate for one statement at a time.

Each function admits the statement, raises `NeedsOverride` with the reasons, or raises a `Refusal`.
An override counts only for the reasons that the curator was shown, which come back as `overriding`.
"""

from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from bot.actions import checking, examining, guards, owning
from bot.actions.checking import Evidence
from bot.actions.examining import Ruling
from bot.actions.gate import admitting
from bot.actions.saving import call_curators
from bot.domain.errors import Refusal
from bot.domain.revising import revised, same_name, without_transcript
from bot.domain.servers import CURATORS_ONLY, Actor
from bot.domain.statements import (
    State,
    Statement,
    tidied,
    validated,
)
from bot.domain.text import fingerprint
from bot.queries import wording
from bot.store import feeds, forecasts, member_names, reactions, sources, statements
from bot.store.database import Connection, Database

# Further work for the transaction that stores the statement.
Also = Callable[[Connection, Statement], Awaitable[object]]

CHANGED = "It has been changed since this card was opened."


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
    """Listed for a curator, for a member's own prediction, and where `owning.may_list` says."""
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
        if actor.is_curator or owning.is_own_prediction(actor, new):
            new = admitting.vouched_for(new, actor, ruling.objection)
        else:
            new = await admitting.as_a_members(conn, actor, new, is_doubted=bool(ruling.objection))
        if new.speaker and new.speaker_member:
            await guards.follow_member(conn, actor.server, new.speaker_member, new.speaker)
        stamped = replace(new, submitted_by=actor.member, created_at=actor.now)
        [stored] = await statements.add(conn, actor.server, [stamped])
        await member_names.note(conn, actor)
        if stored.state is State.PENDING:
            await call_curators(conn, actor, channel_id, arrived=1)
        else:
            await feeds.refill(conn, actor.server, actor.now)
            if stored.due:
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
    channel_id: int | None = None,
) -> Ruling:
    """Edit a statement. With `listing`, the state that it must be in, list it as well.

    Only the edits are written, so another curator's edit to another field survives. What is
    listed must be what was `seen`.
    """
    evidence = await _evidence(db, actor)
    async with db.read() as conn:
        old = await owning.changeable(conn, actor, number)
    if listing:
        if not actor.is_curator:
            raise Refusal(CURATORS_ONLY)
        guards.refuse_unless(old, listing)
    ruling = await rule_on_change(db, actor, old, edits, listing=bool(listing), evidence=evidence)
    new = ruling.statement
    if listing and seen and seen.claim != new.claim:
        raise NeedsOverride(replace(ruling, concerns=(CHANGED, *ruling.concerns)))
    async with db.write(actor.server) as conn:
        await refuse_if_stale(conn, actor, evidence, old)
        await owning.changeable(conn, actor, number)  # Someone may just have forecast it.
        new_words = new.quote != old.quote or not admitting.same_speaker(old, new)
        if listing or new_words or new.prompt_member not in (None, old.prompt_member):
            author = None if new_words else await _author(conn, actor, old)
            await guards.refuse_opted_out(conn, actor, new, author)
        if listing or (old.state is State.LISTED and (new_words or new.due != old.due)):
            await guards.refuse_repeat(conn, actor, new)
        stakes = await _stakes(conn, actor, old, new)  # Someone may just have forecast it.
        _insist(replace(ruling, concerns=tuple({*ruling.concerns, *stakes})), overriding)
        await admitting.respell(conn, actor, old, new)
        if not actor.is_curator and old.state is State.LISTED and new != old:
            stored = await admitting.correct(conn, actor, old, ruling, channel_id)
        else:
            stored = await admitting.store(conn, actor, old, ruling, listing)
        if fingerprint(old.quote) != fingerprint(stored.quote) and not actor.is_curator:
            await reactions.drop_votes(conn, actor.server, number)
        if not same_name(old.source, stored.source):
            await sources.drop_unused(conn, actor.server)
        if also:
            await also(conn, stored)
    return replace(ruling, statement=stored)


async def rule_on_new(
    db: Database, actor: Actor, statement: Statement, evidence: Evidence | None = None
) -> Ruling:
    """What `add` would store, and what it would ask."""
    guards.refuse_blank(statement)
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
    if wanted.quote != old.quote:
        guards.refuse_blank(wanted)
    async with db.read() as conn:
        new = await guards.recognised(conn, actor, wanted)
    if listing or admitting.needs_checking(old, new):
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
    vouching = listing or (old.state is State.LISTED and admitting.needs_checking(old, new))
    concerns = [ruling.reason] if ruling.reason and vouching and actor.is_curator else []
    async with db.read() as conn:
        concerns += await _stakes(conn, actor, old, new)
    return replace(ruling, concerns=tuple(concerns))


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


async def _stakes(conn: Connection, actor: Actor, old: Statement, new: Statement) -> list[str]:
    """What an edit would do to the forecasts and the verdict that rest on the claim."""
    if not actor.is_curator:  # Theirs is the only forecast.
        return []
    terms = ("quote", "headline", "kind", "due")
    changed = [name for name in terms if getattr(old, name) != getattr(new, name)]
    changed += [] if admitting.same_speaker(old, new) else ["speaker"]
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
