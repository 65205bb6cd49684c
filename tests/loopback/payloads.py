"""The least that discord.py accepts for each kind of object."""

from dataclasses import dataclass

import discord

BOT_ID, OWNER_ID, TOKEN = 1001, 1002, "loopback.only.token"
EVERYONE = discord.Permissions(
    view_channel=True, send_messages=True, read_message_history=True, create_public_threads=True
)


@dataclass
class Guild:
    id: int
    denied: int = 0
    unavailable: bool = False

    @property
    def channel(self):
        return self.id + 1

    @property
    def hides_history(self):
        return discord.Permissions(self.denied).read_message_history


def user(user_id):
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id):
    return {"user": user(user_id), "roles": [], "joined_at": None, "flags": 0, "permissions": "0"}


def application():
    names = {"name": "Loopback", "description": "", "icon": None, "verify_key": ""}
    return {
        "id": str(BOT_ID),
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(OWNER_ID),
        **names,
    }


def channel(guild):
    rule = {"id": str(BOT_ID), "type": 1, "allow": "0", "deny": str(guild.denied)}
    ids = {"id": str(guild.channel), "guild_id": str(guild.id)}
    return {"type": 0, "name": "general", "position": 0, "permission_overwrites": [rule], **ids}


def guild(one):
    everyone = {"id": str(one.id), "name": "@everyone", "permissions": str(EVERYONE.value)}
    return {
        "id": str(one.id),
        "name": f"Server {one.id}",
        "owner_id": str(OWNER_ID),
        "unavailable": False,
        "member_count": 2,
        "roles": [everyone],
        "channels": [channel(one)],
        "members": [member(BOT_ID)],
    }


def message(message_id, channel_id, body, author=BOT_ID):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(author),
        "type": 0,
        "content": body.get("content") or "",
        "components": body.get("components", []),
        "flags": body.get("flags", 0),
    }


def interaction(interaction_id, one, name, options):
    given = [
        {"name": key, "type": 4 if isinstance(value, int) else 3, "value": value}
        for key, value in options.items()
    ]
    return {
        "id": str(interaction_id),
        "application_id": str(BOT_ID),
        "type": 2,
        "token": f"token{interaction_id}",
        "version": 1,
        "guild_id": str(one.id),
        "channel": channel(one),
        "member": member(OWNER_ID),
        "attachment_size_limit": 10 * 2**20,
        "data": {"id": "1", "name": name, "type": 1, "options": given},
    }
