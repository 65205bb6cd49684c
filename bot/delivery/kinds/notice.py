"""The notice on a prediction's due date, or one digest for several."""

from bot.delivery.dues import about_due_predictions
from bot.domain.posts import FeedName, PostKind

KIND = about_due_predictions(PostKind.NOTICE, feed=FeedName.NOTICES, fallback=(FeedName.DAILY,))
