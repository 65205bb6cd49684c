"""Checking quotes against a server's transcripts, off the event loop."""

from collections import OrderedDict
from dataclasses import dataclass, replace

from bot.actions.workers import in_worker
from bot.checks.finding import Attribution, Finding, Quotation, check
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.servers import Server
from bot.domain.statements import Basis, Statement
from bot.domain.text import shorten
from bot.store import sources, transcripts
from bot.store.database import Connection, Database
from bot.store.transcripts import Entry

# About fifteen three-hour transcripts, in some 20 MB.
_CACHED_TOKENS = 500_000
_prepared: OrderedDict[str, Transcript] = OrderedDict()


@dataclass(frozen=True, slots=True)
class Result:
    finding: Finding
    source: sources.Source


async def entry_for(conn: Connection, server: Server, typed: str) -> Entry:
    found = [
        entry
        for source in await sources.matching(conn, server, typed)
        for entry in await transcripts.entries(conn, server, source.id)
    ]
    if len(found) != 1:
        problem = "More than one transcript fits" if found else "No transcript here is titled"
        raise Refusal(
            f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type; curators add "
            "them with /source add."
        )
    return found[0]


async def check_quote(
    db: Database, server: Server, quote: str, speaker: str | None, source: str | None
) -> Result:
    """The best finding in one source, or in any."""
    async with db.read() as conn:
        entries = (
            [await entry_for(conn, server, source)]
            if source
            else await transcripts.entries(conn, server)
        )
    if not entries:
        raise Refusal(
            "This server has no transcripts to check against. A curator can add one with "
            "/source add."
        )
    results = []
    for entry in entries:
        results.append(Result(await against(db, entry, quote, speaker), entry.source))
        if results[-1].finding.passed:
            break
    return max(results, key=lambda result: result.finding.rank)


async def finding_for(db: Database, server: Server, statement: Statement) -> Finding | None:
    """None unless the statement's source has a transcript."""
    if not statement.source:
        return None
    async with db.read() as conn:
        source = await sources.titled(conn, server, statement.source)
        entries = await transcripts.entries(conn, server, source.id) if source else []
    return await against(db, entries[0], statement.quote, statement.speaker) if entries else None


async def against(db: Database, entry: Entry, quote: str, speaker: str | None) -> Finding:
    transcript = await _prepare(db, entry)
    return await in_worker(lambda: check(transcript, quote, speaker, entry.summary.names))


def with_finding(statement: Statement, finding: Finding | None) -> Statement:
    """Record what the transcript bore out, and nothing that it did not."""
    if not finding or finding.quotation is not Quotation.VERBATIM:
        return statement
    confirmed = finding.attribution is Attribution.CONFIRMED
    attribution = Basis.TRANSCRIPT if confirmed else statement.attribution_basis
    return replace(
        statement,
        quotation_basis=Basis.TRANSCRIPT,
        attribution_basis=attribution,
        at_seconds=statement.at_seconds if finding.at_seconds is None else int(finding.at_seconds),
        vouched_by=statement.vouched_by if attribution is Basis.CURATOR else None,
    )


async def _prepare(db: Database, entry: Entry) -> Transcript:
    digest = entry.summary.digest
    if transcript := _prepared.get(digest):
        _prepared.move_to_end(digest)
        return transcript
    async with db.read() as conn:
        packed = await transcripts.packed(conn, entry)
    if packed is None:
        raise Refusal("That transcript has just been changed or removed. Try again.")
    transcript = _prepared[digest] = await in_worker(lambda: Transcript(transcripts.unpack(packed)))
    while len(_prepared) > 1 and sum(len(one.words) for one in _prepared.values()) > _CACHED_TOKENS:
        _prepared.popitem(last=False)
    return transcript
