"""A followed podcast, its episodes, and how one is known again in a feed that has changed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from bot.domain.text import name_key

POLL_EVERY, LONGEST_WAIT = timedelta(hours=1), timedelta(days=1)
MOST_BACK = 50
MOST_TRIES = 12


@dataclass(frozen=True, slots=True)
class Item:
    """An episode as its feed gives it."""

    title: str
    guid: str | None = None
    link: str | None = None
    published: datetime | None = None
    audio: str | None = None
    # The most useful format first.
    transcripts: list[str] = field(default_factory=list)
    people: list[str] = field(default_factory=list)

    @property
    def marks(self) -> list[Hashable]:
        """Any one of these may change, as when a show moves to another host."""
        marks = {
            "guid": self.guid,
            "audio": self.audio,
            "title": (name_key(self.title), self.published and self.published.date()),
        }
        return [(name, mark) for name, mark in marks.items() if mark]


@dataclass(frozen=True, slots=True)
class Show:
    title: str
    newest_first: list[Item]


class Stage(StrEnum):
    # From before the server followed the show.
    PASSED = "passed"
    TRANSCRIPT = "transcript"
    # It has no transcript yet. Speech to text takes it, if the host has that.
    AUDIO = "audio"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Podcast:
    id: int
    url: str
    title: str
    # An episode that turns up with an earlier date is from the archive.
    since: datetime | None
    # Where it was followed: the curators' message goes there if no channel is set.
    channel_id: int | None
    etag: str | None
    modified: str | None
    read_at: datetime
    attempt_at: datetime
    failures: int
    problem: str | None


@dataclass(frozen=True, slots=True)
class Episode:
    id: int
    podcast_id: int
    item: Item
    stage: Stage
    source_id: int | None
    attempt_at: datetime | None
    # Counted as each begins, so that a crash counts too. It also tells one claim from the next.
    tries: int
    problem: str | None


def retry_after(failures: int, first: timedelta = POLL_EVERY) -> timedelta:
    return min(first * (1 << min(failures, 12)), LONGEST_WAIT)


def paired(items: Sequence[Item], known: Sequence[Episode]) -> list[tuple[Item, Episode | None]]:
    """Each item once, with the episode that it is. A mark that several share tells nothing."""
    distinct = list({(one.marks[-1], one.audio): one for one in items}.values())
    in_feed = Counter(mark for one in distinct for mark in one.marks)
    on_file = Counter(mark for one in known for mark in one.item.marks)
    by_mark = {mark: one for one in known for mark in one.item.marks if on_file[mark] == 1}
    unchanged = {tuple(one.item.marks): one for one in known}

    def episode_of(item: Item) -> Episode | None:
        telling = (by_mark.get(mark) for mark in item.marks if in_feed[mark] == 1)
        return unchanged.get(tuple(item.marks)) or next(filter(None, telling), None)

    return [(one, episode_of(one)) for one in distinct]
