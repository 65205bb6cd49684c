"""Sending a transcript's predictions and claims to review."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.actions import checking, excerpting, gate, guards
from bot.actions.workers import in_worker
from bot.domain.language_model import LanguageModel
from bot.domain.servers import Actor
from bot.domain.statements import MACHINE_FIELDS, Statement
from bot.proposing import rules
from bot.proposing.model import choose
from bot.proposing.proposals import USUAL_COUNT, Proposal, Request
from bot.store import statements
from bot.store.database import Connection, Database
from bot.store.sources import Source
from bot.store.transcripts import Entry

# Asked for beyond the count, in place of those that the gate leaves out.
_SPARES = 5


@dataclass(frozen=True, slots=True)
class Suggested:
    entry: Entry
    statements: list[Statement]
    remarks: list[str]


async def suggest(
    db: Database,
    actor: Actor,
    source_id: int,
    count: int = USUAL_COUNT,
    *,
    also: Callable[[Connection, Suggested], Awaitable[object]] | None = None,
    model: LanguageModel | None = None,
) -> Suggested:
    """Nothing that is on file is proposed, so neither is what a curator rejected."""
    async with db.read() as conn:
        taken = [one.quote for one in await statements.of_source(conn, source_id)]
    entry = await excerpting.by_id(db, actor.server, source_id)
    transcript = await checking.prepared(db, entry)
    request = Request(entry.source.published, None, count + _SPARES, entry.summary.names, taken)
    proposals = await in_worker(partial(rules.propose, transcript, request))
    if model:
        proposals = await choose(model, transcript, request, proposals, in_worker)
        entry = await excerpting.by_id(db, actor.server, source_id)  # Minutes may have passed.
    async with db.read() as conn:
        evidence = await checking.evidence_of(conn, actor.server)
    wanted = [as_statement(one, entry.source) for one in proposals.best_first]
    stored = await gate.propose(
        db,
        actor,
        wanted,
        evidence,
        count=count,
        also=also and (lambda conn, new: also(conn, Suggested(entry, new, proposals.remarks))),
    )
    return Suggested(entry, stored, proposals.remarks)


def as_statement(proposal: Proposal, source: Source) -> Statement:
    filled = {name: value for name in MACHINE_FIELDS if (value := getattr(proposal, name))}
    statement = Statement(
        quote=proposal.quote,
        speaker=proposal.speaker,
        model_labelled=proposal.model_labelled,
        machine_filled=" ".join(filled) or None,
        proposed=True,
        **filled,
    )
    return guards.citing(statement, source)


async def has_proposals(db: Database, source_id: int) -> bool:
    async with db.read() as conn:
        return any(one.proposed for one in await statements.of_source(conn, source_id))
