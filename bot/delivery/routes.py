"""Where a post can go, judged from the gateway's cache so that asking costs no request."""

from dataclasses import replace

import discord

from bot.delivery.kinds import KINDS
from bot.delivery.letters import Blocked
from bot.domain.posts import FeedName, Feeds, Post, Problem

Channel = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

NEEDED = ("view_channel", "send_messages")


def lacking(channel: Channel, *wanted: str) -> list[str]:
    """The bot's missing permissions there, as Discord's settings name them."""
    granted = channel.permissions_for(channel.guild.me)
    if isinstance(channel, discord.Thread):
        granted.send_messages = granted.send_messages_in_threads
    return [name.replace("_", " ").title() for name in wanted if not getattr(granted, name)]


def _channel(guild: discord.Guild, channel_id: int | None) -> Channel | None:
    channel = guild.get_channel_or_thread(channel_id or 0)
    return channel if isinstance(channel, Channel) else None


def feed_channel(settings: Feeds, name: FeedName, post: Post) -> int | None:
    return replace(KINDS[post.kind], feed=name).channel(settings, post)


def check_writable(guild: discord.Guild, channel_id: int | None) -> None:
    if not (channel := _channel(guild, channel_id)):
        raise Blocked(Problem.CHANNEL_GONE)
    if lacking(channel, *NEEDED):
        raise Blocked(Problem.NO_PERMISSION)


def is_unknown_thread(guild: discord.Guild, post: Post, channel_id: int | None) -> bool:
    """A command can come from a private or archived thread, which the cache does not hold."""
    is_origin = channel_id is not None and channel_id == post.details.get("fallback_channel")
    return is_origin and not _channel(guild, channel_id)


def history_is_hidden(guild: discord.Guild, channel_id: int | None) -> bool:
    """Without the permission Discord answers with an empty history, not with an error."""
    channel = _channel(guild, channel_id)
    return channel is not None and bool(lacking(channel, "view_channel", "read_message_history"))


def alert_channels(guild: discord.Guild, settings: Feeds) -> list[int | None]:
    """Ways to reach the admins, most private first. None stands for a message to the owner."""
    staff = [_channel(guild, settings[FeedName.CURATORS].channel_id), guild.public_updates_channel]
    public = [guild.system_channel, *guild.text_channels]

    def writable(channels: list[Channel | None]) -> list[int]:
        return [channel.id for channel in channels if channel and not lacking(channel, *NEEDED)]

    return list(dict.fromkeys([*writable(staff), None, *writable(list(public))[:3]]))
