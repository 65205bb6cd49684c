"""What the gate stores once it has admitted a statement: its state, and who answers for it."""

from dataclasses import replace
from typing import Any

from bot.actions import owning
from bot.actions.examining import Ruling
from bot.actions.saving import call_curators, store_change, tell_submitter
from bot.domain.errors import Refusal
from bot.domain.revising import edits_between, same_name
from bot.domain.servers import Actor
from bot.domain.statements import (
    REVIEW_EDIT,
    Basis,
    Objection,
    State,
    Statement,
    vouched,
)
from bot.store import sources, speakers
from bot.store.database import Connection

_LISTINGS = {State.PENDING: "approved", State.WITHDRAWN: "restored", State.LISTED: "kept"}
_FIRST_HAND = (Basis.MESSAGE, Basis.SPEAKER)


def vouched_for(statement: Statement, actor: Actor, objection: Objection | None) -> Statement:
    """The curator answers for each check that it lacks, or that the transcript speaks against."""
    if statement.in_ledger and not statement.speaker:
        raise Refusal("Who said it? A ledger statement needs a speaker. Pick or type one first.")
    refuted = "attribution_basis" if objection is Objection.OTHER_SPEAKER else "quotation_basis"
    answered: dict[str, Any] = {"override": objection, "doubt": None, "unreviewed": False}
    if objection not in (None, Objection.CAVEAT) and getattr(statement, refuted) not in _FIRST_HAND:
        answered[refuted] = None
    return vouched(replace(statement, **answered), actor.member, actor.now)


async def store(
    conn: Connection, actor: Actor, old: Statement, ruling: Ruling, listing: State | None
) -> Statement:
    new = ruling.statement
    edit = REVIEW_EDIT if old.state is State.PENDING or not old.listed_at else "edited"
    if not listing:
        if old.state is State.LISTED and needs_checking(old, new):
            new = vouched_for(new, actor, ruling.objection)
        return await store_change(conn, actor, old, new, edit) if new != old else old
    # Two lines of history, since members may read the second and not the first.
    if edits_between(old, new):
        old = await store_change(conn, actor, old, new, edit)
    listed = vouched_for(new, actor, ruling.objection)
    if listing is State.PENDING:
        await tell_submitter(conn, actor, listed)
    return await store_change(conn, actor, old, listed, _LISTINGS[listing])


async def as_a_members(
    conn: Connection, actor: Actor, new: Statement, *, is_doubted: bool
) -> Statement:
    """Listed, with nobody vouching for it, or else waiting for review."""
    if not await owning.may_list(conn, actor, new, is_doubted=is_doubted):
        return replace(new, state=State.PENDING, listed_at=None, doubt=None, unreviewed=False)
    unreviewed = not owning.is_own_prediction(actor, new)
    return replace(
        new, state=State.LISTED, listed_at=new.listed_at or actor.now, unreviewed=unreviewed
    )


async def correct(
    conn: Connection, actor: Actor, old: Statement, ruling: Ruling, channel_id: int | None
) -> Statement:
    new = ruling.statement
    is_doubted = bool(ruling.objection)
    if owning.is_own_prediction(actor, new):
        if new.due != old.due and not (new.due and new.due > actor.today):
            raise Refusal("Your prediction needs a due date in the future.")
        new = replace(new, quotation_basis=Basis.SPEAKER)
        # A curator sees whatever /predict could not have made today.
        beyond = edits_between(old, new).keys() - {"quote", "due"}
        is_doubted = is_doubted or bool(beyond) or not old.takes_forecasts(actor.today)
    new = await as_a_members(conn, actor, new, is_doubted=is_doubted)
    stored = await store_change(conn, actor, old, new, "edited")
    if stored.state is State.PENDING:
        await call_curators(conn, actor, channel_id, arrived=1)
    return stored


async def respell(conn: Connection, actor: Actor, old: Statement, new: Statement) -> None:
    if not actor.is_curator:
        return
    named = new.speaker and not new.speaker_member and same_speaker(old, new)
    if named and new.speaker and new.speaker != old.speaker:
        for speaker in await speakers.established(conn, actor.server, new.speaker):
            await speakers.rename(conn, speaker.id, new.speaker)
    retyped = new.source != old.source and same_name(old.source, new.source)
    if retyped and new.source and old.source_id:
        await sources.retitle(conn, actor.server, old.source_id, new.source)


def needs_checking(old: Statement, new: Statement) -> bool:
    same = new.quote == old.quote and same_speaker(old, new) and same_name(old.source, new.source)
    return not same or (new.in_ledger and not old.in_ledger)


def same_speaker(old: Statement, new: Statement) -> bool:
    return speakers.identity(old.speaker or "", old.speaker_member) == speakers.identity(
        new.speaker or "", new.speaker_member
    )
