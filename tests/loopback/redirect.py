from datetime import timedelta

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.state import ConnectionState


def redirect(patch, url, *, hurried):
    """`patch` is setattr, or pytest's version of it."""
    assert url.startswith("http://127.0.0.1:")
    patch(discord.http.Route, "BASE", f"{url}/api/v10")
    patch(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(url.replace("http", "ws") + "/gateway"))
    if not hurried:
        return
    original = ConnectionState.__init__

    def with_short_wait(self, **options):
        original(self, **options, guild_ready_timeout=0.3)

    async def without_pause(self, shard_id, *, initial=False):
        pass

    from bot import client

    patch(client, "LOGIN_GAP", timedelta(0))
    patch(ConnectionState, "__init__", with_short_wait)
    patch(discord.Client, "before_identify_hook", without_pause)
