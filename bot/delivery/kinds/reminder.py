"""A week after the notice, if there is still no verdict."""

from bot.delivery.dues import about_due_predictions
from bot.domain.posts import FeedName, PostKind

KIND = about_due_predictions(PostKind.REMINDER, feed=FeedName.NOTICES, fallback=(FeedName.DAILY,))
