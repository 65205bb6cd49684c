"""Checking a source's statements again, after its transcript or a name has changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from bot.actions import checking
from bot.actions.saving import RECHECKED, call_curators, store_change
from bot.actions.workers import in_worker
from bot.checks.finding import Finding
from bot.domain.errors import Refusal
from bot.domain.servers import Actor, Rank
from bot.domain.statements import State, Statement
from bot.store import statements, transcripts
from bot.store.database import Database
from bot.store.transcripts import Entry

_WRITES_AT_ONCE = 50


@dataclass(frozen=True, slots=True)
class Audit:
    """A transcript, and what it says of the statements that cite its source."""

    entry: Entry
    findings: list[tuple[Statement, Finding]]


async def audit(
    db: Database, actor: Actor, source_id: int, channel_id: int | None = None
) -> Audit | None:
    """Withdraws nothing: a listed statement that fails says so, and goes before the curators.

    The transcript stays marked as unchecked until this ends, so a crash only delays it.
    """
    async with db.read() as conn:
        evidence = await checking.evidence_of(conn, actor.server)
        citing = await statements.of_source(conn, source_id, shelved_too=True)
    if not (entry := next((one for one in evidence.entries if one.source.id == source_id), None)):
        return None
    await checking.sketched(db, actor.server, [entry])
    findings = {one.number: (one, await evidence.check(db, entry, one)) for one in citing}
    outdated = await in_worker(
        lambda: [
            one for one, found in findings.values() if checking.with_finding(one, found) != one
        ]
    )
    doubted = 0
    for start in range(0, len(outdated) + 1, _WRITES_AT_ONCE):
        async with db.write(actor.server) as conn:
            if await checking.evidence_of(conn, actor.server) != evidence:
                break
            some = [one.number for one in outdated[start : start + _WRITES_AT_ONCE]]
            for old in await statements.by_numbers(conn, actor.server, some):
                checked, finding = findings[old.number]
                if old.claim == checked.claim:  # Otherwise the gate has just checked it.
                    new = checking.with_finding(old, finding)
                    findings[old.number] = new, finding
                    await store_change(conn, actor, old, new, RECHECKED)
                    doubted += bool(new.doubt and not old.doubt and old.state is State.LISTED)
            if start + _WRITES_AT_ONCE > len(outdated):
                await transcripts.mark_checked(conn, source_id)
                if doubted:
                    await call_curators(conn, actor, channel_id, arrived=doubted)
    current = (State.LISTED, State.PENDING)
    return Audit(entry, [pair for pair in findings.values() if pair[0].state in current])


async def settle(db: Database, actor: Actor, channel_id: int | None = None) -> list[Audit]:
    """Audit each of the server's transcripts that is owed it."""
    async with db.read() as conn:
        owed = await transcripts.unchecked(conn, actor.server)
    audits = [await audit(db, actor, source_id, channel_id) for _, source_id in owed]
    return list(filter(None, audits))


async def settle_all(db: Database, now: datetime, is_ours: Callable[[int], bool]) -> None:
    """Finish the audits that a crash or an upgrade left owing."""
    async with db.read() as conn:
        owed = await transcripts.unchecked(conn)
    for server, source_id in owed:
        if is_ours(server.guild_id):
            with suppress(Refusal):  # It was replaced just now, and is being audited.
                await audit(db, Actor(server, None, Rank.ADMIN, now), source_id)
