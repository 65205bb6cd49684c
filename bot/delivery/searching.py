"""Looking in a channel's history for a post that may have been stored."""

from datetime import timedelta

import discord

from bot.domain.posts import Post
from bot.ui.parts import is_marked
from bot.ui.plain_messages import carries

_CLOCK_SKEW = timedelta(minutes=15)
_LATEST_MESSAGES = 300


async def find(
    channel: discord.PartialMessageable, post: Post, author: int
) -> discord.Message | None:
    def is_it(message: discord.Message) -> bool:
        return message.author.id == author and (
            is_marked(message, post.marker) or carries(message, post.marker)
        )

    if post.unsure_from and post.unsure_until:
        start = max(discord.utils.time_snowflake(post.unsure_from - _CLOCK_SKEW), 1)
        async for message in channel.history(limit=None, after=discord.Object(start)):
            if is_it(message):
                return message
            if message.created_at > post.unsure_until + _CLOCK_SKEW:
                break
    # That span was read from the host's clock, which may have been wrong.
    async for message in channel.history(limit=_LATEST_MESSAGES):
        if is_it(message):
            return message
    return None
