"""What curators do to stored statements. Each step reads and writes under the server's lock."""

from dataclasses import replace

from bot.actions import guards
from bot.domain.errors import Refusal
from bot.domain.posts import PostKind
from bot.domain.servers import Actor
from bot.domain.statements import (
    State,
    Statement,
    Verdict,
    check_verdict,
    checked_text,
    vouched,
)
from bot.domain.text import shorten
from bot.store import feeds, posts, speakers, statements
from bot.store.database import Connection, Database
from bot.store.speakers import Speaker


async def store_change(
    conn: Connection, actor: Actor, old: Statement, new: Statement, action: str | None
) -> Statement:
    """Save a change and have the notices follow it. With no action, history skips it."""
    if action:
        saved = await statements.revise(conn, actor, old, new, action)
    else:
        saved = await statements.overwrite(conn, actor.server, new)
    if old.due or new.due:
        await feeds.recheck_notices(conn, actor.server, actor.now)
        await posts.redraw(conn, actor.server, old.number, actor.now)
    return saved


async def in_state(conn: Connection, actor: Actor, number: int, state: State) -> Statement:
    statement = await statements.get(conn, actor.server, number, hidden_too=True)
    if statement.state is not state:
        way_out = {
            State.PENDING: "is still waiting for review. Approve or reject it with /curate review.",
            State.LISTED: "is already listed. To take it down, use /curate withdraw.",
            State.WITHDRAWN: "was withdrawn or rejected. To list it, use /curate restore.",
        }[statement.state]
        raise Refusal(f"#{number} {way_out}")
    return statement


async def list_within(conn: Connection, actor: Actor, old: Statement, action: str) -> Statement:
    await guards.refuse_opted_out(conn, actor, old)
    await guards.refuse_repeat(conn, actor, old)
    return await store_change(conn, actor, old, vouched(old, actor.member, actor.now), action)


async def approve(db: Database, actor: Actor, number: int) -> Statement:
    async with db.write(actor.server) as conn:
        return await list_within(
            conn, actor, await in_state(conn, actor, number, State.PENDING), "approved"
        )


async def restore(db: Database, actor: Actor, number: int) -> Statement:
    async with db.write(actor.server) as conn:
        return await list_within(
            conn, actor, await in_state(conn, actor, number, State.WITHDRAWN), "restored"
        )


async def withdraw(
    db: Database, actor: Actor, number: int, expected: State = State.LISTED
) -> Statement:
    """Rejecting a submission is withdrawing it while it is pending."""
    async with db.write(actor.server) as conn:
        old = await in_state(conn, actor, number, expected)
        action = "rejected" if expected is State.PENDING else "withdrew"
        return await store_change(conn, actor, old, replace(old, state=State.WITHDRAWN), action)


async def awaiting_verdict(
    conn: Connection, actor: Actor, number: int, verdict: Verdict
) -> Statement:
    statement = await in_state(conn, actor, number, State.LISTED)
    if statement.verdict:
        raise Refusal(
            f"#{number} already has a verdict: {statement.verdict.replace('-', ' ')}. "
            "To change it, use /curate reopen first."
        )
    check_verdict(statement.kind, verdict)
    return statement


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
        await posts.owe(
            conn,
            actor.server,
            PostKind.VERDICT,
            actor.now,
            about=[(number, None)],
            details={"resolved_at": actor.now.isoformat()},
        )
        return saved, elsewhere


async def reopen(db: Database, actor: Actor, number: int) -> Statement:
    async with db.write(actor.server) as conn:
        old = await in_state(conn, actor, number, State.LISTED)
        if not old.verdict:
            raise Refusal(f"#{number} has no verdict to take back. Give one with /curate resolve.")
        new = replace(old, verdict=None, evidence=None, resolved_by=None, resolved_at=None)
        return await store_change(conn, actor, old, new, "reopened")


async def merge(
    db: Database, actor: Actor, typed: str, into: speakers.Person
) -> tuple[Speaker, Speaker, int]:
    """Returns the old spelling, the one that stays, and how many statements moved."""
    async with db.write(actor.server) as conn:
        old = await _one_speaker(conn, actor, typed)
        name, member = into
        if member:
            await guards.refuse_opted_out(
                conn, actor, Statement(quote="", speaker=name, speaker_member=member)
            )
            await speakers.ensure(conn, actor.server, [into])
        kept = await _one_speaker(conn, actor, f"<@{member}>" if member else name)
        if old == kept:
            raise Refusal(f"Both of those are {kept.name} already. Name two different spellings.")
        if old.member:
            raise Refusal(
                f"{old.name} is a member of this server, and keeps their own record. "
                "Merge the other spelling into them instead."
            )
        moved = await statements.of_speaker(conn, old.id)
        for one in moved:
            new = replace(one, speaker=kept.name, speaker_member=kept.member)
            await store_change(conn, actor, one, new, "merged the speaker of")
        await speakers.redirect(conn, old.id, kept.id)
        return old, kept, len(moved)


async def _one_speaker(conn: Connection, actor: Actor, typed: str) -> Speaker:
    found = await speakers.matching(conn, actor.server, typed, hidden_too=True)
    if not typed.startswith("<@"):  # A plain name means the namesake who is not a member.
        found = [speaker for speaker in found if not speaker.member] or found
    if len(found) != 1:
        problem = "More than one speaker fits" if found else "No speaker here is called"
        raise Refusal(f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type.")
    return found[0]
