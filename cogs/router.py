"""The door that every command, press and form comes through: rights, errors and timing."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.delivery.requests import FILTERED
from bot.domain.errors import Refusal
from bot.domain.servers import Rank
from bot.domain.shares import act_for
from bot.domain.statements import LARGEST_NUMBER
from bot.logs import refusal_details
from bot.store.database import is_outage
from bot.ui import parts
from bot.ui.parts import PREFIX, Card, Press, plain
from cogs.visit import Services, Visit

log = logging.getLogger(__name__)

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

# The `extras` of a command outside any group.
FOR_EVERYONE = {"rank": Rank.MEMBER}
STALE_BUTTON = "That button no longer works. Run the command again."
_BUSY = "Discord is busy or failing just now. Check whether that worked before you try again."
_TOO_LARGE = 40005


class MarkedUpRefusal(Refusal):
    """Shown without escaping, so that it can mention a channel. Never put members' text in one."""


@dataclass(frozen=True, slots=True)
class Route:
    handler: Callable[..., Awaitable[None]]
    rank: Rank | None
    types: list[Callable[[str], Any]]

    def arguments(self, text: str) -> list[Any]:
        """Anyone can send any id, so each part is checked as a typed option would be."""
        given = text.split(":", len(self.types) - 1) if self.types else []
        try:
            values = [convert(part) for convert, part in zip(self.types, given, strict=True)]
        except ValueError:
            raise Refusal(STALE_BUTTON) from None
        if any(isinstance(value, int) and not 0 <= value <= LARGEST_NUMBER for value in values):
            raise Refusal(STALE_BUTTON)
        return values


ROUTES: dict[str, Route] = {}


def on(press: Press, rank: Rank | None = None) -> Callable[[Handler], Handler]:
    """Handle a button, menu or form. The parameters after the visit are read from its id."""

    def register(handler: Handler) -> Handler:
        _, *parameters = signature(handler).parameters.values()
        ROUTES[press] = Route(handler, rank, [parameter.annotation for parameter in parameters])
        return handler

    return register


def group(name: str, description: str, rank: Rank | None = None) -> app_commands.Group:
    # Default permissions would hide curators' commands from the curator role.
    visible_to = discord.Permissions(manage_guild=True) if rank is Rank.ADMIN else None
    return app_commands.Group(
        name=name, description=description, default_permissions=visible_to, extras={"rank": rank}
    )


def rank_of(command: Any) -> Rank | None:
    """A command's own rank or, failing that, its group's."""
    root = getattr(command, "root_parent", None)
    rank: Rank | None = command.extras.get("rank", root.extras.get("rank") if root else None)
    return rank


class Tree(app_commands.CommandTree[discord.Client]):
    def __init__(self, client: discord.Client, services: Services) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.services = services

    def check_ranks(self) -> None:
        """Nothing is open to everyone by default: a missing rank stops the bot from starting."""
        commands = [*self.walk_commands(), *self.get_commands(type=discord.AppCommandType.message)]
        missing = [f"/{one.qualified_name}" for one in commands if rank_of(one) is None]
        missing += [press for press in Press if press not in ROUTES or ROUTES[press].rank is None]
        if missing:
            raise RuntimeError(f"No rank is declared for: {', '.join(missing)}")

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        command = interaction.command
        visit = self._open(interaction, command.qualified_name if command else "unknown")
        try:
            # Without a command, all that follows is the reply that it is gone.
            await visit.admit(_declared(rank_of(command)) if command else Rank.MEMBER)
        except Exception as error:
            await self.finish(interaction, error)
            return False
        return True

    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        await self.finish(interaction, getattr(error, "original", error))

    async def press(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data
        prefix, name, arguments = [*data["custom_id"].split(":", 2), "", ""][:3]
        # After a dot comes the marker of a plain post.
        route = ROUTES.get(name) if prefix.partition(".")[0] == PREFIX else None
        visit = self._open(interaction, f"press {name if route else 'unknown'}")
        try:
            if not route:
                raise Refusal(STALE_BUTTON)
            await visit.admit(_declared(route.rank))
            await route.handler(visit, *route.arguments(arguments))
        except Exception as error:
            await self.finish(interaction, error)
        else:
            await self.finish(interaction, None)

    def _open(self, interaction: discord.Interaction, name: str) -> Visit:
        act_for(interaction.guild_id, interaction.user.id)
        visit = Visit(interaction, self.services)
        interaction.extras.update(visit=visit, name=name, began=time.perf_counter())
        if interaction.type is not discord.InteractionType.autocomplete:
            visit.watch()
        return visit

    async def finish(self, interaction: discord.Interaction, error: BaseException | None) -> None:
        """Log the outcome, and tell the member in private if it was a failure."""
        visit, name = Visit.of(interaction), interaction.extras["name"]
        visit.stop_watching()
        outcome, words = _explain(error)
        seconds = time.perf_counter() - interaction.extras["began"]
        failed = outcome not in ("ok", "refused")
        log.log(
            logging.ERROR if failed else logging.INFO,
            "server=%s command=%r outcome=%s ms=%.0f",
            *(interaction.guild_id, name, outcome, seconds * 1000),
            exc_info=error if failed else None,
        )
        self.services.observe(name, outcome, seconds)
        try:
            if interaction.type is discord.InteractionType.autocomplete:
                await interaction.response.autocomplete([])
            elif isinstance(error, MarkedUpRefusal):
                await visit.reply(Card(words, colour=parts.RED))
            elif words:
                await visit.reply(plain(words, parts.RED))
        except (discord.DiscordException, OSError) as refusal:
            log.warning(
                "server=%s command=%r could not be answered: %s",
                *(interaction.guild_id, name, refusal_details(refusal)),
            )
        finally:
            interaction.extras.clear()  # The visit refers back to the interaction.


def _declared(rank: Rank | None) -> Rank:
    return Rank.ADMIN if rank is None else rank


def _refusal_words(error: discord.HTTPException) -> str:
    if error.code in FILTERED:
        return "Discord's filters blocked my answer. An admin can check the AutoMod rules."
    if error.status == 429 or error.status >= 500:
        return _BUSY
    if error.status == 413 or error.code == _TOO_LARGE:
        return "Discord refused my answer as too large for this server."
    if error.status == 403:
        return "Discord refused part of that: I lack a permission here. Ask an admin to check."
    if error.status == 404:
        return "Discord refused part of that: the message or channel is gone, or I was too slow."
    return (
        "Discord refused part of that. The fault is mine, not yours or this server's, and its "
        "reason has been logged. Tell whoever hosts me."
    )


def _explain(error: BaseException | None) -> tuple[str, str | None]:
    if error is None:
        return "ok", None
    if isinstance(error, Refusal):
        return "refused", str(error)
    if isinstance(error, app_commands.TransformerError):
        if error.type is discord.AppCommandOptionType.channel:
            return "refused", "I can't see that channel. Give me View Channel there, and try again."
        return "refused", "I can't use one of those options. Pick it from the list as you type."
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "refused", "That command has just changed. Restart Discord, then try again."
    if isinstance(error, discord.HTTPException):
        return "discord", _refusal_words(error)
    if isinstance(error, discord.RateLimited):
        return "discord", _BUSY
    if is_outage(error):
        return "database", "I can't reach my database just now. Try again in a minute."
    return (
        "bug",
        "Something went wrong on my side, and it has been logged. Try again, or tell whoever "
        "hosts me.",
    )
