"""The daily quote."""

from datetime import date

from bot.delivery.letters import Blocked, Desk, Kind, Letter, ping
from bot.domain.dates import spell
from bot.domain.posts import FeedName, Pool, Post, PostKind, Problem
from bot.domain.servers import Actor, Server
from bot.domain.statements import State, Statement
from bot.queries import public
from bot.store import feeds, forecasts, posts, reactions, statements
from bot.store.database import Connection, Database
from bot.ui.parts import Card
from bot.ui.statements import gone_card, ledger_card, quote_card
from bot.ui.text import dotted

HEADING = "**Today's wisdom**"


def day_of(post: Post) -> date:
    return date.fromisoformat(post.details["day"])


async def daily_card(
    conn: Connection,
    server: Server,
    statement: Statement,
    pool: Pool,
    heading: str,
    day: date,
    web_url: str,
) -> Card:
    number = statement.number
    address = await public.address_of(conn, server, web_url, number)
    if not _is_debated(statement, pool):
        return quote_card(statement, heading, address=address)
    made = (await forecasts.on(conn, server, [statement]))[number]
    votes = (await reactions.votes(conn, server, [number]))[number]
    return ledger_card(statement, day, made, votes, heading, address)


async def preview(db: Database, actor: Actor, web_url: str) -> Card | None:
    """A post that could come next. None if there is nothing to post."""
    server = actor.server
    async with db.read() as conn:
        pool = (await feeds.load(conn, server))[FeedName.DAILY].pool
        if not (number := await feeds.sample_daily(conn, server, pool)):
            return None
        heading = dotted(HEADING, "a preview, which only you can see")
        return await daily_card(
            conn,
            server,
            await statements.get(conn, server, number),
            pool,
            heading,
            actor.today,
            web_url,
        )


def _is_debated(statement: Statement, pool: Pool) -> bool:
    return statement.in_ledger and pool is not Pool.WALL


async def _chosen(desk: Desk) -> Statement | None:
    number = desk.post.details.get("number")
    found = await statements.by_numbers(desk.conn, desk.server, [number] if number else [])
    return next((one for one in found if one.state is State.LISTED), None)


async def _card(desk: Desk, statement: Statement, pool: Pool) -> Card:
    heading = dotted(HEADING, spell(day_of(desk.post)), ping(desk.settings[FeedName.DAILY]))
    today = desk.server.date_at(desk.now)
    return await daily_card(desk.conn, desk.server, statement, pool, heading, today, desk.web_url)


async def _write(desk: Desk) -> Letter:
    conn, server, feed = desk.conn, desk.server, desk.settings[FeedName.DAILY]
    if not ((statement := await _chosen(desk)) and feed.pool.holds(statement)):
        if not (number := await feeds.pick_daily(conn, server, feed.last_number, feed.pool)):
            raise Blocked(Problem.EMPTY_WALL)
        statement = await statements.get(conn, server, number)
    details = {"number": statement.number, "debated": _is_debated(statement, feed.pool)}
    return Letter(await _card(desk, statement, feed.pool), feed.role_id, details)


async def _redraw(desk: Desk) -> Card:
    pool = Pool.BOTH if desk.post.details.get("debated") else Pool.WALL
    return await _card(desk, one, pool) if (one := await _chosen(desk)) else gone_card("quote")


async def _posted(desk: Desk) -> None:
    number = desk.post.details["number"]
    await feeds.mark_shown(desk.conn, desk.server, number)
    if desk.post.details.get("debated"):  # So that it follows its votes and odds.
        await posts.add_subject(desk.conn, desk.server, desk.post, number)


KIND = Kind(
    name=PostKind.DAILY,
    feed=FeedName.DAILY,
    fallback=(),
    write=_write,
    redraw=_redraw,
    posted=_posted,
    remembered=lambda post: {"last_number": post.details["number"]},
    thread=lambda post: f"Today's wisdom, {spell(day_of(post))}",
)
