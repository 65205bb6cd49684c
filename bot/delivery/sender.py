"""The one way in which a post reaches Discord.

Before each send the database records that the message may exist. Whoever finds a post in that
state looks for the message in the channel before sending again, and sends with the same nonce.
"""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import aiohttp
import discord

from bot.delivery import compose, outcomes, routes, searching
from bot.delivery.kinds import KINDS
from bot.delivery.letters import Blocked, Desk, Kind, Letter
from bot.delivery.requests import NO_ANSWER, bounded, is_hosts_fault, problem_of
from bot.delivery.requests import REQUEST_SECONDS as REQUEST_SECONDS
from bot.domain.clock import Clock
from bot.domain.posts import Feeds, Post, Problem
from bot.domain.servers import Server
from bot.logs import refusal_details
from bot.store import posts
from bot.store.database import Connection, Database, is_outage
from bot.ui.plain_messages import PlainMessage

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=90)
# Discord promises "a few minutes".
NONCE_TRUSTED_FOR = timedelta(minutes=2)
_LONGEST_WAIT = timedelta(hours=1)
_RECHECK_CACHE_AFTER = timedelta(minutes=5)
_MOST_FAILED_READS = 6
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
    # Whether the claim's transaction has armed it already, and the letter if it had one to send.
    prepared: bool = False
    letter: Letter | None = None
    more_to_do: bool = True
    web_url: str = ""

    @property
    def kind(self) -> Kind:
        return KINDS[self.post.kind]

    def _desk(self, conn: Connection) -> Desk:
        return Desk(
            conn, self.server, self.post, self.clock(), self.settings, self.guild.name, self.web_url
        )

    async def prepare(self, conn: Connection) -> None:
        """In the claim's transaction, arm a post that needs no request first."""
        if (feed := self.kind.feed) and not (self.post.message_id or self.post.unsure_from):
            self.channel_id = routes.feed_channel(self.settings, feed, self.post)
            self.letter, self.prepared = await self._arm(conn), True

    async def run(self) -> bool:
        """Whether a new message was posted."""
        was_unsure = self.post.unsure_from is not None and not self.prepared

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
            wait = min(timedelta(seconds=limit.retry_after), _LONGEST_WAIT)
            await self._fail(Problem.UNREACHABLE, wait, unsent=only_try())
        except NO_ANSWER as error:
            cut_off = isinstance(error, aiohttp.ClientConnectorError)
            unsent, wait = cut_off and only_try(), self._backoff(10, 300)
            await self._fail(Problem.UNREACHABLE, wait, unsent=unsent, error=error)
        except discord.HTTPException as error:
            await self._refused(error, unsent=only_try())
        except Exception as error:
            if is_outage(error):
                raise  # The lease runs out, and the post is tried again.
            log.exception("A %s post failed in server %s", self.post.kind, self.guild.id)
            await self._fail(Problem.BUG, self._backoff(300, 3600))
        return False

    async def _settle_doubt(self) -> bool:
        """Whether the post is finished: found in the channel, or unsafe to send again."""
        post = self.post
        if not (post.unsure_from and post.unsure_until and post.channel_id):
            return False
        target = self.kind.channel(self.settings, post)
        if target == post.channel_id:
            self.channel_id = target
            self._check_writable()  # Once that is mended, so may the history be.
        if routes.history_is_hidden(self.guild, post.channel_id) or routes.is_unknown_thread(
            self.guild, post, post.channel_id
        ):
            return not self._nonce_holds() and await self._give_up(Problem.UNCONFIRMED)
        channel = self.client.get_partial_messageable(post.channel_id)
        try:
            async with bounded(self.client):
                message = await searching.find(channel, post, self.guild.me.id)
        except discord.NotFound:  # The channel is gone, and the message with it.
            message = None
        except discord.Forbidden:
            if target == post.channel_id:
                raise
            return await self._give_up(Problem.UNCONFIRMED)
        except (discord.HTTPException, *NO_ANSWER) as error:
            self._log("could not be looked for", error)
            if self._nonce_holds():
                return False
            # If this fails too, all of Discord is down, and that is waited out.
            async with bounded(self.client):
                await self.client.application_info()
            self._note(failed_reads=post.details.get("failed_reads", 0) + 1)
            if self.post.details["failed_reads"] < _MOST_FAILED_READS:
                raise
            return await self._give_up(Problem.NO_HISTORY)
        if message:
            await self._delivered(message, redraw=self.kind.is_outdated is not None)
            return True
        await self.pace()
        return False

    def _nonce_holds(self) -> bool:
        """Whether Discord would discard a second copy."""
        post, now = self.post, self.clock()
        unmoved = self.kind.channel(self.settings, post) in (None, post.channel_id)
        return unmoved and timedelta(0) <= now - (post.unsure_from or now) <= NONCE_TRUSTED_FOR

    async def _give_up(self, problem: Problem) -> bool:
        async with self.db.write(self.server) as conn:
            await outcomes.given_up(conn, self.server, self.post, self.clock(), problem)
        return True

    async def _send(self) -> bool:
        if not self.prepared:
            feed = self.kind.feed
            self.channel_id = (
                routes.feed_channel(self.settings, feed, self.post)
                if feed
                else await self._private_channel()
            )
            async with self.db.write(self.server) as conn:
                if await posts.holds(conn, self.post):
                    self.letter = await self._arm(conn)
        if not (letter := self.letter) or not self.channel_id:
            return False
        pings = letter.role_id or letter.members
        plain = PlainMessage(letter.card, self.post.marker, letter.members) if pings else None
        users = list(map(discord.Object, letter.members))
        roles = [discord.Object(letter.role_id)] if letter.role_id else []
        channel: Any = self.client.get_partial_messageable(self.channel_id)
        self.sent_at = time.monotonic()
        async with bounded(self.client):
            message = await channel.send(
                plain.content if plain else None,
                view=plain or letter.card.mark(self.post.marker),
                suppress_embeds=plain is not None,
                nonce=self.post.nonce,
                allowed_mentions=discord.AllowedMentions(everyone=False, users=users, roles=roles),
            )
        await self._delivered(message, redraw=False)
        return True

    async def _arm(self, conn: Connection) -> Letter | None:
        """Compose the post and record that it may be about to exist."""
        post, now = self.post, self.clock()
        letter = await compose.compose(
            conn, self.server, self.guild.name, self.settings, post, now, self.web_url
        )
        if not letter:
            await posts.drop(conn, [post])
            return None
        if self.kind.feed:
            self._check_writable()
        armed = await posts.change(
            conn,
            post,
            attempt_at=now + LEASE,
            channel_id=self.channel_id,
            unsure_from=now if self.channel_id != post.channel_id else post.unsure_from or now,
            unsure_until=now,
            details=post.details | letter.details,
        )
        self.post = armed or post
        return letter

    def _check_writable(self) -> None:
        if not routes.is_unknown_thread(self.guild, self.post, self.channel_id):
            routes.check_writable(self.guild, self.channel_id)

    def _note(self, **details: object) -> None:
        """Stored with the attempt's outcome."""
        self.post = replace(self.post, details=self.post.details | details)

    async def _private_channel(self) -> int | None:
        """A member's direct messages or, moving on at each failure, a way to reach the admins."""
        member = self.guild.owner_id
        if self.kind.recipient:
            async with self.db.read() as conn:
                member = await self.kind.recipient(self._desk(conn))
        else:
            ways = routes.alert_channels(self.guild, self.settings)
            if channel_id := ways[self.post.failures % len(ways)]:
                return channel_id
        if not member:
            return None
        async with bounded(self.client):
            return (await self.client.create_dm(discord.Object(member))).id

    async def _delivered(self, message: discord.Message, *, redraw: bool) -> None:
        # Read from the message, which an earlier try may have sent in the other form.
        self._note(plain=bool(message.content))
        async with self.db.write(self.server) as conn:
            if self.kind.is_outdated and not redraw:
                redraw = await self.kind.is_outdated(self._desk(conn))
            ours = await outcomes.delivered(
                conn, self.server, self.post, message.id, self.clock(), redraw=redraw
            )
            self.more_to_do = await posts.has_work(conn, self.server, self.clock())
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
                async with bounded(self.client):
                    await channel.create_thread(name=name, message=message)
                return
            except (discord.DiscordException, *NO_ANSWER) as error:
                self._log("got no thread", error)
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
            shown: dict[str, Any] = {"view": card}
            if post.details.get("plain"):
                plain = PlainMessage(card)
                shown = {"view": plain, "content": plain.content}
            async with bounded(self.client):
                await message.edit(**shown, allowed_mentions=discord.AllowedMentions.none())
        async with self.db.write(self.server) as conn:
            await posts.release(conn, post, None)

    async def _refused(self, error: discord.HTTPException, *, unsent: bool) -> None:
        status = error.status
        # Someone deleted the notice, or the member takes no direct messages.
        if (self.post.message_id and status == 404) or (
            self.kind.recipient and status in (400, 403, 404)
        ):
            async with self.db.write(self.server) as conn:
                await posts.release(conn, self.post, None)
            return
        wait = self._backoff(30 if status == 429 else 300, 3600)
        if (
            not self.kind.feed
            and self.post.failures < len(routes.alert_channels(self.guild, self.settings)) - 1
        ):
            wait = timedelta(0)
        await self._fail(problem_of(error), wait, unsent=unsent, error=error)

    async def _fail(
        self,
        problem: Problem,
        wait: timedelta,
        *,
        unsent: bool = False,
        error: Exception | None = None,
    ) -> None:
        feed = self.kind.feed
        is_shut_out = problem in (Problem.CHANNEL_GONE, Problem.NO_PERMISSION)
        if is_shut_out and feed and not self.settings.channel_of(feed):
            problem = Problem.NO_CHANNEL
        self._log(f"waits ({problem})", error)
        self._note(host_fault=is_hosts_fault(problem, error))
        cleared = {"unsure_from": None, "unsure_until": None} if unsent else {}
        async with self.db.write(self.server) as conn:
            now = self.clock()
            await posts.change(conn, self.post, details=self.post.details, **cleared)
            await outcomes.failed(
                conn, self.server, self.post, problem, self.channel_id, now, now + wait
            )

    def _backoff(self, first: int, longest: int) -> timedelta:
        return timedelta(seconds=min(first * 2 ** min(self.post.failures, 10), longest))

    def _log(self, what: str, error: BaseException | None) -> None:
        cause = f": {refusal_details(error)}" if error else ""
        log.warning("A %s post in server %s %s%s", self.post.kind, self.guild.id, what, cause)
