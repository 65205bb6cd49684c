"""Who a `speaker` or `member` option means."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from bot.domain import markup
from bot.domain.errors import Refusal
from bot.domain.statements import checked_text
from bot.domain.text import mentioned_member, name_key, one_line
from bot.queries import speakers

if TYPE_CHECKING:
    from cogs.visit import Visit

_MOST_MENTIONS = 10


def display_name(user: discord.abc.User) -> str:
    return one_line(user.display_name)[:80] or str(user.id)


class People:
    def __init__(self, visit: "Visit") -> None:
        self._db, self._actor, self._visitor = visit.db, visit.actor, visit.member
        self._members = {visit.member.id: display_name(visit.member)}

    def either(self, typed: str | None, picked: discord.abc.User | None) -> str | None:
        """The two options as one text, in which a member is a mention."""
        if not picked:
            return checked_text("speaker", typed)
        if typed:
            raise Refusal("A speaker is one person: type a name or choose a member, not both.")
        if isinstance(picked, discord.Member):
            self._members[picked.id] = display_name(picked)
        return f"<@{picked.id}>"

    async def name_of(self, member: int) -> str | None:
        """None for someone who is neither in the server nor a speaker there."""
        if member in self._members:
            return self._members[member]
        with suppress(discord.NotFound):
            return display_name(await self._visitor.guild.fetch_member(member))
        known = await speakers.matching(self._db, self._actor, f"<@{member}>")
        return known[0].name if known else None

    async def as_read(self, text: str) -> str:
        """With members' mentions as their names, which a client shows only from its cache."""
        for mention in list(dict.fromkeys(re.findall(r"<@!?[0-9]{1,19}>", text)))[:_MOST_MENTIONS]:
            if (member := mentioned_member(mention)) and (name := await self.name_of(member)):
                text = text.replace(mention, f"@{markup.literal(name)}")
        return text

    async def speaker(
        self, typed: str | None, picked: discord.abc.User | None = None
    ) -> tuple[str | None, int | None]:
        if not (text := self.either(typed, picked)):
            return None, None
        if member := mentioned_member(text):
            if name := await self.name_of(member):
                return name, member
            raise Refusal("That person is not a member of this server. Type their name instead.")
        if "<@" in text:
            raise Refusal("A speaker is one person: give one name, or choose one member.")
        return await self._behind(text) if text.startswith("@") else (text, None)

    async def voice(
        self, typed: str | None, picked: discord.abc.User | None
    ) -> tuple[str | None, int | None]:
        """For a transcript, which knows people by name alone, so that an @ changes nothing."""
        return await self.speaker(typed and typed.strip().lstrip("@"), picked)

    async def _behind(self, text: str) -> tuple[str, int | None]:
        """`@Name` as plain text. Stored as typed, it would be out of that member's reach."""
        name, me = text[1:].strip(), self._visitor
        found = await speakers.called(self._db, self._actor, name, member=True)
        fitting = {one.member: one.name for one in found}
        if name_key(name) in (name_key(me.display_name), name_key(me.name)):
            fitting[me.id] = display_name(me)
        if not fitting:  # A handle that the server already has as someone's name.
            found = await speakers.called(self._db, self._actor, text, member=False)
            fitting = {one.member: one.name for one in found}
        if len(fitting) != 1:
            raise Refusal(
                f"“{text}” reached me as plain text, so I can't tell which member that is. Choose "
                "them with the member option, or the card's menu. For anyone else, leave out the @."
            )
        [(member, name)] = fitting.items()
        return name, member
