"""What the three posts about due predictions share."""

from datetime import datetime, timedelta
from itertools import islice

from bot.delivery.letters import Desk, Kind, Letter, ping
from bot.domain.posts import Feed, FeedName, Post, PostKind
from bot.domain.servers import Server
from bot.store import announcements, forecasts, member_names, posts
from bot.store.database import Connection
from bot.ui import notices, parts
from bot.ui.parts import Card

_LATE_AFTER = timedelta(hours=1)
_MENU_OPTIONS = 25
# They take up to 23 of a message's 2,000 characters each.
MOST_PINGS = 40


def about_due_predictions(
    name: PostKind, *, feed: FeedName, fallback: tuple[FeedName, ...]
) -> Kind:
    async def write(desk: Desk) -> Letter | None:
        await announcements.drop_outdated_subjects(desk.conn, desk.post)
        card = await due_card(desk.conn, desk.server, desk.settings[feed], desk.post, desk.now)
        members = (await _to_remind(desk))[:MOST_PINGS]
        return Letter(card, desk.settings[feed].role_id, members=members) if card else None

    async def redraw(desk: Desk) -> Card:
        sent_at = desk.post.unsure_until or desk.post.owed_at
        card = await due_card(desk.conn, desk.server, desk.settings[feed], desk.post, sent_at)
        return card or deleted_card()

    return Kind(
        name=name,
        feed=feed,
        fallback=fallback,
        write=write,
        redraw=redraw,
        is_outdated=lambda desk: announcements.has_outdated_subjects(desk.conn, desk.post),
        posted=_posted,
    )


async def _to_remind(desk: Desk) -> list[int]:
    is_first = desk.post.kind is PostKind.NOTICE
    return await posts.members_to_remind(desk.conn, desk.post) if is_first else []


async def _posted(desk: Desk) -> None:
    conn, server, post = desk.conn, desk.server, desk.post
    await announcements.record(conn, post, server.date_at(post.unsure_until or desk.now))
    for after in range(MOST_PINGS, len(await _to_remind(desk)), MOST_PINGS):
        about = (await posts.subject_dues(conn, post)).items()
        await posts.owe(
            conn, server, PostKind.NUDGE, desk.now, about=about, details={"after": after}
        )


async def due_card(
    conn: Connection, server: Server, feed: Feed, post: Post, sent_at: datetime
) -> Card | None:
    dues = await posts.subject_dues(conn, post)
    if post.kind is PostKind.MONTHLY and len(dues) > notices.DIGEST_LINES:
        # Each month begins where the last left off, so that all get their turn.
        pairs, start = (
            list(dues.items()),
            post.owed_at.toordinal() // 30 * notices.DIGEST_LINES % len(dues),
        )
        dues = dict(pairs[start:] + pairs[:start])
    shown = await posts.subjects(conn, server, islice(dues, _MENU_OPTIONS))
    if not shown or not (earliest := dues[shown[0].number]):
        return None
    late = (
        post.kind is PostKind.NOTICE
        and sent_at - feed.schedule(server).slot(earliest) > _LATE_AFTER
    )
    if len(dues) > 1 or post.kind is PostKind.MONTHLY:
        return notices.digest_card(post.kind, shown, dues, late=late, ping=ping(feed))
    made = (await forecasts.on(conn, server, shown))[shown[0].number]
    names = await member_names.of(conn, server, [shown[0].resolved_by])
    return notices.notice_card(
        post.kind, shown[0], earliest, made, late=late, ping=ping(feed), names=names
    )


def deleted_card() -> Card:
    return Card("This prediction was deleted.", colour=parts.GREY)
