"""`wisdom-ledger import`, `export`, `backup` and `move`."""

import asyncio
import os
import sys
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from bot.actions import exporting, import_report, importing
from bot.actions.progress import reported
from bot.domain.clock import utc_now
from bot.domain.errors import Refusal
from bot.domain.servers import Actor, Rank, Server
from bot.domain.text import counted, one_line, shorten
from bot.formats.choosing import IMPORTABLE, Chosen, NoQuoteColumn
from bot.formats.entries import LARGEST_FILE
from bot.formats.export import ExportFormat
from bot.formats.upload import is_own_export
from bot.settings import Settings
from bot.store import servers
from bot.store.backup import copy_sqlite, is_damage, move_to_postgres
from bot.store.database import Database, is_outage
from bot.store.migrate import open_database
from bot.terminal import files


async def _show_progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@asynccontextmanager
async def any_database(address: str) -> AsyncIterator[Database]:
    async with open_database(address) as db:
        try:
            yield db
        except Exception as error:
            if is_damage(error):
                raise Refusal(f"The database at {db} is damaged; restore a backup.") from error
            if isinstance(error, BrokenPipeError) or not is_outage(error):
                raise
            raise Refusal(
                f"The database at {db} is busy, full or out of reach; nothing was changed, so "
                "try again."
            ) from error


def existing_database(address: str) -> AbstractAsyncContextManager[Database]:
    if (file := Database(address).file) and not file.is_file():
        raise Refusal(f"There is no database at {file}; check DATABASE_URL.")
    return any_database(address)


def _write_out(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        # Or Python would try what is buffered again, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise Refusal(
            f"The export is incomplete ({error.strerror}); free some space, or write it elsewhere."
        ) from error


async def _find(db: Database, guild_id: int) -> Server | None:
    async with db.read() as conn:
        return await servers.find(conn, guild_id)


def _chosen(options: list[str]) -> Chosen:
    chosen: dict[str, str] = {}
    for option in options:
        field, equals, name = option.partition("=")
        field = field.strip().lower().replace("-", "_")
        field = "said" if field == "date" else field
        if not equals or field not in IMPORTABLE:
            raise Refusal(
                f"--column takes FIELD=NAME, such as quote=Zitat, and got “{shorten(option, 40)}”. "
                f"The fields are: {', '.join(IMPORTABLE)}."
            )
        if chosen.setdefault(field, name) != name:
            raise Refusal(f"--column names two columns for {field}. Give one.")
    return chosen


def _how_to_choose(unknown: NoQuoteColumn) -> Refusal:
    found = (f"  {shorten(one_line(name), 60)}: {sample}" for name, sample in unknown.columns)
    return Refusal(
        "\n".join(
            [
                f"No {unknown.noun} is named quote, text or statement. The file has:",
                *found,
                "Choose with --column quote=NAME, and likewise speaker=NAME or said=NAME.",
            ]
        )
    )


async def import_file(settings: Settings, arguments: Namespace) -> None:
    chosen = _chosen(getattr(arguments, "column", []))
    data, now, private_too = (
        files.read(arguments.file, LARGEST_FILE, is_own_export),
        utc_now(),
        arguments.include_private,
    )
    async with any_database(settings.database_url) as db, reported(_show_progress) as progress:
        server = await _find(db, arguments.server)
        today = server.date_at(now) if server else now.date()
        try:
            reading = await importing.read(data, today, progress, any_export=True, chosen=chosen)
        except NoQuoteColumn as unknown:
            raise _how_to_choose(unknown) from None
        if arguments.dry_run:
            report = await importing.preview(db, server, reading, private_too=private_too)
        else:
            actor = Actor(
                server or await servers.find_or_create(db, arguments.server), None, Rank.ADMIN, now
            )
            report = await importing.commit(
                db,
                actor,
                reading,
                arguments.file.name,
                progress,
                review=arguments.review,
                private_too=private_too,
            )
    samples = [
        import_report.sample(entry.statement) for entry in report.new[: import_report.SAMPLES]
    ]
    print(*import_report.summary(report), *samples, *import_report.details(report), sep="\n")
    if report.private_left_out:
        print("Add --include-private to take the private questions too.")
    if report.batch:
        done = "Sent to review" if arguments.review else "Imported"
        print(f"{done}. In Discord, /data undo batch:{report.batch.number} takes it back.")
    else:
        print("Dry run: nothing was written." if arguments.dry_run else "Nothing new to import.")


async def export(settings: Settings, arguments: Namespace) -> None:
    async with any_database(settings.database_url) as db, reported(_show_progress) as progress:
        if not (server := await _find(db, arguments.server)):
            await _show_progress(
                f"The database at {db} has nothing for server {arguments.server}, so the export "
                "is empty."
            )
        await exporting.export_server(
            db, server, ExportFormat(arguments.format), _write_out, progress
        )


async def backup(settings: Settings, arguments: Namespace) -> None:
    if not (source := Database(settings.database_url).file):
        raise Refusal("This command copies SQLite only; back up PostgreSQL with pg_dump.")
    if not source.is_file():
        raise Refusal(f"There is no database at {source}; check DATABASE_URL.")
    if str(arguments.file.resolve()) in [
        f"{source.resolve()}{end}" for end in ("", "-wal", "-shm")
    ]:
        raise Refusal("That is the live database; give another file for the copy.")
    await asyncio.to_thread(copy_sqlite, source, arguments.file)
    print(f"Backed up {source} to {arguments.file}.")


async def move(settings: Settings, arguments: Namespace) -> None:
    def report(table: str, rows: int) -> None:
        print(f"{table}: {counted(rows, 'row')}", flush=True)

    async with (
        existing_database(settings.database_url) as source,
        any_database(arguments.url) as target,
    ):
        await move_to_postgres(source, target, report)
    print("Moved. Set DATABASE_URL to the PostgreSQL address and start the bot.")


COMMANDS = {"import": import_file, "export": export, "backup": backup, "move": move}
