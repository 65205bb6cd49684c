"""What each kind of post declares, and what it is given and gives back when it is written."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bot.domain.posts import Feed, FeedName, Feeds, Post, PostKind, Problem
from bot.domain.servers import Server
from bot.store.database import Connection
from bot.ui.parts import Card


class Blocked(Exception):
    """The post is still owed, but cannot be sent until someone mends something."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Letter:
    card: Card
    role_id: int | None = None
    # Choices made while composing, which a retry must repeat.
    details: dict[str, Any] = field(default_factory=dict)
    # Those who asked to be pinged by it.
    members: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Desk:
    """A post is written from the database at the moment of sending."""

    conn: Connection
    server: Server
    post: Post
    now: datetime
    settings: Feeds = field(default_factory=Feeds)
    server_name: str = ""
    web_url: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    name: PostKind
    # The feed whose channel, pause and troubles are this post's. None reaches the admins any way.
    feed: FeedName | None
    # The feeds whose channel serves, in this order, while its own has none.
    fallback: tuple[FeedName, ...]
    # None if the post is no longer worth sending.
    write: Callable[[Desk], Awaitable[Letter | None]]
    # For a post that is edited as its statements change: its card now, and whether it needs one.
    redraw: Callable[[Desk], Awaitable[Card]] | None = None
    is_outdated: Callable[[Desk], Awaitable[bool]] | None = None
    # What to record once it counts as sent.
    posted: Callable[[Desk], Awaitable[None]] | None = None
    # What its feed keeps of it then.
    remembered: Callable[[Post], dict[str, Any]] = lambda _post: {}
    # The name of a thread to open under it, if its feed asks for one.
    thread: Callable[[Post], str] | None = None
    # For a direct message: the member who gets it.
    recipient: Callable[[Desk], Awaitable[int | None]] | None = None

    def channel(self, settings: Feeds, post: Post) -> int | None:
        """Last of all comes the channel in which it was caused, if the post records one."""
        chosen = (settings[name].channel_id for name in (self.feed, *self.fallback) if name)
        return next(filter(None, chosen), None) or post.details.get("fallback_channel")


def ping(feed: Feed) -> str | None:
    return f"<@&{feed.role_id}>" if feed.role_id else None
