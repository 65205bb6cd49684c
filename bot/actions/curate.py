"""What curators do to stored statements. Each step reads and writes under the server's lock."""

from dataclasses import replace
from typing import Any

from bot.actions import checking, gate, guards, owning
from bot.actions.examining import Lead
from bot.actions.guards import in_state as in_state
from bot.actions.naming import merge as merge
from bot.actions.saving import store_change as store_change
from bot.domain.errors import Refusal
from bot.domain.posts import PostKind
from bot.domain.servers import Actor
from bot.domain.statements import (
    State,
    Statement,
    Verdict,
    check_verdict,
    checked_text,
)
from bot.store import feeds, posts, sources, statements
from bot.store.database import Connection, Database, Joined


async def list_within(conn: Connection, actor: Actor, old: Statement, action: str) -> Statement:
    """The gate names the action by the state that the statement is in."""
    return (await gate.change(Joined(conn), actor, old.number, {}, listing=old.state)).statement


async def approve(db: Database, actor: Actor, number: int) -> Statement:
    return (await gate.change(db, actor, number, {}, listing=State.PENDING)).statement


async def restore(db: Database, actor: Actor, number: int) -> Statement:
    return (await gate.change(db, actor, number, {}, listing=State.WITHDRAWN)).statement


async def citation(
    db: Database, actor: Actor, number: int, source_id: int
) -> tuple[Statement, dict[str, Any]]:
    """A statement, and the edits that file it under this source."""
    async with db.read() as conn:
        statement = await owning.changeable(conn, actor, number)
        source = await sources.get(conn, actor.server, source_id)
    if not source:
        raise Refusal("That source has been removed. Set another with /curate edit.")
    finding = await checking.finding_for(db, actor.server, guards.citing(statement, source))
    return statement, Lead(source, finding).edits


async def withdraw(
    db: Database, actor: Actor, number: int, expected: State = State.LISTED
) -> Statement:
    """Rejecting a submission is withdrawing it while it is pending."""
    async with db.write(actor.server) as conn:
        old = await owning.changeable(conn, actor, number)
        if actor.is_curator:
            guards.refuse_unless(old, expected)
        action = "rejected" if expected is State.PENDING else "withdrew"
        new = replace(old, state=State.WITHDRAWN, doubt=None)
        return await store_change(conn, actor, old, new, action)


async def awaiting_verdict(
    conn: Connection, actor: Actor, number: int, verdict: Verdict
) -> Statement:
    statement = await owning.resolvable(conn, actor, number)
    refuse_verdict(statement, verdict)
    return statement


async def to_judge(db: Database, actor: Actor, number: int, verdict: Verdict) -> Statement:
    async with db.read() as conn:
        return await awaiting_verdict(conn, actor, number, verdict)


async def to_change(db: Database, actor: Actor, number: int) -> Statement:
    async with db.read() as conn:
        return await owning.changeable(conn, actor, number)


def refuse_verdict(statement: Statement, verdict: Verdict) -> None:
    guards.refuse_unless(statement, State.LISTED)
    if statement.verdict:
        raise Refusal(
            f"#{statement.number} already has a verdict: {statement.verdict.replace('-', ' ')}. "
            "To change it, use /curate reopen first."
        )
    check_verdict(statement.kind, verdict)


async def resolve(
    db: Database, actor: Actor, number: int, verdict: Verdict, evidence: str, channel_id: int | None
) -> tuple[Statement, int | None]:
    """Also returns the channel that is owed the verdict, if it is not the one the curator is in."""
    if not (proof := checked_text("evidence", evidence)):
        raise Refusal("A verdict needs evidence. Give a link or a short note.")
    async with db.write(actor.server) as conn:
        old = await awaiting_verdict(conn, actor, number, verdict)
        new = replace(
            old, verdict=verdict, evidence=proof, resolved_by=actor.member, resolved_at=actor.now
        )
        saved = await store_change(conn, actor, old, new, "resolved")
        elsewhere = (await feeds.load(conn, actor.server)).notices_channel
        if elsewhere in (None, channel_id):
            return saved, None
        await _owe_verdict(conn, actor, number)
        return saved, elsewhere


async def note_verdict_post(
    db: Database, actor: Actor, resolved: Statement, channel_id: int, message_id: int
) -> None:
    """Remember a verdict that went out as a reply, so that it can be taken back there too."""
    async with db.write(actor.server) as conn:
        for current in await statements.by_numbers(conn, actor.server, [resolved.number]):
            await _owe_verdict(conn, actor, resolved.number, (channel_id, message_id))
            if current != resolved:
                await posts.redraw(conn, actor.server, resolved.number, actor.now)


async def _owe_verdict(
    conn: Connection, actor: Actor, number: int, sent_as: tuple[int, int] | None = None
) -> None:
    await posts.owe(
        conn,
        actor.server,
        PostKind.VERDICT,
        actor.now,
        about=[(number, None)],
        details={"resolved_at": actor.now.isoformat()},
        sent_as=sent_as,
    )


async def reopen(db: Database, actor: Actor, number: int) -> Statement:
    async with db.write(actor.server) as conn:
        old = await in_state(conn, actor, number, State.LISTED)
        if not old.verdict:
            raise Refusal(f"#{number} has no verdict to take back. Give one with /curate resolve.")
        new = replace(old, verdict=None, evidence=None, resolved_by=None, resolved_at=None)
        return await store_change(conn, actor, old, new, "reopened")
