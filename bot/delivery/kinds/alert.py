"""Word to the admins that a feed is in trouble. `routes.alert_channels` finds a way to them."""

from bot.delivery.letters import Desk, Kind, Letter
from bot.domain.posts import FeedName, PostKind
from bot.ui.setup import alert_card


async def _write(desk: Desk) -> Letter | None:
    feed = desk.settings[FeedName(desk.post.details["feed"])]
    if not (feed.alerted and feed.problem):
        return None
    return Letter(alert_card(desk.server_name, feed.name, feed.problem, feed.problem_channel_id))


KIND = Kind(name=PostKind.ALERT, feed=None, fallback=(), write=_write)
