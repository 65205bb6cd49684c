"""The transcripts that a server checks quotes against."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import delete, exists, func, insert, select, update

from bot.domain import quotas
from bot.domain.servers import Server
from bot.domain.statements import Basis
from bot.domain.text import clean
from bot.domain.transcripts import Segment
from bot.store.database import Connection
from bot.store.sources import Source
from bot.store.tables import key_of, servers, sources, statements, transcripts

_c = transcripts.c


@dataclass(frozen=True, slots=True)
class Summary:
    digest: str
    # Labels in order of first appearance; the empty one stands for unlabelled speech.
    labels: list[str]
    names: dict[str, str]
    seconds: int | None
    word_count: int
    machine_made: bool = False
    # Those whom its podcast says are in it.
    people: list[str] = field(default_factory=list)
    recording: str | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    source: Source
    summary: Summary


def pack(segments: Sequence[Segment], names: dict[str, str]) -> tuple[Summary, bytes]:
    """Slow on a long transcript: call it in a thread."""
    packed = zlib.compress(json.dumps(segments).encode())
    times = [segment.start for segment in segments if segment.start is not None]
    summary = Summary(
        digest=hashlib.sha256(packed).hexdigest(),
        labels=list(dict.fromkeys(segment.label or "" for segment in segments)),
        names=names,
        seconds=int(max(times)) if times else None,
        word_count=sum(len(segment.text.split()) for segment in segments),
    )
    return summary, packed


def unpack(packed: bytes) -> list[Segment]:
    segments = json.loads(zlib.decompress(packed))
    # Earlier imports could store text that cannot be written out again.
    return [Segment(label, start, clean(text)) for label, start, text in segments]


async def save(
    conn: Connection,
    source_id: int,
    summary: Summary,
    packed: bytes,
    batch_id: int | None = None,
    *,
    checked: bool = False,
) -> None:
    await remove(conn, source_id)
    server_id = select(sources.c.server_id).where(sources.c.id == source_id).scalar_subquery()
    held = select(func.count(), func.sum(_c.word_count)).join_from(transcripts, sources)
    count, words = (
        await conn.execute(held.where(sources.c.server_id == server_id.correlate(None)))
    ).one()
    quotas.TRANSCRIPTS.check(count + 1)
    quotas.TRANSCRIPT_WORDS.check((words or 0) + summary.word_count)
    row = {name: getattr(summary, name) for name in Summary.__slots__}
    row |= {"source_id": source_id, "segments": packed, "batch_id": batch_id, "checked": checked}
    await conn.execute(insert(transcripts), row)


async def entries(conn: Connection, server: Server, source_id: int | None = None) -> list[Entry]:
    s = sources.c
    query = (
        select(
            s.id,
            s.title,
            s.link,
            s.published,
            _c.digest,
            _c.labels,
            _c.names,
            _c.seconds,
            _c.word_count,
            _c.machine_made,
            _c.people,
            _c.recording,
        )
        .join_from(sources, transcripts)
        .where(s.server_id == server.id)
        .order_by(s.id)
    )
    if source_id is not None:
        query = query.where(s.id == source_id)
    return [Entry(Source(*row[:4]), Summary(*row[4:])) for row in await conn.execute(query)]


async def confirming(conn: Connection, server: Server, speaker_id: int) -> list[Entry]:
    """The transcripts that bear out a statement as this speaker's."""
    c = statements.c
    matched = (c.speaker_id == speaker_id, c.attribution_basis == Basis.TRANSCRIPT)
    cited = set(await conn.scalars(select(c.source_id).where(*matched).distinct()))
    return [one for one in await entries(conn, server) if one.source.id in cited] if cited else []


async def packed(conn: Connection, entry: Entry) -> bytes | None:
    """None if the transcript has been removed or replaced since the entry was read."""
    same = (_c.source_id == entry.source.id, _c.digest == entry.summary.digest)
    segments: bytes | None = await conn.scalar(select(_c.segments).where(*same))
    return segments


async def sketches(conn: Connection, source_ids: Sequence[int]) -> dict[int, bytes]:
    query = select(_c.source_id, _c.sketch).where(
        _c.source_id.in_(source_ids), _c.sketch.is_not(None)
    )
    return {row.source_id: row.sketch for row in await conn.execute(query)}


async def set_sketch(conn: Connection, entry: Entry, sketch: bytes) -> None:
    same = (_c.source_id == entry.source.id, _c.digest == entry.summary.digest)
    await conn.execute(update(transcripts).where(*same).values(sketch=sketch))


async def set_names(conn: Connection, source_id: int, names: dict[str, str]) -> None:
    mine = update(transcripts).where(_c.source_id == source_id)
    await conn.execute(mine.values(names=names, checked=False, batch_id=None))


async def mark_checked(conn: Connection, source_id: int) -> None:
    await conn.execute(update(transcripts).where(_c.source_id == source_id).values(checked=True))


async def mark_unchecked(conn: Connection, speaker_id: int) -> None:
    """Owe a check to each transcript that this speaker is quoted from."""
    cited = select(statements.c.source_id).where(statements.c.speaker_id == speaker_id)
    await conn.execute(update(transcripts).where(_c.source_id.in_(cited)).values(checked=False))


async def mark_all_unchecked(conn: Connection, server: Server) -> None:
    ours = select(sources.c.id).where(sources.c.server_id == server.id)
    await conn.execute(update(transcripts).where(_c.source_id.in_(ours)).values(checked=False))


async def unchecked(conn: Connection, server: Server | None = None) -> list[tuple[Server, int]]:
    """The transcripts that are owed a check, as their server and source id."""
    query = select(servers, sources.c.id).select_from(servers.join(sources).join(transcripts))
    query = query.where(~_c.checked, *([servers.c.id == server.id] if server else []))
    return [(Server(*row[:-1]), row[-1]) for row in await conn.execute(query)]


async def left_by(conn: Connection, server: Server, batch_id: int, next_number: int) -> list[int]:
    """The sources whose transcript an import brought, and that nobody has quoted from since."""
    c = statements.c
    quoted = exists().where(c.source_id == _c.source_id, c.key >= key_of(server, next_number))
    return list(await conn.scalars(select(_c.source_id).where(_c.batch_id == batch_id, ~quoted)))


async def withdraw(conn: Connection, source_id: int) -> None:
    """Remove a transcript, and with it the objections that it raised."""
    await remove(conn, source_id)
    doubted = (statements.c.source_id == source_id, statements.c.doubt.is_not(None))
    await conn.execute(update(statements).where(*doubted).values(doubt=None))


async def remove(conn: Connection, source_id: int) -> None:
    await conn.execute(delete(transcripts).where(_c.source_id == source_id))


async def forget_positions(conn: Connection, source_id: int) -> None:
    """Drop the positions that a transcript gave, as another is about to take its place."""
    c = statements.c
    matched = (c.source_id == source_id, c.quotation_basis == Basis.TRANSCRIPT)
    await conn.execute(update(statements).where(*matched).values(at_seconds=None))
