"""A Discord server as the rules see it, and the member who is acting in it."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum
from zoneinfo import ZoneInfo

SUBMISSIONS_AN_HOUR = 10
CURATORS_ONLY = (
    "Only curators can do that. It takes Manage Messages, or the role set with /setup curators."
)


class Rank(IntEnum):
    MEMBER = 0
    CURATOR = 1
    ADMIN = 2


@dataclass(frozen=True, slots=True)
class Server:
    id: int
    guild_id: int
    timezone: str
    next_number: int
    # None until the first command adds the starter collection.
    starter: bool | None
    curator_role_id: int | None
    removed_at: datetime | None
    # In Unix seconds, while a large change is being made in slices.
    busy_until: float | None = None
    # None until a bot has been in it, as after an import on the command line.
    application_id: int | None = None
    # Whether members' wall quotes wait for a curator, and how many they may add in an hour.
    member_review: bool = True
    member_hourly: int | None = None

    @property
    def hourly_limit(self) -> int:
        return self.member_hourly or SUBMISSIONS_AN_HOUR

    def is_foreign_to(self, application_id: int | None) -> bool:
        """Whether it belongs to another application, whose bot has not left it."""
        return self.application_id not in (None, application_id) and not self.removed_at

    @property
    def is_unclaimed(self) -> bool:
        """Whether it goes to the next bot that finds itself there."""
        return self.application_id is None or self.removed_at is not None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def date_at(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()


@dataclass(frozen=True, slots=True)
class Actor:
    """Who acts, where and when. `member` is None on the command line."""

    server: Server
    member: int | None
    rank: Rank
    now: datetime
    # Their display name while none is on file. It is stored with the first thing that they add.
    unfiled_name: str | None = None

    @property
    def today(self) -> date:
        return self.server.date_at(self.now)

    @property
    def is_curator(self) -> bool:
        return self.rank >= Rank.CURATOR
