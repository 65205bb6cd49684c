"""`wisdom-ledger source add`: a back catalogue of transcripts."""

import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from bot.actions import sourcing, suggesting
from bot.actions.saving import call_curators
from bot.checks.reading import LARGEST_FILE
from bot.domain.clock import utc_now
from bot.domain.dates import parse_past_day, spell
from bot.domain.errors import Question, Refusal
from bot.domain.servers import Actor, Rank
from bot.domain.text import counted
from bot.settings import Settings
from bot.store import servers
from bot.store.database import Connection, Database
from bot.terminal import files
from bot.terminal.data import any_database

_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")


async def add_sources(settings: Settings, arguments: Namespace) -> bool:
    """False if any file was left out. Run again, it adds only what is missing."""
    paths, failed = list(_files(arguments.paths)), 0
    if not paths:
        raise Refusal("There are no files there; give transcripts, or a folder of them.")
    if len(paths) > 1 and (arguments.title or arguments.date or arguments.link):
        raise Refusal("--title, --date and --link describe one transcript; give one file.")
    async with any_database(settings.database_url) as db:
        server = await servers.find_or_create(db, arguments.server)
        for done, path in enumerate(paths, 1):
            try:
                outcome = await _add(
                    db, Actor(server, None, Rank.ADMIN, utc_now()), path, arguments, settings
                )
            except Question:
                failed += 1
                outcome = (
                    "left out. That title has another transcript; replace it with /source add."
                )
            except Refusal as refusal:
                failed += 1
                outcome = f"left out. {refusal}"
            print(f"[{done}/{len(paths)}] {path.name}: {outcome}", flush=True)
    print(f"{len(paths) - failed:,} of {counted(len(paths), 'file')} on file.")
    if arguments.suggest and failed < len(paths):
        print("In Discord, /curate review goes through the proposals.")
    return not failed


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            shown = (
                one
                for one in path.rglob("[!.]*")
                if "/." not in f"/{one.relative_to(path).as_posix()}"
            )
            yield from sorted(filter(Path.is_file, shown))
        else:
            yield path


def _published(path: Path, typed: str | None, today: date) -> date | None:
    day = typed or next(iter(_DAY.findall(path.stem)), None)
    return parse_past_day(day, today) if day else None


async def _add(
    db: Database, actor: Actor, path: Path, arguments: Namespace, settings: Settings
) -> str:
    title = arguments.title or path.stem.replace("_", " ")
    published = _published(path, arguments.date, actor.today)
    data = files.read(path, LARGEST_FILE)
    audit = await sourcing.add(db, actor, data, title, arguments.link, published, None)
    source = audit.entry.source
    facts = [
        counted(audit.entry.summary.word_count, "word"),
        spell(source.published) if source.published else "no date",
    ]

    async def tell(conn: Connection, done: suggesting.Suggested) -> None:
        if done.statements:
            await call_curators(conn, actor, None, arrived=len(done.statements))

    if arguments.suggest and not await suggesting.has_proposals(db, source.id):
        suggested = await suggesting.suggest(
            db, actor, source.id, also=tell, model=settings.language_model
        )
        facts.append(counted(len(suggested.statements), "proposal"))
        return " ".join([f"{', '.join(facts)}.", *suggested.remarks])
    return f"{', '.join(facts)}."
