"""What any member can put on record: a statement, a prediction of their own, or their odds."""

from datetime import date

from bot.actions import gate
from bot.actions.guards import SUBMISSIONS_AN_HOUR as SUBMISSIONS_AN_HOUR
from bot.actions.saving import call_curators as call_curators
from bot.domain import quotas
from bot.domain.dates import spell
from bot.domain.errors import Refusal
from bot.domain.posts import PostKind
from bot.domain.scores import PERCENTS, Forecast
from bot.domain.servers import Actor
from bot.domain.statements import Basis, Kind, Statement, Status
from bot.store import forecasts, member_names, posts, statements
from bot.store.database import Connection, Database, Joined


async def submit(
    db: Database, actor: Actor, statement: Statement, channel_id: int | None
) -> Statement:
    return (await gate.add(db, actor, statement, channel_id)).statement


async def submit_within(
    conn: Connection, actor: Actor, statement: Statement, channel_id: int | None
) -> Statement:
    return await submit(Joined(conn), actor, statement, channel_id)


async def predict(
    db: Database, actor: Actor, name: str, claim: str, due: date, percent: int | None
) -> Statement:
    if due <= actor.today:
        raise Refusal(f"{spell(due)} is not in the future. Give a later date for your prediction.")
    if percent is not None and percent < 50:
        raise Refusal(
            f"At {percent}% you expect this not to happen. Predict the opposite, at "
            f"{100 - percent}%."
        )
    own = Statement(
        quote=claim,
        speaker=name,
        speaker_member=actor.member,
        kind=Kind.PREDICTION,
        due=due,
        said=actor.today,
        quotation_basis=Basis.SPEAKER,
        attribution_basis=Basis.SPEAKER,
    )

    async def own_odds(conn: Connection, stored: Statement) -> None:
        if percent is not None:
            await _add_forecast(conn, actor, stored, percent)

    return (await gate.add(db, actor, own, None, also=own_odds)).statement


async def forecast(db: Database, actor: Actor, number: int, percent: int) -> Statement:
    async with db.write(actor.server) as conn:
        statement = await statements.get(conn, actor.server, number)
        await _add_forecast(conn, actor, statement, percent)
        await posts.redraw(conn, actor.server, number, actor.now)
        return statement


async def note_card(
    db: Database, actor: Actor, predicted: Statement, channel_id: int, message_id: int
) -> None:
    """Remember a prediction's public card, to keep it current."""
    async with db.write(actor.server) as conn:
        for one in await statements.by_numbers(conn, actor.server, [predicted.number]):
            about, sent_as = [(one.number, None)], (channel_id, message_id)
            await posts.owe(
                conn, actor.server, PostKind.PREDICTION, actor.now, about=about, sent_as=sent_as
            )


def refuse_if_closed(statement: Statement, today: date) -> None:
    if statement.takes_forecasts(today):
        return
    if statement.verdict:
        reason = "it has a verdict"
    elif statement.status(today) is Status.DUE:
        reason = "its due date has begun"
    else:
        reason = "it is not a prediction with a due date"
    raise Refusal(
        f"#{statement.number} takes no forecasts: {reason}. See open ones with /predictions."
    )


async def _add_forecast(conn: Connection, actor: Actor, statement: Statement, percent: int) -> None:
    refuse_if_closed(statement, actor.today)
    if percent not in PERCENTS or actor.member is None:
        raise Refusal("A forecast is a whole percent from 1 to 99.")
    made = await forecasts.made_by(conn, actor.server, statement.number, actor.member)
    quotas.FORECASTS.check(made + 1)
    await forecasts.add(
        conn, actor.server, [(statement.number, Forecast(actor.member, percent, actor.now))]
    )
    await member_names.note(conn, actor)
    await statements.mark_touched(conn, actor.server, statement.number)
