"""The one way in which a post reaches Discord.

Before each send the database records that the message may exist. Whoever finds a post in that
state looks for the message in the channel before sending again, and sends with the same nonce.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta

import aiohttp
import discord

from bot.delivery import compose, outcomes, routes
from bot.delivery.kinds import KINDS
from bot.delivery.letters import Blocked, Desk, Kind, Letter
from bot.domain.clock import Clock
from bot.domain.posts import Feeds, Post, Problem
from bot.domain.servers import Server
from bot.store import posts
from bot.store.database import Connection, Database, is_outage
from bot.ui.parts import is_marked

log = logging.getLogger(__name__)

# A request is abandoned well inside the lease, so two claims never send at the same time.
REQUEST_SECONDS = 60
LEASE = timedelta(seconds=90)
# Discord promises "a few minutes".
NONCE_TRUSTED_FOR = timedelta(minutes=2)
_CLOCK_SKEW = timedelta(minutes=15)
_RECHECK_CACHE_AFTER = timedelta(minutes=5)
_NO_ANSWER = (discord.DiscordServerError, aiohttp.ClientError, OSError, TimeoutError)
_MOST_EDIT_FAILURES = 10
# discord.py waits at least this long before it quietly repeats a request that got a 5xx.
_LIBRARY_RETRY_SECONDS = 1


@dataclass(slots=True)
class Attempt:
    """One try at one claimed post."""

    client: discord.Client
    db: Database
    clock: Clock
    pace: Callable[[], Awaitable[None]]
    guild: discord.Guild
    server: Server
    post: Post
    settings: Feeds
    channel_id: int | None = None
    sent_at: float = 0

    @property
    def kind(self) -> Kind:
        return KINDS[self.post.kind]

    def _desk(self, conn: Connection) -> Desk:
        return Desk(conn, self.server, self.post, self.clock(), self.settings, self.guild.name)

    async def run(self) -> bool:
        """Whether a new message was posted."""
        was_unsure = self.post.unsure_from is not None

        def only_try() -> bool:
            """A refusal proves that nothing was stored only if no other request came before it."""
            return not was_unsure and time.monotonic() - self.sent_at < _LIBRARY_RETRY_SECONDS

        try:
            if self.post.message_id:
                await self._edit()
            elif not (was_unsure and await self._settle_doubt()):
                return await self._send()
        except Blocked as blocked:
            await self._fail(blocked.problem, _RECHECK_CACHE_AFTER)
        except discord.RateLimited as limit:
            wait = timedelta(seconds=limit.retry_after)
            await self._fail(Problem.UNREACHABLE, wait, unsent=only_try())
        except _NO_ANSWER as error:
            unsent = isinstance(error, aiohttp.ClientConnectorError) and only_try()
            await self._fail(Problem.UNREACHABLE, self._backoff(10, 300), unsent=unsent)
        except discord.HTTPException as error:
            await self._refused(error.status, unsent=only_try())
        except Exception as error:
            if is_outage(error):
                raise  # The lease runs out, and the post is tried again.
            log.exception("A %s post failed in server %s", self.post.kind, self.guild.id)
            await self._fail(Problem.BUG, self._backoff(300, 3600))
        return False

    async def _settle_doubt(self) -> bool:
        """Whether the post is finished: found in the channel, or unsafe to send again."""
        post, now = self.post, self.clock()
        if not (post.unsure_from and post.unsure_until and post.channel_id):
            return False
        target = self.kind.channel(self.settings, post)
        if target == post.channel_id:
            self.channel_id = target
            routes.check_writable(self.guild, target)  # Once that is mended, so may the history be.
        if routes.history_is_hidden(self.guild, post.channel_id):
            if now - post.unsure_from <= NONCE_TRUSTED_FOR and target in (None, post.channel_id):
                return False
            return await self._give_up()
        history = self.client.get_partial_messageable(post.channel_id).history(
            limit=None, after=post.unsure_from - _CLOCK_SKEW, oldest_first=True
        )
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                message = await _find(history, post, self.guild.me.id)
        except discord.NotFound:  # The channel is gone, and the message with it.
            message = None
        except discord.Forbidden:
            if target == post.channel_id:
                raise
            return await self._give_up()
        if message:
            await self._delivered(message, redraw=self.kind.redraw is not None)
            return True
        await self.pace()
        return False

    async def _give_up(self) -> bool:
        async with self.db.write(self.server) as conn:
            await outcomes.given_up(conn, self.server, self.post, self.clock())
        return True

    async def _send(self) -> bool:
        feed = self.kind.feed
        self.channel_id = (
            routes.feed_channel(self.settings, feed, self.post)
            if feed
            else await self._alert_channel()
        )
        if not (letter := await self._arm()) or not self.channel_id:
            return False
        letter.card.mark(self.post.marker)
        self.sent_at = time.monotonic()
        roles = [discord.Object(letter.role_id)] if letter.role_id else []
        async with asyncio.timeout(REQUEST_SECONDS):
            message = await self.client.get_partial_messageable(self.channel_id).send(
                view=letter.card,
                nonce=self.post.nonce,
                allowed_mentions=discord.AllowedMentions(everyone=False, users=False, roles=roles),
            )
        await self._delivered(message, redraw=False)
        return True

    async def _arm(self) -> Letter | None:
        """Compose the post and record that it may be about to exist."""
        async with self.db.write(self.server) as conn:
            now = self.clock()
            if not await posts.holds(conn, self.post):
                return None
            letter = await compose.compose(
                conn, self.server, self.guild.name, self.settings, self.post, now
            )
            if not letter:
                await posts.drop(conn, [self.post])
                return None
            if self.kind.feed:
                routes.check_writable(self.guild, self.channel_id)
            moved = self.channel_id != self.post.channel_id
            armed = await posts.change(
                conn,
                self.post,
                attempt_at=now + LEASE,
                channel_id=self.channel_id,
                unsure_from=now if moved else self.post.unsure_from or now,
                unsure_until=now,
                details=self.post.details | letter.details,
            )
        self.post = armed or self.post
        return letter

    async def _alert_channel(self) -> int:
        """Each failure moves on to the next way of reaching the admins."""
        ways = routes.alert_channels(self.guild, self.settings)
        if channel_id := ways[self.post.failures % len(ways)]:
            return channel_id
        async with asyncio.timeout(REQUEST_SECONDS):
            return (await self.client.create_dm(discord.Object(self.guild.owner_id or 0))).id

    async def _delivered(self, message: discord.Message, *, redraw: bool) -> None:
        async with self.db.write(self.server) as conn:
            if self.kind.is_outdated and not redraw:
                redraw = await self.kind.is_outdated(self._desk(conn))
            ours = await outcomes.delivered(
                conn, self.server, self.post, message.id, self.clock(), redraw=redraw
            )
        kind = self.kind
        if ours and kind.thread and kind.feed and self.settings[kind.feed].thread:
            await self._open_thread(message, kind.thread(self.post))

    async def _open_thread(self, message: discord.Message, name: str) -> None:
        """The post stands whatever becomes of its thread."""
        channel = self.guild.get_channel(message.channel.id)
        if isinstance(channel, discord.TextChannel) and not routes.lacking(
            channel, "create_public_threads"
        ):
            await self.pace()
            try:
                async with asyncio.timeout(REQUEST_SECONDS):
                    await channel.create_thread(name=name, message=message)
                return
            except (discord.DiscordException, *_NO_ANSWER):
                log.warning("No thread for the daily quote in server %s", self.guild.id)
        async with self.db.write(self.server) as conn:
            await outcomes.report(
                conn,
                self.server,
                self.kind.feed,
                Problem.NO_THREAD,
                message.channel.id,
                self.clock(),
                alert=False,
            )

    async def _edit(self) -> None:
        """Bring a posted notice up to date."""
        post, redraw = self.post, self.kind.redraw
        if redraw and post.channel_id and post.message_id and post.failures < _MOST_EDIT_FAILURES:
            async with self.db.read() as conn:
                card = await redraw(self._desk(conn))
            message = self.client.get_partial_messageable(post.channel_id).get_partial_message(
                post.message_id
            )
            async with asyncio.timeout(REQUEST_SECONDS):
                await message.edit(
                    view=card,
                    allowed_mentions=discord.AllowedMentions.none(),
                )
        async with self.db.write(self.server) as conn:
            await posts.release(conn, post, None)

    async def _refused(self, status: int, *, unsent: bool) -> None:
        if self.post.message_id and status == 404:  # Someone deleted the notice.
            async with self.db.write(self.server) as conn:
                await posts.release(conn, self.post, None)
            return
        problems = {403: Problem.NO_PERMISSION, 404: Problem.CHANNEL_GONE, 429: Problem.UNREACHABLE}
        wait = self._backoff(30 if status == 429 else 300, 3600)
        if (
            not self.kind.feed
            and self.post.failures < len(routes.alert_channels(self.guild, self.settings)) - 1
        ):
            wait = timedelta(0)
        await self._fail(problems.get(status, Problem.REJECTED), wait, unsent=unsent)

    async def _fail(self, problem: Problem, wait: timedelta, *, unsent: bool = False) -> None:
        log.warning("A %s post waits in server %s: %s", self.post.kind, self.guild.id, problem)
        async with self.db.write(self.server) as conn:
            now = self.clock()
            if unsent:
                await posts.change(conn, self.post, unsure_from=None, unsure_until=None)
            await outcomes.failed(
                conn, self.server, self.post, problem, self.channel_id, now, now + wait
            )

    def _backoff(self, first: int, longest: int) -> timedelta:
        return timedelta(seconds=min(first * 2 ** min(self.post.failures, 10), longest))


async def _find(
    history: AsyncIterator[discord.Message], post: Post, author: int
) -> discord.Message | None:
    async for message in history:
        if message.author.id == author and is_marked(message, post.marker):
            return message
        if post.unsure_until and message.created_at > post.unsure_until + _CLOCK_SKEW:
            break
    return None
