"""The real bot in simcord, with one server, three people and a clock that tests move."""

import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import discord
import simcord
from discord.app_commands import CommandInvokeError
from simcord.backend.models import Overwrite

from bot.client import WisdomLedger
from bot.settings import Settings
from tests.support import cards

START = datetime(2027, 1, 4, 8, 0, tzinfo=UTC)  # A Monday.


class Clock:
    def __init__(self, now=START):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Person:
    """Every answer is held to Discord's limits, and none may be the reply to a bug."""

    def __init__(self, world, actor, channel):
        self.world, self.actor, self.channel = world, actor, channel
        self.id, self.mention = actor.id, f"<@{actor.id}>"
        self.shown = f"@{actor.name}"

    def _checked(self, result):
        assert result.acknowledged
        for message in filter(None, [result.response, *result.followups]):
            cards.assert_within_limits(message)
            assert self.world.expects_bugs or "on my side" not in cards.text(message)
            assert self.world.expects_bugs or "Discord refused part" not in cards.text(message)
        return result

    async def run(self, command, /, where=None, **options):
        return self._checked(await self.actor.slash(where or self.channel, command, **options))

    async def says(self, command, /, **options):
        return cards.text(await self.run(command, **options))

    async def press(self, message, label=None, custom_id=None):
        message = getattr(message, "response", None) or message
        return self._checked(await self.actor.click(message, label=label, custom_id=custom_id))

    async def pick(self, message, name, value):
        message = getattr(message, "response", None) or message
        return self._checked(
            await self.actor.select(message, [value], custom_id=cards.id_of(message, name))
        )

    async def fill(self, opened, **values):
        return self._checked(
            await self.actor.submit_modal(opened, cards.form_values(opened) | values)
        )

    async def save_quote(self, message, where=None):
        return self._checked(
            await self.actor.context_menu(where or self.channel, "Save quote", message)
        )

    async def offered(self, command, option, typed="", **filled):
        choices = await self.actor.autocomplete(self.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(0 < len(one["name"]) <= 100 and len(str(one["value"])) <= 100 for one in choices)
        return [one["value"] for one in choices]

    async def forge(self, custom_id, values=None, fields=None):
        """Send an id that no message of theirs carries, as a modified client could."""
        if fields is None:
            kind, data = 3, {"component_type": 3 if values else 2, "values": values or []}
        else:
            boxes = [
                {"type": 4, "custom_id": name, "value": value} for name, value in fields.items()
            ]
            kind, data = 5, {"components": [{"type": 18, "component": box} for box in boxes]}
        return self._checked(
            await self.actor._dispatch_interaction(
                kind, self.channel, {"custom_id": custom_id, **data}
            )
        )

    async def upload(self, command, name, content, /, **options):
        content = content.encode() if isinstance(content, str) else content
        return await self.run(command, file=(name, content), **options)

    async def export(self):
        return json.loads(self.world.download(await self.run("data export")))


class Community:
    def __init__(self, world, name):
        self.world, env = world, world.env
        self.guild = env.create_guild(name)
        self.channel = self.guild.create_text_channel("general")
        self.member = self.join("Mia")
        self.curator = self.join("Cas", manage_messages=True)
        self.admin = self.join("Ada", manage_guild=True)

    def join(self, name, roles=(), **permissions):
        if permissions:
            roles = [
                self.guild.create_role(
                    f"{name}'s role", permissions=discord.Permissions(**permissions)
                )
            ]
        actor = self.guild.add_member(self.world.env.create_user(name), roles=list(roles))
        return Person(self.world, actor, self.channel)

    async def restrict_bot(self, channel, **denied):
        """With no permission named, lifts the restriction."""
        deny = discord.Permissions(**denied).value
        rule = Overwrite(target_id=self.world.bot.user.id, type=1, allow=0, deny=deny)
        self.world.env.backend.set_overwrite(channel.id, rule)
        await self.world.env.settle()

    def posts(self, channel=None):
        """What the bot posted by itself, oldest first."""
        history = (channel or self.channel).history()
        posted = [one for one in history if one.author.bot and not one.interaction_metadata]
        for message in posted:
            cards.assert_within_limits(message)
        return sorted(posted, key=lambda one: one.id)


class World(Community):
    def __init__(self, env, db, clock, settings):
        self.env, self.db, self.clock, self.settings = env, db, clock, settings
        self.expects_bugs = False
        super().__init__(self, "Home")

    @property
    def bot(self):
        return self.env.bot

    async def neighbour(self):
        other = Community(self, "Elsewhere")
        await self.env.settle()
        return other

    async def sweep(self, **span):
        self.clock.advance(**span)
        await self.env.settle()
        await self.bot.courier.sweep()
        await self.bot.courier.drain()
        await self.env.settle()

    async def restart(self):
        await self.env.restart_bot(WisdomLedger(self.settings, self.db, self.clock, paced=False))

    def pinged_by(self, message):
        stored = self.env.backend.get_message(message.channel.id, message.id)
        return [
            *stored.ping_user_ids,
            *stored.ping_role_ids,
            *["everyone"] * stored.mention_everyone,
        ]

    def download(self, result):
        [attachment] = result.response.attachments
        return self.env.backend.cdn.get(attachment.url)


@asynccontextmanager
async def open_world(db, **settings):
    clock, settings = Clock(), Settings("unused", shard_count=1, **settings)
    env = simcord.Env(WisdomLedger(settings, db, clock, paced=False), settle_timeout=30)
    await env.start()
    try:
        world = World(env, db, clock, settings)
        await env.settle()
        yield world
    finally:
        await env.shutdown()
    # simcord also records the errors that the bot's handler has answered.
    assert not [one for one in env.errors if not isinstance(one, CommandInvokeError)]
