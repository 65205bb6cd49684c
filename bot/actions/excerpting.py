"""Working from a transcript's sentences: paging through them, and cutting a quote from them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from bot.actions import checking, guards
from bot.actions.workers import in_worker
from bot.checks.finding import Finding
from bot.checks.labels import names_nobody
from bot.domain.errors import Refusal
from bot.domain.servers import Server
from bot.domain.statements import Statement
from bot.domain.text import name_key, shorten
from bot.domain.transcripts import UNLABELLED
from bot.proposing.reshaping import Move, reshapings
from bot.proposing.sentences import Sentence, joined, sentences_of
from bot.store import transcripts
from bot.store.database import Database
from bot.store.transcripts import Entry

PAGE_SIZE = 10
_SHOWN_BEFORE_A_MATCH = 2


@dataclass(frozen=True, slots=True)
class Reading:
    entry: Entry
    sentences: list[Sentence]
    shown: range
    search: str
    # The numbers of the sentences that have the searched words.
    matches: list[int]

    @property
    def next_match(self) -> int | None:
        """Where the page with the next match begins, going round to the first."""
        later = [n for n in self.matches if n >= self.shown.stop]
        elsewhere = later or [n for n in self.matches if n < self.shown.start]
        return _page_around(elsewhere[0]) if elsewhere else None


@dataclass(frozen=True, slots=True)
class Aids:
    """What a draft's transcript offers the curator."""

    moves: dict[Move, str] = field(default_factory=dict)
    people: list[str] = field(default_factory=list)
    # The label of the voice, if it has one that names nobody.
    voice: str | None = None
    recording: str | None = None


async def titled(db: Database, server: Server, typed: str) -> Entry:
    async with db.read() as conn:
        return await checking.entry_for(conn, server, typed)


async def by_id(db: Database, server: Server, source_id: int) -> Entry:
    async with db.read() as conn:
        if found := await transcripts.entries(conn, server, source_id):
            return found[0]
    raise Refusal("That transcript has been removed. Add it again with /source add.")


async def read(db: Database, entry: Entry, search: str, start: int | None = None) -> Reading:
    """Without a start, it opens at the first match."""
    sentences = await in_worker(partial(sentences_of, await checking.prepared(db, entry)))
    terms = name_key(search).split()
    matches = await in_worker(
        lambda: [
            n
            for n, one in enumerate(sentences if terms else ())
            if all(term in name_key(one.text) for term in terms)
        ]
    )
    if terms and not matches:
        raise Refusal(
            f"No sentence of “{shorten(entry.source.title, 80)}” has “{search}”. Try fewer words."
        )
    if start is None:
        start = _page_around(matches[0]) if matches else 0
    start = max(min(start, len(sentences) - 1), 0)
    return Reading(entry, sentences, range(len(sentences))[start:][:PAGE_SIZE], search, matches)


async def first_words(db: Database, entry: Entry) -> dict[str, str]:
    """For each label, the longest of its first few sentences, by which to tell who it is."""
    heard: dict[str, list[str]] = defaultdict(list)
    for one in await in_worker(partial(sentences_of, await checking.prepared(db, entry))):
        heard[one.label or UNLABELLED].append(one.text)
    return {label: max(texts[:5], key=len) for label, texts in heard.items()}


def _page_around(match: int) -> int:
    return max(match - _SHOWN_BEFORE_A_MATCH, 0)


async def cut(db: Database, entry: Entry, digest: str, chosen: Collection[int]) -> Statement:
    """From the first chosen sentence to the last. `digest` begins that of the page's transcript."""
    transcript = await checking.prepared(db, entry)
    run = (await in_worker(partial(sentences_of, transcript)))[min(chosen) : max(chosen) + 1]
    if not (run and entry.summary.digest.startswith(digest)):
        raise Refusal("That transcript has been replaced. Open it again with /source read.")
    if run[0].turn != run[-1].turn:
        raise Refusal("A quote has one speaker. Choose sentences from one turn.")
    name = entry.summary.names.get(run[0].label or "", run[0].label)
    statement = Statement(
        quote=joined(transcript, run), speaker=None if names_nobody(name) else name
    )
    return guards.citing(statement, entry.source)


async def aids_for(
    db: Database, server: Server, statement: Statement, finding: Finding | None
) -> Aids:
    if not (finding and finding.span):
        return Aids()
    async with db.read() as conn:
        entry = (await checking.evidence_of(conn, server)).titled(statement.source)
    if not entry:
        return Aids()
    transcript = await checking.prepared(db, entry)
    if finding.span[1] >= len(transcript.words):
        raise checking.changed_meanwhile()
    unnamed = names_nobody(finding.speaker) and not finding.is_stitched
    return Aids(
        await in_worker(partial(reshapings, transcript, *finding.span)),
        entry.summary.people if unnamed else [],
        finding.speaker if unnamed else None,
        entry.summary.recording,
    )
