"""What a post says, read from the database at the moment of sending."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any

from bot.domain.dates import spell
from bot.domain.errors import NoSuchStatement
from bot.domain.posts import DUE_KINDS, Feed, FeedName, Feeds, Post, PostKind, Problem
from bot.domain.servers import Server
from bot.domain.statements import State, Statement
from bot.store import announcements, feeds, forecasts, posts, records, statements
from bot.store.database import Connection
from bot.ui import notices, parts
from bot.ui.parts import Card
from bot.ui.records import verdict_card
from bot.ui.setup import alert_card
from bot.ui.statements import quote_card
from bot.ui.text import dotted

_LATE_AFTER = timedelta(hours=1)
_MENU_OPTIONS = 25


class Blocked(Exception):
    """The post is still owed, but cannot be sent until someone mends something."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Letter:
    card: Card
    role_id: int | None = None
    # Choices made while composing, which a retry must repeat.
    details: dict[str, Any] = field(default_factory=dict)


async def compose(
    conn: Connection, server: Server, name: str, settings: Feeds, post: Post, now: datetime
) -> Letter | None:
    """None if the post is no longer worth sending."""
    if post.expires_at and now >= post.expires_at:
        return None
    if post.kind.feed is None:
        feed = settings[FeedName(post.details["feed"])]
        if not (feed.alerted and feed.problem):
            return None
        return Letter(alert_card(name, feed.name, feed.problem, feed.problem_channel_id))
    feed = settings[post.kind.feed]
    if feed.paused:
        return None
    if post.kind is PostKind.DAILY:
        return await _daily(conn, server, feed, post)
    if post.kind in DUE_KINDS:
        await announcements.drop_outdated_subjects(conn, post)
        card = await due_card(conn, server, feed, post, now)
        return Letter(card, feed.role_id) if card else None
    if post.kind is PostKind.REVIEW:
        waiting = await statements.pending_count(conn, server)
        return Letter(notices.review_call_card(waiting)) if waiting else None
    for statement in await posts.subjects(conn, server, await posts.subject_dues(conn, post)):
        same_verdict = statement.resolved_at == datetime.fromisoformat(post.details["resolved_at"])
        if statement.state is State.LISTED and same_verdict:
            return Letter(await announce_verdict(conn, server, statement))
    return None


async def announce_verdict(conn: Connection, server: Server, statement: Statement) -> Card:
    if not (statement.verdict and statement.speaker_id):
        raise ValueError("Only a resolved ledger statement has a verdict to announce")
    record = await records.of_speaker(conn, statement.speaker_id)
    outcomes = await forecasts.outcomes(conn, server, statement.number)
    return verdict_card(statement, statement.verdict, record, outcomes)


async def due_card(
    conn: Connection, server: Server, feed: Feed, post: Post, sent_at: datetime
) -> Card | None:
    dues = await posts.subject_dues(conn, post)
    shown = await posts.subjects(conn, server, islice(dues, _MENU_OPTIONS))
    if not shown or not (earliest := dues[shown[0].number]):
        return None
    late = (
        post.kind is PostKind.NOTICE
        and sent_at - feed.schedule(server).slot(earliest) > _LATE_AFTER
    )
    if len(dues) > 1 or post.kind is PostKind.MONTHLY:
        return notices.digest_card(post.kind, shown, dues, late=late, ping=_ping(feed))
    made = (await forecasts.on(conn, server, shown))[shown[0].number]
    return notices.notice_card(post.kind, shown[0], earliest, made, late=late, ping=_ping(feed))


def deleted_card() -> Card:
    return Card("This prediction was deleted.", colour=parts.GREY)


def day_of(post: Post) -> date:
    return date.fromisoformat(post.details["day"])


async def _daily(conn: Connection, server: Server, feed: Feed, post: Post) -> Letter:
    statement = None
    if number := post.details.get("number"):
        with suppress(NoSuchStatement):
            statement = await statements.get(conn, server, number)
    if not (statement and statement.on_wall):
        if not (number := await feeds.pick_daily(conn, server, feed.last_number)):
            raise Blocked(Problem.EMPTY_WALL)
        statement = await statements.get(conn, server, number)
    heading = dotted("**Today's wisdom**", spell(day_of(post)), _ping(feed))
    return Letter(quote_card(statement, heading), feed.role_id, {"number": number})


def _ping(feed: Feed) -> str | None:
    return f"<@&{feed.role_id}>" if feed.role_id else None
