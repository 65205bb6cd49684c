"""Checking quotes against a server's transcripts, off the event loop."""

import re
from collections import OrderedDict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from bot.actions.workers import in_worker
from bot.checks import sketches
from bot.checks.finding import Attribution, Finding, Quotation, Wordless, check
from bot.checks.transcript import Transcript
from bot.domain.errors import Refusal
from bot.domain.markup import SPOILER
from bot.domain.revising import without_transcript
from bot.domain.servers import Server
from bot.domain.statements import Basis, State, Statement
from bot.domain.text import name_key, shorten
from bot.store import sources, speakers, transcripts
from bot.store.database import Connection, Database
from bot.store.speakers import Identity, Person
from bot.store.transcripts import Entry

# About fifteen three-hour transcripts, in some 20 MB.
_CACHED_TOKENS = 500_000
_MOST_SEARCHED, _NEARLY_AS_LIKELY, _SKETCHES_AT_ONCE = 4, 0.7, 100
_prepared: OrderedDict[str, Transcript] = OrderedDict()


@dataclass(frozen=True, slots=True)
class Result:
    finding: Finding
    source: sources.Source


@dataclass(frozen=True)
class Evidence:
    """All that a check depends on besides the statement. If it changes, so may the finding."""

    entries: list[Entry] = field(default_factory=list)
    aliases: list[tuple[Person, Person]] = field(default_factory=list)
    # Transcripts that an import is about to store, by digest.
    brought: Mapping[str, bytes] = field(default_factory=dict, compare=False)

    @cached_property
    def _by_title(self) -> dict[str, Entry]:
        return {name_key(entry.source.title): entry for entry in self.entries}

    @cached_property
    def _spellings(self) -> dict[Identity, list[str]]:
        groups: dict[Identity, list[str]] = {}
        for alias, target in self.aliases:
            group = groups.setdefault(speakers.identity(*target), [target[0]])
            group.append(alias[0])
            groups[speakers.identity(*alias)] = group
        return groups

    def titled(self, title: str | None) -> Entry | None:
        return self._by_title.get(name_key(title)) if title and self.entries else None

    def resembling(self, part: str) -> list[Entry]:
        return [entry for entry in self.entries if is_part_of(part, entry.source.title)]

    def other_names(self, name: str | None, member: int | None = None) -> list[str]:
        return self._spellings.get(speakers.identity(name, member), []) if name else []

    async def check(self, db: Database, entry: Entry, statement: Statement) -> Finding:
        aliases = self.other_names(statement.speaker, statement.speaker_member)
        packed = self.brought.get(entry.summary.digest)
        try:
            return await against(db, entry, statement.quote, statement.speaker, aliases, packed)
        except Wordless:
            return Finding(Quotation.NOT_FOUND, statement.speaker)


async def evidence_of(conn: Connection, server: Server) -> Evidence:
    entries = await transcripts.entries(conn, server)
    return Evidence(entries, await speakers.aliases(conn, server))


def is_part_of(part: str, title: str) -> bool:
    """True of "stand" in "The Standup", but not of "Episode 1" in "Episode 12"."""
    return bool(re.search(rf"(?<!\w){re.escape(name_key(part))}(?!\d)", name_key(title)))


def changed_meanwhile() -> Refusal:
    return Refusal("A transcript or a speaker's name has just been changed. Try again.")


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
    db: Database,
    server: Server,
    quote: str,
    speaker: str | None,
    source: str | None,
    member: int | None = None,
) -> Result:
    """The best finding in one source, or in any."""
    async with db.read() as conn:
        evidence = await evidence_of(conn, server)
        entries = [await entry_for(conn, server, source)] if source else evidence.entries
    if not entries:
        raise Refusal(
            "This server has no transcripts to check against. A curator can add one with "
            "/source add."
        )
    results, aliases = [], evidence.other_names(speaker, member)
    for entry in await likeliest(db, server, entries, quote):
        results.append(Result(await against(db, entry, quote, speaker, aliases), entry.source))
        if results[-1].finding.passed and not results[-1].finding.caveats:
            break
    return max(results, key=lambda result: result.finding.rank)


