"""The daily quote."""

from contextlib import suppress
from datetime import date

from bot.delivery.letters import Blocked, Desk, Kind, Letter, ping
from bot.domain.dates import spell
from bot.domain.errors import NoSuchStatement
from bot.domain.posts import FeedName, Post, PostKind, Problem
from bot.queries import public
from bot.store import feeds, statements
from bot.ui.statements import quote_card
from bot.ui.text import dotted


def day_of(post: Post) -> date:
    return date.fromisoformat(post.details["day"])


async def _write(desk: Desk) -> Letter:
    conn, server, feed = desk.conn, desk.server, desk.settings[FeedName.DAILY]
    statement = None
    if number := desk.post.details.get("number"):
        with suppress(NoSuchStatement):
            statement = await statements.get(conn, server, number)
    if not (statement and statement.on_wall):
        if not (number := await feeds.pick_daily(conn, server, feed.last_number)):
            raise Blocked(Problem.EMPTY_WALL)
        statement = await statements.get(conn, server, number)
    heading = dotted("**Today's wisdom**", spell(day_of(desk.post)), ping(feed))
    address = await public.address_of(conn, server, desk.web_url, statement.number)
    return Letter(quote_card(statement, heading, address=address), feed.role_id, {"number": number})


async def _posted(desk: Desk) -> None:
    await feeds.mark_shown(desk.conn, desk.server, desk.post.details["number"])


KIND = Kind(
    name=PostKind.DAILY,
    feed=FeedName.DAILY,
    fallback=(),
    write=_write,
    posted=_posted,
    remembered=lambda post: {"last_number": post.details["number"]},
    thread=lambda post: f"Today's wisdom, {spell(day_of(post))}",
)
