"""A channel's messages, for `/data channel`."""

import json
from typing import Any

import discord

from bot.actions.progress import Progress
from bot.actions.workers import in_worker
from bot.delivery.requests import bounded
from bot.domain.errors import Refusal

MOST_MESSAGES = 50_000
USE_EXPORTER = "Save it as JSON with DiscordChatExporter, and use /data import."
# An interaction can be answered for fifteen minutes.
_SECONDS_TO_READ = 13 * 60


async def read_channel(
    client: discord.Client, channel: discord.TextChannel, progress: Progress
) -> bytes:
    """The channel in DiscordChatExporter's form, so that one reader serves both."""

    def user(who: discord.abc.User) -> dict[str, Any]:
        return {"id": who.id, "name": who.name, "nickname": who.display_name, "isBot": who.bot}

    messages = []
    try:
        async with bounded(client, _SECONDS_TO_READ):
            async for message in channel.history(limit=MOST_MESSAGES + 1):
                messages.append(
                    {
                        "id": message.id,
                        "type": "System" if message.is_system() else "Default",
                        "timestamp": message.created_at.isoformat(),
                        "content": message.content,
                        "author": user(message.author),
                        "mentions": list(map(user, message.mentions)),
                        "attachments": [attachment.filename for attachment in message.attachments],
                    }
                )
                progress.reach(len(messages))
    except TimeoutError:
        raise Refusal(f"That channel takes too long to read. {USE_EXPORTER}") from None
    if len(messages) > MOST_MESSAGES:
        raise Refusal(f"That channel has more than {MOST_MESSAGES:,} messages. {USE_EXPORTER}")
    document = {
        "guild": {"id": channel.guild.id},
        "channel": {"id": channel.id},
        "messages": messages[::-1],
    }
    return await in_worker(lambda: json.dumps(document).encode())
