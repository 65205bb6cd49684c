"""Previewing an import, and carrying it out in one transaction."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from bot.actions import auditing, checking, gate, guards, import_plan, restoring, resuming, starter
from bot.actions.examining import Ruling
from bot.actions.import_plan import OnFile
from bot.actions.import_plan import Report as Report
from bot.actions.progress import Progress
from bot.actions.restoring import Outlook
from bot.actions.saving import call_curators
from bot.actions.undoing import undo as undo
from bot.actions.workers import in_worker
from bot.domain import quotas
from bot.domain.servers import Actor, Server
from bot.domain.text import name_key, one_line, shorten
from bot.formats.choosing import Chosen
from bot.formats.entries import Entry
from bot.formats.reading import Reading, read_file
from bot.store import (
    batches,
    feeds,
    forecasts,
    member_names,
    posts,
    reactions,
    servers,
    sources,
    speakers,
    statements,
)
from bot.store.batches import Batch
from bot.store.database import Connection, Database
from bot.store.stretches import Stretch, long_write

_ROWS_AT_ONCE = 1000
_SORTED_IN_ONE_TURN = 5000


async def read(
    data: bytes,
    today: date,
    progress: Progress,
    *,
    any_export: bool = False,
    chosen: Chosen | None = None,
) -> Reading:
    return await in_worker(
        lambda: read_file(data, today, progress.reach, any_export=any_export, chosen=chosen)
    )


async def preview(
    db: Database, server: Server | None, reading: Reading, *, private_too: bool
) -> Report:
    """Writes nothing. `server` is None for one that the database has never seen."""
    outlook = await restoring.outlook(db, server, reading.belongings)
    rulings = await _rulings(db, server, reading, outlook)
    async with db.snapshot() as conn:
        report = await _plan(conn, server, reading, outlook, rulings, private_too)
        if server and not reading.is_unlimited:
            await guards.refuse_if_full(conn, server, len(report.new))
        return report


async def commit(
    db: Database,
    actor: Actor,
    reading: Reading,
    name: str,
    progress: Progress,
    *,
    review: bool,
    private_too: bool,
    channel_id: int | None = None,
) -> Report:
    server = actor.server
    outlook = await restoring.outlook(db, server, reading.belongings)
    rulings = await _rulings(db, server, reading, outlook)
    async with _whole_or_nothing(db, actor) as stretch:
        conn = stretch.conn
        if await checking.evidence_of(conn, server) != outlook.before:
            raise checking.changed_meanwhile()
        # Sorting reads all of the file and all of the server.
        server = await servers.reload(conn, server)
        is_large = len(reading.entries) + server.next_number > _SORTED_IN_ONE_TURN
        async with (
            stretch.aside(is_large),
            db.read() if is_large and db.file else nullcontext(conn) as reader,
        ):
            report = await _plan(reader, server, reading, outlook, rulings, private_too)
        if not reading.is_unlimited:
            await guards.refuse_if_full(conn, server, len(report.new))
        if report.starter_numbers:
            following = reading.belongings.next_number
            await restoring.renumber_starter(conn, server, report.starter_numbers, following)
        for one in report.redated:
            await statements.overwrite(conn, server, one)
        if not report.brings_anything:
            return report
        waiting = await statements.pending_count(conn, server)
        report.batch = await _open_batch(conn, actor, shorten(one_line(name), 100), report)
        stretch.if_cut_short(job="import", batch_id=report.batch.id, next_number=server.next_number)
        # First, since the file may have one that a curator listed again with the starter off.
        if report.belongings.starter_off:
            await starter.switch_within(conn, actor, False)
        await _clear_the_way(conn, server, report.restored)
        await restoring.restore_aliases(conn, server, report.belongings, report.batch.id)
        await restoring.restore_transcripts(stretch, server, outlook.after, report.batch.id)
        await _store(stretch, actor, report, report.batch, review, progress)
        if outlook.after.entries and any(entry.complete for entry in reading.entries):
            await restoring.recheck_if_merged_otherwise(conn, server, reading.belongings)
        await member_names.restore(conn, actor, reading.belongings.member_names)
        await restoring.restore_wishes(conn, actor, report.belongings)
        await feeds.refill(conn, server, actor.now)
        await feeds.recheck_notices(conn, server, actor.now)
        if review or report.held:
            arrived = await statements.pending_count(conn, server) - waiting
            await call_curators(conn, actor, channel_id, arrived=arrived)
    await auditing.settle(db, actor, channel_id)
    return report


@asynccontextmanager
async def _whole_or_nothing(db: Database, actor: Actor) -> AsyncIterator[Stretch]:
    await resuming.until_free(db, actor.server, actor.now)
    try:
        async with long_write(db, actor.server) as stretch:
            yield stretch
    except Exception:
        with suppress(Exception):  # If this fails too, the next visitor takes it back.
            await resuming.until_free(db, actor.server, actor.now)
        raise


async def _rulings(
    db: Database, server: Server | None, reading: Reading, outlook: Outlook
) -> dict[int, Ruling]:
    found = {}
    for position, entry in enumerate(reading.entries if outlook.after.entries else ()):
        if source := entry.statement.source:
            same = name_key(source) in outlook.own
            if ruling := await gate.rule_on_row(
                db, server, outlook.after, entry, same_transcript=same
            ):
                found[position] = replace(ruling, finding=None)
    return found


async def _plan(
    conn: Connection,
    server: Server | None,
    reading: Reading,
    outlook: Outlook,
    rulings: dict[int, Ruling],
    private_too: bool,
) -> Report:
    stored = await import_plan.on_file(conn, server, reading) if server else OnFile()
    sort = partial(import_plan.sort, reading, rulings, stored, private_too)
    report = await in_worker(sort) if len(reading.entries) > _SORTED_IN_ONE_TURN else sort()
    giving_way = set(report.starter_numbers) or {one.statement.number for one in report.restored}
    report.belongings, remarks = await restoring.lacking(
        conn, server, reading.belongings, outlook, giving_way
    )
    report.remarks += remarks
    return report


async def _open_batch(conn: Connection, actor: Actor, name: str, report: Report) -> Batch:
    server = await servers.reload(conn, actor.server)
    quotas.IMPORTS.check(await batches.last_number(conn, server) + 1)
    following = max(report.numbers, default=0) + 1
    following = max(following, server.next_number, report.belongings.next_number)
    await servers.change(conn, server, next_number=following)
    restored = [entry.statement.number for entry in report.restored]
    return await batches.create(conn, actor, name, restored, following)


async def _clear_the_way(conn: Connection, server: Server, restored: Sequence[Entry]) -> None:
    """The starter's own names go first, since the file may have corrected or merged them."""
    if restored:
        await batches.clear(conn, server, [entry.statement.number for entry in restored])
        await speakers.drop_unused(conn, server)
        await sources.drop_unused(conn, server)


