"""Every 30 days after the reminder, with all that remain unresolved."""

from bot.delivery.dues import about_due_predictions
from bot.domain.posts import FeedName, PostKind

KIND = about_due_predictions(PostKind.MONTHLY, feed=FeedName.NOTICES, fallback=(FeedName.DAILY,))
