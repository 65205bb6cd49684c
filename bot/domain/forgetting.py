"""Who must not be quoted, and what is left of a record once a member is forgotten."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from bot.domain.scores import Forecast
from bot.domain.statements import MEMBER_FIELDS, NO_PROMPT, Change, Statement
from bot.domain.text import digest, name_key


def name_digest(name: str) -> str:
    return digest(name_key(name).removeprefix("@"))


def without_member(before: Mapping[str, Any], member: int) -> dict[str, Any]:
    """A history line's earlier values, less the member's id, name and words."""
    theirs = ("speaker", "quote") if before.get("speaker_member") == member else ()
    return {name: value for name, value in before.items() if value != member and name not in theirs}


@dataclass(frozen=True)
class Wishes:
    """What a server's members have asked for."""

    # The digests of each one's names.
    opted_out: Mapping[int, Sequence[str]] = field(default_factory=dict)
    # When, by the digest of each one's id.
    forgotten: Mapping[str, datetime] = field(default_factory=dict)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(name for names in self.opted_out.values() for name in names)

    def objectors(self, statement: Statement) -> set[int]:
        """The members who opted out, and whom this statement quotes by id or by name."""
        if statement.speaker_member or not (statement.speaker and self._names):
            return self.opted_out.keys() & {statement.speaker_member}
        if (name := name_digest(statement.speaker)) not in self._names:
            return set()
        return {member for member, names in self.opted_out.items() if name in names}

    def forgot(self, member: object, at: datetime | None) -> bool:
        """Whether something of this member's, from this time, was deleted at their wish."""
        when = self.forgotten.get(digest(member)) if member and self.forgotten else None
        return when is not None and (at is None or at <= when)

    def scrubbed(
        self, one: Statement, history: Sequence[Change], forecasts: Sequence[Forecast]
    ) -> tuple[Statement, list[Change], list[Forecast]]:
        """A record from a file, as `forget` would have left it."""
        times = {"vouched_by": one.listed_at, "resolved_by": one.resolved_at}
        gone: dict[str, Any] = {
            name: None
            for name in MEMBER_FIELDS
            if self.forgot(getattr(one, name), times.get(name, one.created_at))
        }
        if "submitted_by" in gone:
            gone["shown_whole"] = True
        if "prompt_member" in gone:
            gone |= NO_PROMPT
        kept = [odds for odds in forecasts if not self.forgot(odds.member, odds.at)]
        return replace(one, **gone), list(map(self._scrubbed_change, history)), kept

    def _scrubbed_change(self, change: Change) -> Change:
        before = change.before
        for name in MEMBER_FIELDS:
            if self.forgot(member := change.before.get(name), change.at):
                before = without_member(before, member or 0)
        by = None if self.forgot(change.by, change.at) else change.by
        return replace(change, by=by, before=before)