async def _store(
    stretch: Stretch, actor: Actor, report: Report, batch: Batch, review: bool, progress: Progress
) -> None:
    conn, server = stretch.conn, actor.server
    progress.begin("Importing", len(report.new))

    def arrived(entry: Entry) -> Entry:
        return replace(
            entry, statement=replace(entry.statement, **gate.arrival(entry, actor, review=review))
        )

    for entry in report.restored:
        await statements.overwrite(conn, server, arrived(entry).statement)
        await posts.redraw(conn, server, entry.statement.number, actor.now)
    await _store_records(conn, server, [(one.statement.number, one) for one in report.restored])

    def rows(chunk: Sequence[tuple[int, Entry]], ids: Any) -> list[dict[str, Any]]:
        return [
            statements.to_row(server, entry.statement, *ids, number=number)
            | gate.arrival(entry, actor, review=review)
            | {"batch_id": batch.id}
            for number, entry in chunk
        ]

    numbered = sorted(zip(report.numbers, report.new, strict=True), key=lambda pair: pair[0])
    for start in range(0, len(numbered), _ROWS_AT_ONCE):
        chunk = numbered[start : start + _ROWS_AT_ONCE]
        if review:  # Such rows must not lend their spellings, so they are marked before naming.
            chunk = [(number, arrived(entry)) for number, entry in chunk]
        ids = await statements.references(conn, server, [entry.statement for _, entry in chunk])
        # Not in a worker: the writer must not wait while this server's other work has them all.
        await batches.insert_rows(conn, rows(chunk, ids))
        await _store_records(conn, server, chunk)
        progress.reach(start + len(chunk))
        await stretch.breathe()


async def _store_records(
    conn: Connection, server: Server, numbered: Sequence[tuple[int, Entry]]
) -> None:
    history = ((number, one) for number, entry in numbered for one in entry.history)
    await statements.add_changes(conn, server, history)
    odds = ((number, one) for number, entry in numbered for one in entry.forecasts)
    await forecasts.add(conn, server, odds)
    pressed = ((number, one) for number, entry in numbered for one in entry.reactions)
    await reactions.add(conn, server, pressed)
