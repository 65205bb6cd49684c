"""The pings that a due notice had no room for."""

from bot.delivery.dues import MOST_PINGS
from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.store import posts
from bot.ui.notices import nudge_card


async def _write(desk: Desk) -> Letter | None:
    members = (await posts.members_to_remind(desk.conn, desk.post))[desk.post.details["after"] :]
    return Letter(nudge_card(), members=members[:MOST_PINGS]) if members else None


KIND = Kind(name=PostKind.NUDGE, feed=FeedName.NOTICES, fallback=(FeedName.DAILY,), write=_write)
