"""What a post says, by its kind."""

from datetime import datetime

from bot.delivery.dues import deleted_card as deleted_card
from bot.delivery.dues import due_card as due_card
from bot.delivery.kinds import KINDS
from bot.delivery.kinds.daily import day_of as day_of
from bot.delivery.kinds.verdict import announce_verdict as announce_verdict
from bot.delivery.letters import Blocked as Blocked
from bot.delivery.letters import Desk
from bot.delivery.letters import Letter as Letter
from bot.domain.posts import DUE_KINDS, FURTHEST_ATTEMPT, Feeds, Post, PostKind
from bot.domain.servers import Server
from bot.store.database import Connection


async def compose(
    conn: Connection,
    server: Server,
    name: str,
    settings: Feeds,
    post: Post,
    now: datetime,
    web_url: str = "",
) -> Letter | None:
    """None if the post is no longer worth sending."""
    kind = KINDS[post.kind]
    if (post.expires_at and now >= post.expires_at) or (kind.feed and settings[kind.feed].paused):
        return None
    if post.kind in (PostKind.DAILY, *DUE_KINDS) and post.owed_at > now + FURTHEST_ATTEMPT:
        return None  # A later clock planned it. It is planned again when its time comes.
    return await kind.write(Desk(conn, server, post, now, settings, name, web_url))
