"""The call to the curators, when something waits for review."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.store import statements
from bot.ui.notices import review_call_card


async def _write(desk: Desk) -> Letter | None:
    waiting = await statements.pending_count(desk.conn, desk.server)
    doubted = await statements.doubted_count(desk.conn, desk.server)
    return Letter(review_call_card(waiting, doubted)) if waiting else None


KIND = Kind(
    name=PostKind.REVIEW,
    feed=FeedName.CURATORS,
    fallback=(FeedName.NOTICES, FeedName.DAILY),
    write=_write,
)
