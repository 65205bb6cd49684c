"""Previewing an import, and carrying it out in one transaction."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from bot.actions import auditing, checking, gate, import_plan, restoring, starter
from bot.actions.examining import Ruling
from bot.actions.import_plan import OnFile
from bot.actions.import_plan import Report as Report
from bot.actions.progress import Progress
from bot.actions.restoring import Outlook
from bot.actions.saving import call_curators
from bot.actions.undoing import undo as undo
from bot.actions.workers import in_worker
from bot.domain.servers import Actor, Server
from bot.domain.text import name_key, one_line, shorten
from bot.formats.entries import Entry
from bot.formats.reading import Reading, read_file
from bot.store import batches, feeds, forecasts, posts, servers, sources, speakers, statements
from bot.store.batches import Batch
from bot.store.database import Connection, Database

_ROWS_AT_ONCE = 1000


async def read(
    data: bytes, today: date, progress: Progress, *, any_export: bool = False
) -> Reading:
    return await in_worker(lambda: read_file(data, today, progress.reach, any_export=any_export))


async def preview(
    db: Database, server: Server | None, reading: Reading, *, private_too: bool
) -> Report:
    """Writes nothing. `server` is None for one that the database has never seen."""
    outlook = await restoring.outlook(db, server, reading.belongings)
    rulings = await _rulings(db, server, reading, outlook)
    async with db.snapshot() as conn:
        return await _plan(conn, server, reading, outlook, rulings, private_too)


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
    async with db.write(server) as conn:
        if await checking.evidence_of(conn, server) != outlook.before:
            raise checking.changed_meanwhile()
        report = await _plan(conn, server, reading, outlook, rulings, private_too)
        if report.starter_numbers:
            following = reading.belongings.next_number
            await restoring.renumber_starter(conn, server, report.starter_numbers, following)
        for one in report.redated:
            await statements.overwrite(conn, server, one)
        if not report.brings_anything:
            return report
        waiting = await statements.pending_count(conn, server)
        report.batch = await _open_batch(conn, actor, shorten(one_line(name), 100), report)
        # First, since the file may have one that a curator listed again with the starter off.
        if report.belongings.starter_off:
            await starter.switch_within(conn, actor, False)
        await _clear_the_way(conn, server, report.restored)
        await restoring.restore_aliases(conn, server, report.belongings, report.batch.id)
        await restoring.restore_transcripts(conn, server, outlook.after, report.batch.id)
        await _store(conn, actor, report, report.batch, review, progress)
        if outlook.after.entries and any(entry.complete for entry in reading.entries):
            await restoring.recheck_if_merged_otherwise(conn, server, reading.belongings)
        await restoring.restore_wishes(conn, actor, report.belongings)
        await feeds.recheck_notices(conn, server, actor.now)
        if review or report.held:
            arrived = await statements.pending_count(conn, server) - waiting
            await call_curators(conn, actor, channel_id, arrived=arrived)
    await auditing.settle(db, actor, channel_id)
    return report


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
    report = await in_worker(lambda: import_plan.sort(reading, rulings, stored, private_too))
    giving_way = set(report.starter_numbers) or {one.statement.number for one in report.restored}
    report.belongings, remarks = await restoring.lacking(
        conn, server, reading.belongings, outlook, giving_way
    )
    report.remarks += remarks
    return report


async def _open_batch(conn: Connection, actor: Actor, name: str, report: Report) -> Batch:
    server = await servers.reload(conn, actor.server)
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
    conn: Connection, actor: Actor, report: Report, batch: Batch, review: bool, progress: Progress
) -> None:
    server = actor.server
    progress.begin("Importing", len(report.new))

    def arrived(entry: Entry) -> Entry:
        return replace(
            entry, statement=replace(entry.statement, **gate.arrival(entry, actor, review=review))
        )

    for entry in report.restored:
        await statements.overwrite(conn, server, arrived(entry).statement)
        await posts.redraw(conn, server, entry.statement.number, actor.now)
    await _store_records(conn, server, [(one.statement.number, one) for one in report.restored])

    # Rows bound for review must not lend their spellings, so they are marked before naming.
    new = await in_worker(lambda: list(map(arrived, report.new))) if review else report.new
    ids = await statements.references(conn, server, [entry.statement for entry in new])

    def rows(chunk: Sequence[tuple[int, Entry]]) -> list[dict[str, Any]]:
        return [
            statements.to_row(server, entry.statement, *ids, number=number)
            | gate.arrival(entry, actor, review=review)
            | {"batch_id": batch.id}
            for number, entry in chunk
        ]

    numbered = sorted(zip(report.numbers, new, strict=True), key=lambda pair: pair[0])
    for start in range(0, len(numbered), _ROWS_AT_ONCE):
        chunk = numbered[start : start + _ROWS_AT_ONCE]
        await batches.insert_rows(conn, await in_worker(partial(rows, chunk)))
        await _store_records(conn, server, chunk)
        progress.reach(start + len(chunk))


async def _store_records(
    conn: Connection, server: Server, numbered: Sequence[tuple[int, Entry]]
) -> None:
    history = ((number, one) for number, entry in numbered for one in entry.history)
    await statements.add_changes(conn, server, history)
    odds = ((number, one) for number, entry in numbered for one in entry.forecasts)
    await forecasts.add(conn, server, odds)
