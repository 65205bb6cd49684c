"""What a member may do with a statement of their own, without a curator."""

from bot.domain.errors import NoSuchStatement, Refusal
from bot.domain.servers import CURATORS_ONLY, Actor
from bot.domain.statements import Basis, Kind, State, Statement
from bot.store import forecasts, statements
from bot.store.database import Connection


def is_own_prediction(actor: Actor, statement: Statement) -> bool:
    return statement.attribution_basis is Basis.SPEAKER and statement.speaker_member == actor.member


async def may_list(
    conn: Connection, actor: Actor, statement: Statement, *, is_doubted: bool
) -> bool:
    """With review off: a wall quote that no curator would be asked about, or has taken down."""
    if actor.server.member_review or is_doubted:
        return False
    if statement.in_ledger and not is_own_prediction(actor, statement):
        return False
    return not await statements.repeats(conn, actor.server, statement, [State.WITHDRAWN])


async def changeable(conn: Connection, actor: Actor, number: int) -> Statement:
    """For a curator, any statement. For a member, their submission, until others depend on it."""
    statement = await _get(conn, actor, number)
    if actor.is_curator:
        return statement
    if statement.submitted_by != actor.member:
        raise Refusal(CURATORS_ONLY)
    if statement.state is State.WITHDRAWN or statement.verdict:
        reason = "has a verdict" if statement.verdict else "was withdrawn"
        raise Refusal(f"#{number} {reason}, so only a curator can change it now.")
    await _refuse_if_forecast(conn, actor, statement)
    return statement


async def resolvable(conn: Connection, actor: Actor, number: int) -> Statement:
    """With review off, a member can judge a prediction that is theirs alone."""
    statement = await _get(conn, actor, number)
    if actor.is_curator:
        return statement
    theirs = statement.kind is Kind.PREDICTION and statement.speaker_member == actor.member
    if actor.server.member_review or not theirs or statement.state is not State.LISTED:
        raise Refusal(CURATORS_ONLY)
    history = (await statements.histories(conn, actor.server, number, number))[number]
    if any(change.action == "reopened" for change in history):
        raise Refusal(f"A curator reopened #{number}, so only a curator can resolve it now.")
    await _refuse_if_forecast(conn, actor, statement)
    return statement


async def _get(conn: Connection, actor: Actor, number: int) -> Statement:
    try:
        return await statements.get(conn, actor.server, number, hidden_too=True)
    except NoSuchStatement:
        if actor.is_curator:
            raise
        raise Refusal(CURATORS_ONLY) from None  # As for one that is hidden.


async def _refuse_if_forecast(conn: Connection, actor: Actor, statement: Statement) -> None:
    number = statement.number
    made = (await forecasts.in_range(conn, actor.server, number, number))[number]
    if any(one.member != actor.member for one in made):
        raise Refusal(f"Others have forecast #{number}, so only a curator can do that now.")
