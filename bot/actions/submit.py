"""Adding one statement: by a curator, by a member for review, or as one's own prediction."""

import math
from dataclasses import replace
from datetime import date, timedelta

from bot.actions import guards
from bot.domain.dates import spell
from bot.domain.errors import Refusal
from bot.domain.posts import FeedName, PostKind
from bot.domain.scores import PERCENTS, Forecast
from bot.domain.servers import Actor
from bot.domain.statements import Basis, Kind, Statement, Status, validated, vouched
from bot.domain.text import counted
from bot.store import feeds, forecasts, posts, sources, speakers, statements
from bot.store.database import Connection, Database

SUBMISSIONS_AN_HOUR = 10
_HOUR = timedelta(hours=1)


async def submit(
    db: Database, actor: Actor, statement: Statement, channel_id: int | None
) -> Statement:
    async with db.write(actor.server) as conn:
        return await submit_within(conn, actor, statement, channel_id)


async def submit_within(
    conn: Connection, actor: Actor, statement: Statement, channel_id: int | None
) -> Statement:
    """Listed at once for a curator, pending for a member."""
    if actor.is_curator:
        return await _store(conn, actor, vouched(validated(statement), actor.member, actor.now))
    stored = await _store(conn, actor, validated(statement))
    await call_curators(conn, actor, channel_id, arrived=1)
    return stored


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
    async with db.write(actor.server) as conn:
        stored = await _store(conn, actor, vouched(validated(own), None, actor.now))
        if percent is not None:
            await _add_forecast(conn, actor, stored, percent)
        return stored


async def forecast(db: Database, actor: Actor, number: int, percent: int) -> Statement:
    async with db.write(actor.server) as conn:
        statement = await statements.get(conn, actor.server, number)
        await _add_forecast(conn, actor, statement, percent)
        return statement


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
        not_before=max(last + _HOUR, actor.now) if last and already_waiting else None,
    )


async def _add_forecast(conn: Connection, actor: Actor, statement: Statement, percent: int) -> None:
    refuse_if_closed(statement, actor.today)
    if percent not in PERCENTS or actor.member is None:
        raise Refusal("A forecast is a whole percent from 1 to 99.")
    await forecasts.add(
        conn, actor.server, [(statement.number, Forecast(actor.member, percent, actor.now))]
    )


async def _store(conn: Connection, actor: Actor, statement: Statement) -> Statement:
    if not actor.is_curator:
        await _refuse_flood(conn, actor)
    statement = await guards.recognised(conn, actor, statement)
    await guards.refuse_opted_out(conn, actor, statement)
    await guards.refuse_repeat(conn, actor, statement)
    if statement.speaker and statement.speaker_member:
        await speakers.rename_member(
            conn, actor.server, statement.speaker_member, statement.speaker
        )
    elif statement.speaker and actor.is_curator:
        await speakers.respell_if_hidden(conn, actor.server, statement.speaker)
    if statement.source and actor.is_curator:
        await sources.respell_if_hidden(conn, actor.server, statement.source)
    stamped = replace(statement, submitted_by=actor.member, created_at=actor.now)
    [stored] = await statements.add(conn, actor.server, [stamped])
    if stored.due:
        await feeds.recheck_notices(conn, actor.server, actor.now)
    return stored


async def _refuse_flood(conn: Connection, actor: Actor) -> None:
    recent = await statements.submitted_since(conn, actor.server, actor.member, actor.now - _HOUR)
    if len(recent) >= SUBMISSIONS_AN_HOUR:
        wait = recent[-SUBMISSIONS_AN_HOUR] + _HOUR - actor.now
        raise Refusal(
            f"Members can add {SUBMISSIONS_AN_HOUR} statements an hour, and you have. "
            f"Try again in {counted(math.ceil(wait.total_seconds() / 60), 'minute')}."
        )
