"""The gate for what a machine proposes, which only ever waits for review."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bot.actions import guards
from bot.actions.checking import Evidence
from bot.actions.gate.single import refuse_if_stale, rule_on_new
from bot.domain.servers import Actor
from bot.domain.statements import State, Statement
from bot.store import statements
from bot.store.database import Connection, Database

# Further work for the transaction that stores them.
AlsoWithAll = Callable[[Connection, list[Statement]], Awaitable[object]]


async def propose(
    db: Database,
    actor: Actor,
    proposals: Sequence[Statement],
    evidence: Evidence,
    *,
    count: int,
    also: AlsoWithAll | None = None,
) -> list[Statement]:
    """Stores the first `count` that the transcript bears out and that are new, in one go."""
    rulings = [
        await rule_on_new(db, actor, replace(one, proposed=True), evidence) for one in proposals
    ]
    borne_out = [one.statement for one in rulings if one.finding and not one.finding.contradicts]
    async with db.write(actor.server) as conn:
        await refuse_if_stale(conn, actor, evidence)
        wishes = await guards.wishes(conn, actor.server)
        new = [
            replace(one, state=State.PENDING, created_at=actor.now)
            for one in borne_out
            if not wishes.objectors(one) and not await statements.has_words(conn, actor.server, one)
        ][:count]
        await guards.refuse_if_full(conn, actor.server, len(new))
        stored = await statements.add(conn, actor.server, new)
        if also:
            await also(conn, stored)
    return stored
