"""A member's vote on a statement, and their wish to be reminded of a prediction."""

from bot.domain.errors import Refusal
from bot.domain.reactions import Gesture, Reaction, Tally
from bot.domain.servers import Actor
from bot.domain.statements import Statement
from bot.store import posts, reactions, statements
from bot.store.database import Connection, Database


async def vote(db: Database, actor: Actor, number: int, agrees: bool) -> tuple[bool, Tally]:
    """The same vote again takes it back. Returns whether it stands, and the count."""
    async with db.write(actor.server) as conn:
        if not (await statements.get(conn, actor.server, number)).in_ledger:
            raise Refusal(f"#{number} is not in the Ledger, so it takes no votes.")
        stands = await _toggle(
            conn, actor, number, Reaction(Gesture.VOTE, actor.member or 0, actor.now, agrees)
        )
        await posts.redraw(conn, actor.server, number, actor.now)
        return stands, (await reactions.votes(conn, actor.server, [number]))[number]


async def remind(db: Database, actor: Actor, number: int) -> tuple[bool, Statement]:
    """Asking again takes it back. Returns whether it stands."""
    async with db.write(actor.server) as conn:
        statement = await statements.get(conn, actor.server, number)
        stands = await _toggle(
            conn, actor, number, Reaction(Gesture.REMINDER, actor.member or 0, actor.now)
        )
        if stands and not statement.takes_forecasts(actor.today):
            raise Refusal(
                f"#{number} has no due date ahead of it, so there is nothing to remind you of."
            )
        return stands, statement


async def _toggle(conn: Connection, actor: Actor, number: int, reaction: Reaction) -> bool:
    stands = await reactions.earlier(conn, actor.server, number, reaction) != reaction.yes
    await reactions.remove(conn, actor.server, number, reaction)
    if stands:
        await reactions.add(conn, actor.server, [(number, reaction)])
        await statements.mark_touched(conn, actor.server, number)
    return stands
