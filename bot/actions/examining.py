"""What the transcripts say of a statement on its way to the gate. Nothing here writes."""

from dataclasses import dataclass, replace
from typing import Any

from bot.actions import checking, guards
from bot.actions.checking import Evidence
from bot.checks.finding import Attribution, Finding, Quotation, is_distinctive
from bot.checks.labels import is_fuller, names_nobody
from bot.domain.servers import Actor, Server
from bot.domain.statements import Basis, Objection, Statement
from bot.queries import wording
from bot.store import sources, speakers
from bot.store.database import Database
from bot.store.sources import Source
from bot.store.transcripts import Entry


@dataclass(frozen=True, slots=True)
class Lead:
    """A source that the statement does not cite, but that has its words or much of its title."""

    source: Source
    finding: Finding | None = None

    @property
    def is_worth_citing(self) -> bool:
        return self.finding is None or self.finding.quotation is Quotation.VERBATIM

    @property
    def edits(self) -> dict[str, Any]:
        """What files a statement under this source, and under the speaker that it has there."""
        edits: dict[str, Any] = {"source": self.source.title}
        if self.finding and self.finding.contradicts and (speaker := sole_speaker(self.finding)):
            edits |= {"speaker": speaker, "speaker_member": None}
        return edits


@dataclass(frozen=True, slots=True)
class Ruling:
    statement: Statement
    # Against the statement's own source.
    finding: Finding | None = None
    lead: Lead | None = None
    # Why it needs a curator's override, in plain words.
    concerns: tuple[str, ...] = ()

    @property
    def telling(self) -> Finding | None:
        return self.finding or (self.lead.finding if self.lead else None)

    @property
    def objection(self) -> Objection | None:
        return self.telling.objection if self.telling else None

    @property
    def reason(self) -> str | None:
        """The objection in words, unless a curator has already overridden it."""
        if not self.telling or self.objection in (None, self.statement.override):
            return None
        title = self.lead.source.title if self.lead else self.statement.source
        return wording.objection(self.telling, title or "")


async def examine(db: Database, actor: Actor, evidence: Evidence, statement: Statement) -> Ruling:
    """Against its source's transcript or, if that source is not on file, against any that fit."""
    if entry := evidence.titled(statement.source):
        return await against_source(db, actor.server, evidence, entry, statement)
    if statement.source:
        return await _by_part_of_title(db, actor, evidence, statement, statement.source)
    # A member's own prediction is theirs, whoever else has said the same.
    if statement.attribution_basis is Basis.SPEAKER or not evidence.entries:
        return Ruling(statement)
    return Ruling(statement, lead=await _search(db, actor.server, evidence, statement))


async def against_source(
    db: Database, server: Server | None, evidence: Evidence, entry: Entry, statement: Statement
) -> Ruling:
    """A missing speaker, or a first name alone, is completed from the transcript."""
    finding = await evidence.check(db, entry, statement)
    if name := await _fuller_name(db, server, statement, finding):
        statement = replace(statement, speaker=name, speaker_id=None)
        finding = await evidence.check(db, entry, statement)
    return Ruling(checking.with_finding(guards.citing(statement, entry.source), finding), finding)


def sole_speaker(finding: Finding | None) -> str | None:
    """Who said the very words, if the transcript names one person."""
    if not finding or finding.quotation is not Quotation.VERBATIM or finding.is_stitched:
        return None
    unnamed = finding.attribution is Attribution.UNLABELLED or names_nobody(finding.speaker)
    return None if unnamed else finding.speaker


async def _fuller_name(
    db: Database, server: Server | None, statement: Statement, finding: Finding
) -> str | None:
    typed, heard = statement.speaker, sole_speaker(finding)
    if not heard or statement.speaker_member or finding.contradicts:
        return None
    if typed and not is_fuller(heard, typed):
        return None
    if server:
        async with db.read() as conn:
            if on_file := await speakers.established(conn, server, heard):
                return None if on_file[0].member else on_file[0].name
            if typed and await speakers.established(conn, server, typed):
                return None  # The server knows them by the short name.
    return heard.title() if heard.isupper() and " " in heard else heard


async def _by_part_of_title(
    db: Database, actor: Actor, evidence: Evidence, statement: Statement, part: str
) -> Ruling:
    async with db.read() as conn:
        if await sources.titled(conn, actor.server, part, withdrawn_too=True):
            return Ruling(statement)
        similar = await sources.matching(conn, actor.server, part)
    entries = await checking.likeliest(db, actor.server, evidence.resembling(part), statement.quote)
    tried = [(entry, await evidence.check(db, entry, statement)) for entry in entries]
    if not tried:
        similar = [one for one in similar if checking.is_part_of(part, one.title)]
        return Ruling(statement, lead=Lead(similar[0]) if len(similar) == 1 else None)
    entry, finding = max(tried, key=lambda pair: pair[1].rank)
    if finding.quotation is Quotation.NOT_FOUND:
        return Ruling(statement, lead=Lead(entry.source, finding))
    return await against_source(db, actor.server, evidence, entry, statement)


async def _search(
    db: Database, server: Server, evidence: Evidence, statement: Statement
) -> Lead | None:
    """The one transcript that bears the statement out or, if none does, one that contradicts it."""
    if not is_distinctive(statement.quote):
        return None
    entries = await checking.likeliest(db, server, evidence.entries, statement.quote)
    found = [(entry, await evidence.check(db, entry, statement)) for entry in entries]
    if agreeing := [pair for pair in found if not pair[1].contradicts]:
        return Lead(agreeing[0][0].source, agreeing[0][1]) if len(agreeing) == 1 else None
    entry, finding = max(found, key=lambda pair: pair[1].rank)
    telling = finding.quotation is Quotation.VERBATIM or (
        finding.quotation is Quotation.DIFFERS and is_distinctive(statement.quote, near_miss=True)
    )
    return Lead(entry.source, finding) if telling else None
