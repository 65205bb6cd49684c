"""Word to the curators that a followed podcast has new proposals."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.ui.podcasts import news_card


async def _write(desk: Desk) -> Letter:
    details = desk.post.details
    return Letter(news_card(details["show"], details["latest"], details["episodes"]))


KIND = Kind(
    name=PostKind.EPISODES,
    feed=FeedName.CURATORS,
    fallback=(FeedName.NOTICES, FeedName.DAILY),
    write=_write,
)
