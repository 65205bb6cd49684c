"""Doing in a real channel all that delivery relies on, and clearing up afterwards."""

import secrets
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import aiohttp
import discord
from discord import ui

from bot.client import PERMISSIONS, RestOnly
from bot.doctor.report import Report
from bot.domain.errors import Refusal
from bot.ui.parts import Card, is_marked

# Below every post's marker, so a running bot never takes this card for one of its own.
MARKER = 999
_WORDS = "A test by `wisdom-ledger doctor`. It will be gone in a moment."
_EDITED = "Edited by `wisdom-ledger doctor`. It will be gone in a moment."
_ONE_PIXEL = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
_REPORT = "Please report this line."


class Trial:
    _channel: discord.TextChannel
    _card: discord.Message

    def __init__(self, bot: RestOnly, channel_id: int) -> None:
        self._bot, self._channel_id, self._nonce = bot, channel_id, secrets.token_hex(8)
        self._made: dict[int, discord.Message] = {}
        self._thread_id: int | None = None
        self._unanswered = False

    async def run(self, report: Report) -> None:
        if not await report.check("channel", self._find_channel):
            return
        await report.check("permissions", self._permissions)
        try:
            if await report.check("post", self._post, "Send Messages"):
                await report.check("history", self._history, "Read Message History")
                await report.check("nonce", self._repeat, "Send Messages")
                await report.check("edit", self._edit, "View Channel")
                await report.check("thread", self._open_thread, "Create Public Threads")
                await report.check("image", self._upload, "Attach Files")
        finally:
            await report.check("clean-up", self._clean_up)

    async def _find_channel(self) -> str:
        try:
            found = await self._bot.fetch_channel(self._channel_id)
        except discord.NotFound:
            raise Refusal("No channel has that id. Use Copy Channel ID in Discord.") from None
        except discord.Forbidden:
            raise Refusal(
                "The bot cannot see it. Give it View Channel there or, if it is not in that "
                f"server's member list, invite it: {self._bot.invitation}"
            ) from None
        if not isinstance(found, discord.TextChannel):
            raise Refusal("That is not a text channel. Give the id of one, not of a thread.")
        # Without the gateway there is no cache, and permissions need the server's roles.
        found.guild = await self._bot.fetch_guild(found.guild.id, with_counts=False)
        self._channel = found
        return f"#{found.name} in {found.guild.name}."

    async def _permissions(self) -> str:
        me = await self._channel.guild.fetch_member(self._bot.user.id if self._bot.user else 0)
        if me.is_timed_out():
            raise Refusal("The bot is timed out in that server. Remove its timeout.")
        lacking = PERMISSIONS & ~self._channel.permissions_for(me)
        if names := [name.replace("_", " ").title() for name, lacks in lacking if lacks]:
            listed = ", ".join(names).replace("Read Messages", "View Channel")
            raise Refusal(f"The bot lacks {listed}. Grant that in the channel's settings.")
        return "The bot has all that it needs."

    async def _send(self, card: Card, nonce: str, *files: discord.File) -> discord.Message:
        earlier, self._unanswered = self._unanswered, True
        try:
            message = await self._channel.send(view=card.mark(MARKER), nonce=nonce, files=files)
        except discord.Forbidden:
            self._unanswered = earlier
            raise
        self._made[message.id], self._unanswered = message, earlier
        return message

    async def _post(self) -> str:
        self._card = await self._send(Card(_WORDS), self._nonce)
        return "Posted a marked card."

    async def _history(self) -> str:
        async for message in self._channel.history(after=discord.Object(self._card.id - 1)):
            if message.id == self._card.id:
                if is_marked(message, MARKER):
                    return "Found the card by its mark."
                raise Refusal(f"The card lost its mark, so a post could be made twice. {_REPORT}")
        raise Refusal(
            "The card is not in the history. Give the bot Read Message History there, and check "
            "that no other bot deletes its messages."
        )

    async def _repeat(self) -> str:
        if (await self._send(Card(_WORDS), self._nonce)).id != self._card.id:
            raise Refusal(
                "Sending it again made a second message, so a retry could double a post. Keep "
                f"Read Message History on, which also guards against that. {_REPORT}"
            )
        return "Sending it again made no second message."

    async def _edit(self) -> str:
        edited = await self._card.edit(view=Card(_EDITED).mark(MARKER))
        if _EDITED not in str([part.to_dict() for part in edited.components]):
            raise Refusal(f"The card did not change, so notices would go stale. {_REPORT}")
        return "Edited the card."

    async def _open_thread(self) -> str:
        # A thread has its message's id, so it can be removed even if the answer is lost.
        self._thread_id = self._card.id
        try:
            await self._channel.create_thread(name="Wisdom Ledger test", message=self._card)
        except discord.Forbidden:
            self._thread_id = None
            raise
        return "Opened a thread."

    async def _upload(self) -> str:
        gallery: ui.MediaGallery[Card] = ui.MediaGallery(
            discord.MediaGalleryItem("attachment://doctor.png")
        )
        image = discord.File(BytesIO(_ONE_PIXEL), "doctor.png")
        await self._send(Card(_WORDS, gallery), secrets.token_hex(8), image)
        return "Uploaded an image."

    async def _clean_up(self) -> str:
        """One thing that cannot be removed does not keep the others there."""
        done, stuck = "Nothing is left in the channel.", list[str]()
        if self._unanswered:  # A send that failed may still have been stored.
            with _noting(stuck, f"any test card in {self._channel.jump_url}"):
                async for message in self._channel.history(limit=50):
                    if message.author == self._bot.user and is_marked(message, MARKER):
                        self._made[message.id] = message
        if self._thread_id:
            with _noting(stuck, f"the thread {self._channel.jump_url}/{self._thread_id}"):
                if not await self._delete_or_archive(self._thread_id):
                    done = "Deleted the messages. Archived the thread, which it may not delete."
        for message in self._made.values():
            with _noting(stuck, f"{self._channel.jump_url}/{message.id}"):
                await message.delete()
        if stuck:
            raise Refusal(f"Could not remove {', '.join(stuck)}. Delete that by hand.")
        return done

    async def _delete_or_archive(self, thread_id: int) -> bool:
        """Whether it is gone. Deleting takes Manage Threads; its creator may always archive it."""
        try:
            await self._bot.http.delete_channel(thread_id)
        except discord.Forbidden:
            await self._bot.http.edit_channel(thread_id, archived=True)
            return False
        return True


@contextmanager
def _noting(stuck: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except discord.NotFound:
        pass
    except discord.HTTPException as error:
        stuck.append(f"{what} (HTTP {error.status}, code {error.code})")
    except (discord.RateLimited, aiohttp.ClientError, OSError):
        stuck.append(f"{what} (Discord did not take the request)")
