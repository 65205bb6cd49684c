"""Posts that the bot owes a server, and the feeds that they belong to."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any

from bot.domain.schedule import DEFAULT_TIME, EVERY_DAY, Schedule
from bot.domain.servers import Server
from bot.domain.statements import Statement

# More due notices than this at once become one digest.
MOST_SINGLE_NOTICES = 3
# Nothing is planned further ahead than these, so anything beyond them is a wrong clock's doing.
FURTHEST_ATTEMPT = timedelta(hours=2)
FURTHEST_NOTICES = timedelta(days=2)
FURTHEST_DAILY = timedelta(days=11)


def latest_date(now: datetime) -> date:
    """No time zone is past this date."""
    return now.date() + timedelta(days=1)


class FeedName(StrEnum):
    DAILY = "daily"
    NOTICES = "notices"
    CURATORS = "curators"


class Pool(StrEnum):
    """Where the daily post is drawn from."""

    WALL = "wall"
    LEDGER = "ledger"
    BOTH = "both"

    def holds(self, statement: Statement) -> bool:
        return (statement.on_wall and self is not Pool.LEDGER) or (
            statement.in_ledger and self is not Pool.WALL
        )


class PostKind(StrEnum):
    DAILY = "daily"
    NOTICE = "notice"
    REMINDER = "reminder"
    MONTHLY = "monthly"
    VERDICT = "verdict"
    REVIEW = "review"
    ALERT = "alert"
    EPISODES = "episodes"
    APPROVAL = "approval"
    PREDICTION = "prediction"
    NUDGE = "nudge"

    @property
    def feed(self) -> FeedName | None:
        """For outside callers. Delivery reads what `bot.delivery.kinds` declares."""
        if self in (PostKind.ALERT, PostKind.APPROVAL):
            return None
        if self in (PostKind.REVIEW, PostKind.EPISODES):
            return FeedName.CURATORS
        return FeedName.DAILY if self is PostKind.DAILY else FeedName.NOTICES


DUE_KINDS = (PostKind.NOTICE, PostKind.REMINDER, PostKind.MONTHLY)


class Problem(StrEnum):
    CHANNEL_GONE = "channel-gone"
    NO_PERMISSION = "no-permission"
    REJECTED = "rejected"
    EMPTY_WALL = "empty-wall"
    UNCONFIRMED = "unconfirmed"
    UNREACHABLE = "unreachable"
    NO_THREAD = "no-thread"
    BUG = "bug"
    BAD_REQUEST = "bad-request"
    NO_CHANNEL = "no-channel"
    NO_HISTORY = "no-history"


@dataclass(frozen=True, slots=True)
class Feed:
    name: FeedName
    channel_id: int | None = None
    at: time = DEFAULT_TIME
    days: frozenset[int] = EVERY_DAY
    role_id: int | None = None
    thread: bool = False
    paused: bool = False
    next_at: datetime | None = None
    last_day: date | None = None
    last_number: int | None = None
    last_success_at: datetime | None = None
    problem: Problem | None = None
    problem_channel_id: int | None = None
    problem_at: datetime | None = None
    # The admins were told of the problem, and nothing has been posted since.
    alerted: bool = False
    pool: Pool = Pool.WALL

    def schedule(self, server: Server) -> Schedule:
        return Schedule(server.zone, self.at, self.days)

    def is_ahead_of(self, now: datetime) -> bool:
        """Whether it was last planned by a clock that was later than this one."""
        furthest = FURTHEST_DAILY if self.name is FeedName.DAILY else FURTHEST_NOTICES
        return bool(
            (self.next_at and self.next_at > now + furthest)
            or (self.last_day and self.last_day > latest_date(now))
        )


class Feeds(dict[FeedName, Feed]):
    """A server's feeds. One that was never set up reads as its defaults."""

    def __missing__(self, name: FeedName) -> Feed:
        return Feed(name)

    def channel_of(self, name: FeedName) -> int | None:
        """Curators' messages fall back on the notices channel, and notices on the daily one."""
        order = list(FeedName)
        fallbacks = reversed(order[: order.index(name) + 1])
        return next(filter(None, (self[one].channel_id for one in fallbacks)), None)

    @property
    def notices_channel(self) -> int | None:
        """Where due notices and verdicts go, or None while they go nowhere."""
        return None if self[FeedName.NOTICES].paused else self.channel_of(FeedName.NOTICES)


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    server_id: int
    kind: PostKind
    nonce: str
    details: dict[str, Any]
    owed_at: datetime
    expires_at: datetime | None
    attempt_at: datetime | None
    claims: int
    failures: int
    leased: bool
    unsure_from: datetime | None
    unsure_until: datetime | None
    channel_id: int | None
    message_id: int | None

    @property
    def marker(self) -> int:
        """The number by which the message is recognised in a channel's history."""
        return int(self.nonce, 16) % 2**30 + 2**30
