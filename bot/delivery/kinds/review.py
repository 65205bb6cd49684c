"""The call to the curators, when something waits for review."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.store import statements
from bot.ui.notices import review_call_card
from bot.ui.parts import GREY, Card


async def _write(desk: Desk) -> Letter | None:
    waiting = await statements.pending_count(desk.conn, desk.server)
    doubted = await statements.doubted_count(desk.conn, desk.server)
    return Letter(review_call_card(waiting, doubted)) if waiting else None


async def _redraw(desk: Desk) -> Card:
    letter = None if desk.post.details.get("settled") else await _write(desk)
    return (
        letter.card
        if letter
        else Card("✅ The curators have been through what was waiting.", colour=GREY)
    )


KIND = Kind(
    name=PostKind.REVIEW,
    feed=FeedName.CURATORS,
    fallback=(FeedName.NOTICES, FeedName.DAILY),
    write=_write,
    redraw=_redraw,
)
