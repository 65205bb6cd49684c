"""Storing a change to a statement, and the posts that follow from it."""

from datetime import datetime

from bot.actions.guards import HOUR
from bot.domain import quotas
from bot.domain.posts import FeedName, PostKind
from bot.domain.schedule import DAY
from bot.domain.servers import Actor, Server
from bot.domain.statements import State, Statement
from bot.store import feeds, member_names, posts, statements
from bot.store.database import Connection

RECHECKED = "rechecked"


async def store_change(
    conn: Connection, actor: Actor, old: Statement, new: Statement, action: str | None
) -> Statement:
    """Save a change and have posted notices follow it. With no action, history skips it."""
    if action not in (None, RECHECKED, "withdrew", "rejected"):
        quotas.HISTORY.check(await statements.history_length(conn, actor.server, old.number) + 1)
    if action:
        saved = await statements.revise(conn, actor, old, new, action)
    else:
        saved = await statements.overwrite(conn, actor.server, new)
    if action not in (None, RECHECKED):
        await member_names.note(conn, actor)
        await statements.mark_touched(conn, actor.server, old.number)
    if old.due or new.due:
        await feeds.recheck_notices(conn, actor.server, actor.now)
    await posts.redraw(conn, actor.server, old.number, actor.now)
    if old.state is State.PENDING or old.doubt:
        await settle_calls(conn, actor.server, actor.now)
    if saved.state is State.LISTED:
        await feeds.refill(conn, actor.server, actor.now)
    return saved


async def call_curators(
    conn: Connection, actor: Actor, channel_id: int | None, *, arrived: int
) -> None:
    """At once when the queue was empty, and otherwise at most once an hour."""
    if not (channel_id or (await feeds.load(conn, actor.server)).channel_of(FeedName.CURATORS)):
        return  # An import on the command line, for a server with no channel set.
    details = {"fallback_channel": channel_id}
    if waiting := await posts.unsent(conn, actor.server, [PostKind.REVIEW]):
        if waiting[0].failures and not waiting[0].leased and channel_id:  # This channel may work.
            await posts.change(conn, waiting[0], details=details, attempt_at=actor.now)
        return
    last = await posts.last_sent_at(conn, actor.server, PostKind.REVIEW)
    already_waiting = await statements.pending_count(conn, actor.server) > arrived
    await posts.owe(
        conn,
        actor.server,
        PostKind.REVIEW,
        actor.now,
        details=details,
        not_before=max(last + HOUR, actor.now) if last and already_waiting else None,
    )


async def settle_calls(conn: Connection, server: Server, now: datetime) -> None:
    """Once nothing waits, the calls to the curators say so."""
    if not await statements.next_pending(conn, server, 0):
        await posts.settle(conn, server, PostKind.REVIEW, now)


async def tell_submitter(conn: Connection, actor: Actor, approved: Statement) -> None:
    is_theirs = approved.submitted_by not in (None, actor.member)
    if is_theirs and not await statements.was_imported(conn, actor.server, approved.number):
        details = {"number": approved.number}
        await posts.owe(
            conn,
            actor.server,
            PostKind.APPROVAL,
            actor.now,
            details=details,
            expires_at=actor.now + DAY,
        )
