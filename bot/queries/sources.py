"""Sources and their transcripts."""

from bot.domain.servers import Actor
from bot.domain.transcripts import UNLABELLED
from bot.store import sources, transcripts
from bot.store.database import Database
from bot.store.sources import OPTION_LENGTH as OPTION_LENGTH
from bot.store.sources import Source
from bot.store.transcripts import Entry


async def suggestions(
    db: Database, viewer: Actor, typed: str, *, transcribed: bool
) -> list[Source]:
    async with db.read() as conn:
        return await sources.suggestions(conn, viewer.server, typed, transcribed=transcribed)


async def transcribed(db: Database, viewer: Actor) -> list[Entry]:
    async with db.read() as conn:
        return await transcripts.entries(conn, viewer.server)


async def labels(db: Database, viewer: Actor, typed: str) -> list[str]:
    """Empty unless the title fits one transcript."""
    async with db.read() as conn:
        fitting = {source.id for source in await sources.matching(conn, viewer.server, typed)}
    found = [entry for entry in await transcribed(db, viewer) if entry.source.id in fitting]
    return [label or UNLABELLED for label in found[0].summary.labels] if len(found) == 1 else []
