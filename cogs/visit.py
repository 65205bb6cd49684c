"""One interaction: who is asking, and the ways of answering them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from io import BytesIO
from typing import Any

import discord

from bot.actions import visiting
from bot.actions.workers import in_worker
from bot.delivery.courier import Courier
from bot.domain.clock import Clock
from bot.domain.errors import Refusal
from bot.domain.servers import CURATORS_ONLY, Actor, Rank, Server
from bot.domain.spoken_dates import due_in_words, said_in_words
from bot.queries import public as on_the_web
from bot.settings import Settings
from bot.store.database import Database
from bot.ui.parts import Card, Form, Press, custom_id, is_marked, plain
from cogs.people import People
from cogs.people import display_name as display_name

# Discord waits three seconds for a first response.
DEFER_AFTER_SECONDS = 1.8

Attachment = tuple[str, bytes]

_NEEDS = {
    Rank.CURATOR: CURATORS_ONLY,
    Rank.ADMIN: "Only admins can do that. It takes the Manage Server permission.",
}


@dataclass(frozen=True, slots=True)
class Services:
    db: Database
    clock: Clock
    courier: Courier
    # Told each interaction's name, outcome and duration in seconds.
    observe: Callable[[str, str, float], None]
    settings: Settings = field(default_factory=lambda: Settings(""))
    wake_listener: Callable[[Server], None] = lambda _server: None


class Visit:
    actor: Actor
    guild: discord.Guild
    member: discord.Member
    people: People

    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction, self.services, self.db = interaction, services, services.db
        # Keeps the automatic deferral and a real answer from both being the first response.
        self._responding = asyncio.Lock()
        self._placeholder = False
        self._timer: asyncio.TimerHandle | None = None
        self._deferral: asyncio.Task[None] | None = None

    @staticmethod
    def of(interaction: discord.Interaction) -> "Visit":
        visit: Visit = interaction.extras["visit"]
        return visit

    @property
    def server(self) -> Server:
        return self.actor.server

    @property
    def today(self) -> date:
        return self.actor.today

    async def admit(self, needed: Rank) -> None:
        """Find the server and the member's rank, or refuse."""
        guild, member = self.interaction.guild, self.interaction.user
        if not (guild and isinstance(member, discord.Member)):
            raise Refusal("I work inside servers only. Use this in a server that has added me.")
        self.guild, self.member = guild, member
        now = self.services.clock()
        server, unfiled = await visiting.enter(
            self.db,
            guild.id,
            member.id,
            display_name(member),
            now,
            self.interaction.client.application_id,
        )
        self.actor = Actor(server, member.id, _rank(member, server), now, unfiled)
        self.people = People(self)
        self.require(needed)

    def require(self, needed: Rank) -> None:
        if self.actor.rank < needed:
            raise Refusal(self._why_roles_are_unknown() or _NEEDS[needed])

    def _why_roles_are_unknown(self) -> str | None:
        if self.guild.roles:
            return None
        client = self.interaction.client
        if client.get_guild(self.guild.id) or not client.is_ready():
            return "Discord has not sent me this server's roles yet. Try again in a minute."
        return (
            "This server added my commands without my bot user, so I can't see roles or post. An "
            "admin can mend that by adding me again, with the invite link from whoever hosts me."
        )

    async def person(
        self, typed: str | None, picked: discord.User | None = None
    ) -> tuple[str | None, int | None]:
        """A speaker option as a name, with a member id if it means a member."""
        return await self.people.speaker(typed, picked)

    async def due_day(self, typed: str, start: date | None = None) -> date:
        """Words such as "in two years" count from `start`, or else from today."""
        locale = str(self.interaction.locale)
        return await in_worker(lambda: due_in_words(typed, start or self.today, locale))

    async def past_day(self, typed: str) -> date:
        locale = str(self.interaction.locale)
        return await in_worker(lambda: said_in_words(typed, self.today, locale))

    async def web_address(self, number: int | None = None) -> str | None:
        """Of this server's site, or of a statement that is public on it."""
        return await on_the_web.address(
            self.db, self.server, self.services.settings.web_url, number
        )

    def wake_courier(self) -> None:
        self.services.courier.wake(self.server)

    async def reply(
        self, card: Card, *, public: bool = False, files: Sequence[Attachment] = ()
    ) -> int | None:
        """A new message, private unless asked otherwise. Returns its id."""
        async with self._responding:
            interaction = self.interaction
            if not interaction.response.is_done():
                sent = await interaction.response.send_message(
                    view=card, ephemeral=not public, files=_files(files)
                )
                return sent.message_id
            placeholder, self._placeholder = self._placeholder, False
            if placeholder and not public:
                return (
                    await interaction.edit_original_response(view=card, attachments=_files(files))
                ).id
            if placeholder:  # It was deferred in private, and that cannot be changed.
                await interaction.edit_original_response(view=Card("Posted in the channel."))
            # Discord refuses a follow-up with both components and files, but not an edit.
            message = await interaction.followup.send(
                view=Card("⏳ Uploading…") if files else card, ephemeral=not public, wait=True
            )
            if files:
                await message.edit(view=card, attachments=_files(files))
            return message.id

    async def update(
        self, card: Card, *, for_everyone: bool = False, files: Sequence[Attachment] = ()
    ) -> None:
        """Replace the pressed message if it is this member's; anyone else gets a private copy."""
        if not (for_everyone or self._owns_message()):
            await self.reply(card, files=files)
            return
        async with self._responding:
            if self.interaction.response.is_done():
                await self.interaction.edit_original_response(view=card, attachments=_files(files))
            else:
                await self.interaction.response.edit_message(view=card, attachments=_files(files))

    async def ask(self, form: Form) -> None:
        async with self._responding:
            if self.interaction.response.is_done():
                raise Refusal("I was too slow to open that form. Press the button again.")
            await self.interaction.response.send_modal(form)

    async def show_progress(self, text: str) -> None:
        await self.defer()
        async with self._responding:
            await self.interaction.edit_original_response(view=plain(f"⏳ {text}"), attachments=[])

    async def defer(self) -> None:
        async with self._responding:
            if not self.interaction.response.is_done():
                is_command = self.interaction.message is None
                await self.interaction.response.defer(ephemeral=True, thinking=is_command)
                self._placeholder = is_command

    def watch(self) -> None:
        """Defer by itself if the handler is slow, so that no handler has to foresee it."""

        async def defer_quietly() -> None:
            with suppress(discord.HTTPException, OSError):
                await self.defer()

        def start() -> None:
            self._deferral = asyncio.create_task(defer_quietly())

        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, start)

    def stop_watching(self) -> None:
        if self._timer:
            self._timer.cancel()

    @property
    def chosen(self) -> str:
        """The value picked in a menu."""
        return next(iter(self.all_chosen), "")

    @property
    def all_chosen(self) -> list[str]:
        data: Any = self.interaction.data
        return list(map(str, data.get("values") or []))

    @property
    def typed(self) -> dict[str, str]:
        """A submitted form's fields by name."""
        data: Any = self.interaction.data
        fields = (part.get("component", {}) for part in data.get("components", []))
        return {
            field["custom_id"]: field.get("value") or "" for field in fields if "custom_id" in field
        }

    def beside_press(self, press: Press) -> int:
        """The number that another button of the pressed message holds, or 0."""
        message, opening = self.interaction.message, custom_id(press, "")
        parts = discord.ui.LayoutView.from_message(message).walk_children() if message else ()
        ids = (getattr(part, "custom_id", None) or "" for part in parts)
        return next((int(one.split(":")[2]) for one in ids if one.startswith(opening)), 0)

    def pressed_card_is(self, marker: int) -> bool:
        message = self.interaction.message
        return message is not None and is_marked(message, marker)

    def _owns_message(self) -> bool:
        if not (message := self.interaction.message):
            return False
        origin = message.interaction_metadata
        return message.flags.ephemeral or (
            origin is not None and origin.user.id == self.interaction.user.id
        )


def _rank(member: discord.Member, server: Server) -> Rank:
    # Server-wide permissions: Manage Messages in one's own channel does not make a curator.
    granted, role = member.guild_permissions, server.curator_role_id
    if granted.manage_guild:
        return Rank.ADMIN
    has_role = role is not None and (role == member.guild.id or member.get_role(role) is not None)
    return Rank.CURATOR if granted.manage_messages or has_role else Rank.MEMBER


def _files(files: Sequence[Attachment]) -> list[discord.File]:
    return [discord.File(BytesIO(content), name) for name, content in files]