async def likeliest(db: Database, server: Server, entries: list[Entry], quote: str) -> list[Entry]:
    """The few transcripts that have the most of the quote's runs of words."""
    if len(entries) <= _MOST_SEARCHED:
        return entries
    runs, scores = sketches.runs_of(quote), dict[int, float]()
    for start in range(0, len(entries), _SKETCHES_AT_ONCE):
        some = entries[start : start + _SKETCHES_AT_ONCE]
        stored = await sketched(db, server, some)
        scores |= await in_worker(partial(_scored, stored, runs))
    ranked = sorted(entries, key=lambda entry: -scores[entry.source.id])[:_MOST_SEARCHED]
    best = scores[ranked[0].source.id]
    return [entry for entry in ranked if scores[entry.source.id] >= best * _NEARLY_AS_LIKELY]


def _scored(stored: Mapping[int, bytes], runs: list[int]) -> dict[int, float]:
    return {source_id: sketches.share_found(one, runs) for source_id, one in stored.items()}


async def sketched(db: Database, server: Server, entries: list[Entry]) -> dict[int, bytes]:
    """Each transcript's sketch, by source id. One that is missing is made and stored."""
    async with db.read() as conn:
        stored = await transcripts.sketches(conn, [entry.source.id for entry in entries])
    for entry in entries:
        if entry.source.id not in stored:
            sketch = await in_worker(partial(sketches.sketch_of, await prepared(db, entry)))
            async with db.write(server) as conn:
                await transcripts.set_sketch(conn, entry, sketch)
            stored[entry.source.id] = sketch
    return stored


async def finding_for(db: Database, server: Server, statement: Statement) -> Finding | None:
    """None unless the statement's source has a transcript."""
    async with db.read() as conn:
        evidence = await evidence_of(conn, server)
    entry = evidence.titled(statement.source)
    return await evidence.check(db, entry, statement) if entry else None


async def context_of(db: Database, server: Server, statement: Statement) -> Finding:
    if SPOILER in statement.quote:
        raise Refusal(f"The transcript around #{statement.number} would give its spoiler away.")
    finding = await finding_for(db, server, statement)
    if not (finding and finding.surroundings):
        raise Refusal(f"#{statement.number} is in no transcript that this server has now.")
    return finding


async def against(
    db: Database,
    entry: Entry,
    quote: str,
    speaker: str | None,
    aliases: Collection[str] = (),
    packed: bytes | None = None,
) -> Finding:
    transcript = await prepared(db, entry, packed)
    found = await in_worker(lambda: check(transcript, quote, speaker, entry.summary.names, aliases))
    return replace(found, machine_transcribed=entry.summary.machine_made)


def with_finding(statement: Statement, finding: Finding | None) -> Statement:
    """Record what the transcript bore out, and nothing that it did not."""
    if not finding:
        return statement
    new = without_transcript(statement)
    if finding.quotation is Quotation.VERBATIM:
        new = replace(new, quotation_basis=Basis.TRANSCRIPT)
    if not finding.contradicts:
        at = statement.at_seconds if finding.at_seconds is None else int(finding.at_seconds)
        new = replace(new, at_seconds=at)
        if finding.attribution is Attribution.CONFIRMED:
            new = replace(new, attribution_basis=Basis.TRANSCRIPT)
    vouched = Basis.CURATOR in (new.quotation_basis, new.attribution_basis)
    objection = finding.objection
    answered = objection is statement.override
    is_out = statement.state in (State.LISTED, State.SHELVED)
    return replace(
        new,
        machine_transcribed=finding.machine_transcribed and finding.span is not None,
        vouched_by=new.vouched_by if vouched else None,
        override=objection if answered else None,
        doubt=objection if is_out and not answered else None,
    )


async def prepared(db: Database, entry: Entry, packed: bytes | None = None) -> Transcript:
    digest = entry.summary.digest
    if transcript := _prepared.get(digest):
        _prepared.move_to_end(digest)
        return transcript
    if packed is None:
        async with db.read() as conn:
            packed = await transcripts.packed(conn, entry)
    if packed is None:
        raise changed_meanwhile()
    transcript = _prepared[digest] = await in_worker(lambda: Transcript(transcripts.unpack(packed)))
    while len(_prepared) > 1 and sum(len(one.words) for one in _prepared.values()) > _CACHED_TOKENS:
        _prepared.popitem(last=False)
    return transcript
