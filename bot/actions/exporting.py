"""Writing out a server, or what it holds about one member."""

import json
from collections.abc import Callable
from functools import partial

from pydantic_core import to_jsonable_python

from bot.actions import resuming
from bot.actions.progress import Progress
from bot.actions.workers import in_worker
from bot.domain.clock import utc_now
from bot.domain.servers import Server
from bot.domain.statements import State, Statement
from bot.domain.transcripts import TranscribedSource
from bot.formats import export
from bot.formats.entries import Belongings
from bot.formats.export import ExportFormat
from bot.queries.statements import for_members
from bot.store import (
    batches,
    forecasts,
    member_names,
    privacy,
    reactions,
    servers,
    speakers,
    statements,
    transcripts,
)
from bot.store.database import Connection, Database
from bot.store.stretches import Busy

_ROWS_AT_ONCE = 1000


async def export_server(
    db: Database,
    server: Server | None,
    form: ExportFormat,
    write: Callable[[bytes], object],
    progress: Progress,
) -> int:
    """Returns how many statements were written. `server` is None for one with no data."""
    as_json = form is ExportFormat.JSON
    progress.begin("Exporting")
    if server:
        await resuming.until_free(db, server, utc_now())
    write((export.json_opening() if as_json else export.csv_opening()).encode())
    async with db.snapshot() as conn:
        if server and (await servers.reload(conn, server)).busy_until:
            raise Busy
        last = 0
        while server and (batch := await batches.in_order(conn, server, last, _ROWS_AT_ONCE)):
            first, last = batch[0].number, batch[-1].number
            history = await statements.histories(conn, server, first, last)
            odds = await forecasts.in_range(conn, server, first, last)
            pressed = await reactions.in_range(conn, server, first, last)
            rows = [
                (one, history[one.number], odds[one.number], pressed[one.number]) for one in batch
            ]
            render = (
                partial(export.json_rows, rows, first=not progress.done)
                if as_json
                else partial(export.csv_rows, rows)
            )
            write((await in_worker(render)).encode())
            progress.reach(progress.done + len(batch))
        if as_json:
            shelved = await _shelved(conn, server) if server else []
            last = max([last, *(one[0].number for one in shelved)])
            belongings = await _belongings(conn, server, last) if server else Belongings()
            write((await in_worker(lambda: export.json_closing(belongings, shelved))).encode())
    return progress.done


async def _shelved(conn: Connection, server: Server) -> list[export.Exported]:
    starter = await statements.from_starter(conn, server)
    return [await _whole(conn, server, one) for one in starter if one.state is State.SHELVED]


async def _whole(conn: Connection, server: Server, one: Statement) -> export.Exported:
    history = await statements.histories(conn, server, one.number, one.number)
    odds = await forecasts.in_range(conn, server, one.number, one.number)
    pressed = await reactions.in_range(conn, server, one.number, one.number)
    return one, history[one.number], odds[one.number], pressed[one.number]


async def _belongings(conn: Connection, server: Server, last_number: int) -> Belongings:
    server = await servers.reload(conn, server)
    found = []
    for entry in await transcripts.entries(conn, server):
        if packed := await transcripts.packed(conn, entry):
            source, segments = entry.source, await in_worker(partial(transcripts.unpack, packed))
            found.append(
                TranscribedSource(
                    source.title,
                    source.link,
                    source.published,
                    segments,
                    entry.summary.names,
                    entry.summary.machine_made,
                    entry.summary.people,
                    entry.summary.recording,
                )
            )
    found.sort(key=lambda one: one.title)
    return Belongings(
        found,
        await speakers.aliases(conn, server),
        sorted(await privacy.opted_out(conn, server)),
        alias_steps=await speakers.aliases(conn, server, first_steps=True),
        opted_out_names=await privacy.remembered_names(conn, server),
        forgotten=await privacy.forgotten(conn, server),
        member_names=await member_names.in_use(conn, server),
        starter_off=server.starter is False,
        next_number=server.next_number if server.next_number > last_number + 1 else 0,
    )


async def export_member(db: Database, server: Server, member: int) -> bytes:
    async with db.snapshot() as conn:
        found = await privacy.about(conn, server, member)
        theirs = {
            name: [await _whole(conn, server, one) for one in found[name]]
            for name in ("said", "submitted")
        }

    def render() -> bytes:
        records = {
            name: [export.full_record(row[0], for_members(row[1]), ()) for row in rows]
            for name, rows in theirs.items()
        }
        return json.dumps(
            to_jsonable_python(found | records), ensure_ascii=False, indent=2
        ).encode()

    return await in_worker(render)
