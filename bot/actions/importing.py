"""Previewing an import, carrying it out in one transaction, and undoing it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any

from bot.actions.curate import store_change
from bot.actions.progress import Progress
from bot.actions.submit import call_curators
from bot.actions.workers import in_worker
from bot.domain.errors import Refusal
from bot.domain.servers import Actor, Server
from bot.domain.statements import LARGEST_NUMBER, State, Statement, vouching
from bot.domain.text import fingerprint, one_line, shorten
from bot.formats.entries import Belongings, Entry, Skip
from bot.formats.reading import Reading, read_file
from bot.store import (
    batches,
    feeds,
    forecasts,
    posts,
    privacy,
    servers,
    sources,
    speakers,
    statements,
    transcripts,
)
from bot.store.batches import Batch, Sameness
from bot.store.database import Connection, Database
from bot.store.speakers import Identity, Speaker

_ROWS_AT_ONCE = 1000


@dataclass(slots=True)
class Report:
    """Every entry of the file is in exactly one of `new`, `repeats` and `skips`."""

    format: str
    remarks: list[str]
    skips: list[Skip]
    new: list[Entry] = field(default_factory=list)
    # The number that each new entry gets.
    numbers: list[int] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    private_left_out: int = 0
    batch: Batch | None = None

    @property
    def renumbered(self) -> list[tuple[int, int]]:
        pairs = zip((entry.statement.number for entry in self.new), self.numbers, strict=True)
        return [(wanted, given) for wanted, given in pairs if wanted not in (0, given)]


@dataclass(frozen=True, slots=True)
class _OnFile:
    sameness: set[Sameness] = field(default_factory=set)
    speakers: dict[Identity, Speaker] = field(default_factory=dict)
    opted_out: set[int] = field(default_factory=set)
    next_number: int = 1


async def read(data: bytes, today: date, progress: Progress) -> Reading:
    return await in_worker(lambda: read_file(data, today, progress.reach))


async def preview(
    db: Database, server: Server | None, reading: Reading, *, private_too: bool
) -> Report:
    """Writes nothing. `server` is None for one that the database has never seen."""
    async with db.snapshot() as conn:
        on_file = await _on_file(conn, server) if server else _OnFile()
    return await in_worker(lambda: _sort(reading, on_file, private_too))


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
    async with db.write(server) as conn:
        await _restore_aliases(conn, server, reading.belongings)
        on_file = await _on_file(conn, server)
        report = await in_worker(lambda: _sort(reading, on_file, private_too))
        if report.new:
            report.batch = await batches.create(conn, actor, shorten(one_line(name), 100))
            await _store(conn, actor, report, report.batch, review, progress)
            await servers.change(conn, server, next_number=max(report.numbers) + 1)
            await feeds.recheck_notices(conn, server, actor.now)
            if review:
                await call_curators(conn, actor, channel_id, arrived=len(report.new))
        await _restore_rest(conn, server, reading.belongings)
    return report


async def undo(db: Database, actor: Actor, number: int | None) -> tuple[Batch, int, int]:
    """Returns the batch, how many statements were deleted, and how many only withdrawn."""
    async with db.write(actor.server) as conn:
        if not (found := await batches.latest(conn, actor.server, number)):
            which = "no import" if number is None else f"no import number {number}"
            raise Refusal(f"There is {which} to undo. The batch option lists those that can be.")
        batch = found[0]
        kept = await batches.built_upon(conn, batch)
        for old in kept:
            await store_change(conn, actor, old, replace(old, state=State.WITHDRAWN), "withdrew")
        for statement in await batches.announced(conn, batch):
            await posts.redraw(conn, actor.server, statement.number, actor.now)
        deleted = await batches.take_back(conn, batch)
        await speakers.drop_unused(conn, actor.server)
        await sources.drop_unused(conn, actor.server)
        return batch, deleted, len(kept)


async def _on_file(conn: Connection, server: Server) -> _OnFile:
    return _OnFile(
        await batches.stored_sameness(conn, server),
        await speakers.known(conn, server),
        await privacy.opted_out(conn, server),
        (await servers.reload(conn, server)).next_number,
    )


def _sort(reading: Reading, on_file: _OnFile, private_too: bool) -> Report:
    report = Report(reading.format, reading.remarks, list(reading.skips))
    seen: set[tuple[Sameness, Any]] = set()
    for entry in reading.entries:
        one = entry.statement
        who = speakers.identity(one.speaker, one.speaker_member) if one.speaker else None
        known = on_file.speakers.get(who) if who else None
        member = known.member if known else one.speaker_member
        sameness = (fingerprint(one.quote), known.id if known else who and f"new {who}", one.due)
        # Our own export may hold repeats on purpose: after a merge, or one withdrawn and one not.
        in_file = (sameness, one.number)
        if entry.private and not private_too:
            report.private_left_out += 1
            report.skips.append(
                Skip(entry.row, "It is a private question, left out unless asked for.")
            )
        elif sameness in on_file.sameness or in_file in seen:
            report.repeats.append(entry.row)
        elif member in on_file.opted_out:
            report.skips.append(Skip(entry.row, "Its speaker has asked not to be quoted here."))
        else:
            seen.add(in_file)
            report.new.append(entry)
    report.skips.sort(key=lambda skip: skip.position)
    report.numbers = _numbers([entry.statement.number for entry in report.new], on_file.next_number)
    return report


def _numbers(wanted: Sequence[int], next_number: int) -> list[int]:
    """A number is kept if this server never gave it out; the rest follow the highest."""
    free = {number for number in wanted if number >= next_number}
    following = max(free, default=next_number - 1)
    numbers = []
    for number in wanted:
        if number in free:
            free.remove(number)
        else:
            number = following = following + 1
        numbers.append(number)
    if following > LARGEST_NUMBER:
        raise Refusal("This server has run out of statement numbers. Export it into a new one.")
    return numbers


async def _store(
    conn: Connection, actor: Actor, report: Report, batch: Batch, review: bool, progress: Progress
) -> None:
    server = actor.server
    progress.begin("Importing", len(report.new))
    ids = await statements.references(conn, server, [entry.statement for entry in report.new])

    def rows(chunk: Sequence[tuple[int, Entry]]) -> list[dict[str, Any]]:
        return [
            statements.to_row(server, entry.statement, *ids, number=number)
            | _arrival(entry, actor, review)
            | {"batch_id": batch.id}
            for number, entry in chunk
        ]

    numbered = sorted(zip(report.numbers, report.new, strict=True), key=lambda pair: pair[0])
    for start in range(0, len(numbered), _ROWS_AT_ONCE):
        chunk = numbered[start : start + _ROWS_AT_ONCE]
        await batches.insert_rows(conn, await in_worker(partial(rows, chunk)))
        await statements.add_changes(
            conn, server, ((n, one) for n, entry in chunk for one in entry.history)
        )
        await forecasts.add(
            conn, server, ((n, one) for n, entry in chunk for one in entry.forecasts)
        )
        progress.reach(start + len(chunk))


def _arrival(entry: Entry, actor: Actor, review: bool) -> dict[str, Any]:
    """The fields that depend on the admin's choice rather than on the file."""
    one: Statement = entry.statement
    fields: dict[str, Any] = {"created_at": one.created_at or actor.now}
    if one.verdict and not one.resolved_at:
        fields["resolved_at"] = actor.now
    if one.state is not State.LISTED:
        return fields
    if review:
        return fields | {"state": State.PENDING}
    if entry.complete:
        return fields | {"listed_at": one.listed_at or actor.now}
    return fields | vouching(one, actor.member, actor.now)


async def _restore_aliases(conn: Connection, server: Server, belongings: Belongings) -> None:
    """A spelling that this server already has is left as it is."""
    for alias, target in belongings.aliases:
        who = speakers.identity(*alias)
        if who not in await speakers.known(conn, server, [who]):
            ids = await speakers.ensure(conn, server, [target, alias])
            if ids[alias] != ids[target]:
                await speakers.redirect(conn, ids[alias], ids[target])


async def _restore_rest(conn: Connection, server: Server, belongings: Belongings) -> None:
    await privacy.opt_out(conn, server, belongings.opted_out)
    for one in belongings.transcripts:
        source_id = (await sources.ensure(conn, server, [(one.title, one.link, one.published)]))[
            one.title
        ]
        if not await transcripts.entries(conn, server, source_id):
            await transcripts.save(
                conn,
                source_id,
                *await in_worker(partial(transcripts.pack, one.segments, one.names)),
            )
