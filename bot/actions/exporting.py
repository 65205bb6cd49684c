"""Writing out a server, or what it holds about one member."""

import json
from collections.abc import Callable
from functools import partial

from pydantic_core import to_jsonable_python

from bot.actions.progress import Progress
from bot.actions.workers import in_worker
from bot.domain.servers import Server
from bot.domain.transcripts import TranscribedSource
from bot.formats import export
from bot.formats.entries import Belongings
from bot.formats.export import ExportFormat
from bot.store import batches, forecasts, privacy, speakers, statements, transcripts
from bot.store.database import Connection, Database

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
    write((export.json_opening() if as_json else export.csv_opening()).encode())
    async with db.snapshot() as conn:
        last = 0
        while server and (batch := await batches.in_order(conn, server, last, _ROWS_AT_ONCE)):
            first, last = batch[0].number, batch[-1].number
            history = await statements.histories(conn, server, first, last)
            odds = await forecasts.in_range(conn, server, first, last)
            rows = [(one, history[one.number], odds[one.number]) for one in batch]
            render = (
                partial(export.json_rows, rows, first=not progress.done)
                if as_json
                else partial(export.csv_rows, rows)
            )
            write((await in_worker(render)).encode())
            progress.reach(progress.done + len(batch))
        if as_json:
            belongings = await _belongings(conn, server) if server else Belongings()
            write((await in_worker(lambda: export.json_closing(belongings))).encode())
    return progress.done


async def _belongings(conn: Connection, server: Server) -> Belongings:
    found = []
    for entry in await transcripts.entries(conn, server):
        if packed := await transcripts.packed(conn, entry):
            source, segments = entry.source, await in_worker(partial(transcripts.unpack, packed))
            found.append(
                TranscribedSource(
                    source.title, source.link, source.published, segments, entry.summary.names
                )
            )
    found.sort(key=lambda one: one.title)
    return Belongings(
        found, await speakers.aliases(conn, server), sorted(await privacy.opted_out(conn, server))
    )


async def export_member(db: Database, server: Server, member: int) -> bytes:
    async with db.snapshot() as conn:
        found = await privacy.about(conn, server, member)

    def render() -> bytes:
        records = {name: list(map(export.as_record, found[name])) for name in ("said", "submitted")}
        return json.dumps(
            to_jsonable_python(found | records), ensure_ascii=False, indent=2
        ).encode()

    return await in_worker(render)
