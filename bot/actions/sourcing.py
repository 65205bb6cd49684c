"""Adding a transcript, naming its speakers and removing it."""

from dataclasses import dataclass, replace
from datetime import date

from bot.actions import checking
from bot.actions.curate import store_change
from bot.actions.workers import in_worker
from bot.checks.finding import Attribution, Finding, Quotation
from bot.checks.labels import names_nobody
from bot.checks.reading import read_transcript
from bot.domain.errors import Refusal
from bot.domain.servers import Actor
from bot.domain.statements import Basis, State, Statement, checked_text
from bot.domain.text import name_key, shorten
from bot.store import sources, statements, transcripts
from bot.store.database import Database
from bot.store.transcripts import Entry

# What a curator types to name the speech that carries no label.
UNLABELLED = "unlabelled"


@dataclass(frozen=True, slots=True)
class Audit:
    """A transcript, and what it says of the statements that cite its source."""

    entry: Entry
    findings: list[tuple[Statement, Finding]]


async def add(
    db: Database,
    actor: Actor,
    data: bytes,
    title: str,
    link: str | None,
    published: date | None,
    speaker: str | None,
) -> Audit:
    if not (name := checked_text("source", title)):
        raise Refusal("The title is empty. Give the name of the episode, talk or meeting.")
    link = checked_text("link", link)
    segments = await in_worker(lambda: read_transcript(data))
    summary, packed = await in_worker(lambda: transcripts.pack(segments, {}))
    if speaker := checked_text("speaker", speaker):
        if len([label for label in summary.labels if label]) > 1:
            raise Refusal(
                "This transcript has several speakers, and the speaker option is for a solo talk. "
                "Add it without, then name each label with /source label."
            )
        summary = replace(summary, names=dict.fromkeys(summary.labels, speaker))
    async with db.write(actor.server) as conn:
        if known := await sources.titled(conn, actor.server, name):
            name = known.title
        source_id = (await sources.ensure(conn, actor.server, [(name, link, published)]))[name]
        await sources.describe(conn, source_id, link, published)
        await transcripts.save(conn, source_id, summary, packed)
        [entry] = await transcripts.entries(conn, actor.server, source_id)
    return await _audit(db, actor, entry)


async def label(db: Database, actor: Actor, source: str, typed: str, speaker: str) -> Audit:
    if not (name := checked_text("speaker", speaker)) or names_nobody(name):
        raise Refusal("That names nobody. Give the speaker's own name.")
    async with db.write(actor.server) as conn:
        entry = await checking.entry_for(conn, actor.server, source)
        labels = entry.summary.labels
        chosen = [one for one in labels if name_key(one or UNLABELLED) == name_key(typed)]
        if not chosen:
            offered = shorten(", ".join(one or UNLABELLED for one in labels), 300)
            raise Refusal(
                f"That transcript has no label “{shorten(typed, 80)}”. It has: {offered}."
            )
        names = entry.summary.names | dict.fromkeys(chosen, name)
        await transcripts.set_names(conn, entry.source.id, names)
    return await _audit(db, actor, replace(entry, summary=replace(entry.summary, names=names)))


async def remove(db: Database, actor: Actor, source: str) -> Entry:
    """Statements keep the source, and the checks that they passed."""
    async with db.write(actor.server) as conn:
        entry = await checking.entry_for(conn, actor.server, source)
        await transcripts.remove(conn, entry.source.id)
        await sources.drop_unused(conn, actor.server)
        return entry


async def _audit(db: Database, actor: Actor, entry: Entry) -> Audit:
    async with db.read() as conn:
        citing = await statements.of_source(conn, entry.source.id)
    findings = [
        (one, await _finding(db, entry, one)) for one in citing if one.state is not State.WITHDRAWN
    ]
    async with db.write(actor.server) as conn:
        current = {one.number: one for one in await statements.of_source(conn, entry.source.id)}
        for old, finding in findings:
            new = checking.with_finding(_without_refuted(old, finding), finding)
            if new != old and current.get(old.number) == old:
                await store_change(conn, actor, old, new, "rechecked")
    return Audit(entry, findings)


async def _finding(db: Database, entry: Entry, statement: Statement) -> Finding:
    try:
        return await checking.against(db, entry, statement.quote, statement.speaker)
    except Refusal:  # A quote with no words in it must not stop the others.
        return Finding(Quotation.NOT_FOUND, statement.speaker)


def _without_refuted(statement: Statement, finding: Finding) -> Statement:
    """A match against an earlier transcript or label is not claimed once it no longer holds."""
    if (
        statement.quotation_basis is Basis.TRANSCRIPT
        and finding.quotation is not Quotation.VERBATIM
    ):
        statement = replace(statement, quotation_basis=None)
    if (
        statement.attribution_basis is Basis.TRANSCRIPT
        and finding.attribution is not Attribution.CONFIRMED
    ):
        statement = replace(statement, attribution_basis=None)
    return statement
