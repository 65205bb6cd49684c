"""Taking an import back, without losing anyone's later work or showing anything that is hidden."""

from dataclasses import dataclass, replace

from bot.actions import auditing, starter
from bot.actions.saving import settle_calls, store_change
from bot.domain.dates import spell
from bot.domain.errors import Refusal, ask
from bot.domain.servers import Actor
from bot.domain.statements import State
from bot.domain.text import counted
from bot.store import (
    batches,
    clearing,
    member_names,
    merges,
    posts,
    sources,
    speakers,
    statements,
    transcripts,
)
from bot.store.batches import Batch
from bot.store.database import Connection, Database
from bot.store.stretches import Stretch, long_write


@dataclass(frozen=True, slots=True)
class Undone:
    batch: Batch
    deleted: int
    # Statements that someone had worked on, and that were withdrawn instead.
    kept: int
    starter: int
    transcripts: int
    merges: int


async def undo(db: Database, actor: Actor, number: int | None) -> tuple[Batch, int, int]:
    """Returns the batch, how many statements were deleted, and how many only withdrawn."""
    undone = await take_back(db, actor, number)
    return undone.batch, undone.deleted, undone.kept


async def take_back(
    db: Database, actor: Actor, number: int | None, *, agreed: str | None = None
) -> Undone:
    server = actor.server
    async with long_write(db, server) as stretch:
        conn = stretch.conn
        if not (found := await batches.latest(conn, server, number)):
            which = "no import" if number is None else f"no import number {number}"
            raise Refusal(f"There is {which} to undo. The batch option lists those that can be.")
        batch = found[0]
        if number is None and batch.number != await batches.last_number(conn, server):
            ask(
                f"The latest import is undone already. This takes back import {batch.number} "
                f"({batch.name}, {spell(server.date_at(batch.created_at))}), with its "
                f"{counted(await batches.size(conn, batch), 'statement')}.",
                "Take it back",
                agreed,
            )
        undone = await remove(stretch, actor, batch)
    await auditing.settle(db, actor)
    return undone


async def remove(stretch: Stretch, actor: Actor, batch: Batch) -> Undone:
    """Doing it again finishes it."""
    conn, server = stretch.conn, actor.server
    stretch.if_cut_short(job="undo", batch_id=batch.id, by=actor.member)
    await batches.mark_undone(conn, batch)
    kept = await batches.built_upon(conn, batch)
    for old in kept:
        if old.state is not State.SHELVED:
            withdrawn = replace(old, state=State.WITHDRAWN, doubt=None)
            await store_change(conn, actor, old, withdrawn, "withdrew")
            await stretch.breathe()
    await posts.redraw_batch(conn, batch.id, actor.now)
    deleted = await clearing.untouched_rows(stretch, batch)
    brought = await transcripts.left_by(conn, server, batch.id, batch.next_number or 0)
    for source_id in brought:
        await transcripts.withdraw(conn, source_id)
        await stretch.breathe()
    for speaker_id in await merges.targets_of(conn, server, batch.id):
        await transcripts.mark_unchecked(conn, speaker_id)
    unmerged = await merges.take_back(conn, server, batch.id)
    await clearing.unused_names(stretch, server)
    await member_names.drop_unused(conn, server)
    await settle_calls(conn, server, actor.now)
    reset = await _reset_starter(conn, actor, batch)
    return Undone(batch, deleted, len(kept), reset, len(brought), unmerged)


async def _reset_starter(conn: Connection, actor: Actor, batch: Batch) -> int:
    """One that the import hid stays hidden, for a curator to restore."""
    shipped = {one.starter_key: one for one in starter.COLLECTION}
    restored = await batches.still_as_restored(conn, actor.server, batch)
    restored = [one for one in restored if one.starter_key in shipped]
    if not restored:
        return 0
    await batches.clear(conn, actor.server, [one.number for one in restored])
    await speakers.drop_unused(conn, actor.server)
    await sources.drop_unused(conn, actor.server)
    for one in restored:
        fresh = starter.as_shipped(shipped[one.starter_key], one.created_at)
        state = State.WITHDRAWN if one.state is State.PENDING else one.state
        saved = await statements.overwrite(
            conn, actor.server, replace(fresh, number=one.number, state=state)
        )
        await posts.redraw(conn, actor.server, one.number, actor.now)
        if saved.speaker_id:
            await transcripts.mark_unchecked(conn, saved.speaker_id)
    return len(restored)
