"""The transcripts that a server checks quotes against."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from bot.domain.servers import Server
from bot.domain.transcripts import Segment
from bot.store.database import Connection
from bot.store.sources import Source
from bot.store.tables import sources, transcripts

_c = transcripts.c


@dataclass(frozen=True, slots=True)
class Summary:
    digest: str
    # Labels in order of first appearance; the empty one stands for unlabelled speech.
    labels: list[str]
    names: dict[str, str]
    seconds: int | None
    word_count: int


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
    return [Segment(*segment) for segment in json.loads(zlib.decompress(packed))]


async def save(conn: Connection, source_id: int, summary: Summary, packed: bytes) -> None:
    await remove(conn, source_id)
    row = {name: getattr(summary, name) for name in Summary.__slots__}
    await conn.execute(insert(transcripts), {"source_id": source_id, "segments": packed, **row})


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
        )
        .join_from(sources, transcripts)
        .where(s.server_id == server.id)
        .order_by(s.id)
    )
    if source_id is not None:
        query = query.where(s.id == source_id)
    return [Entry(Source(*row[:4]), Summary(*row[4:])) for row in await conn.execute(query)]


async def packed(conn: Connection, entry: Entry) -> bytes | None:
    """None if the transcript has been removed or replaced since the entry was read."""
    same = (_c.source_id == entry.source.id, _c.digest == entry.summary.digest)
    segments: bytes | None = await conn.scalar(select(_c.segments).where(*same))
    return segments


async def set_names(conn: Connection, source_id: int, names: dict[str, str]) -> None:
    await conn.execute(update(transcripts).where(_c.source_id == source_id).values(names=names))


async def remove(conn: Connection, source_id: int) -> None:
    await conn.execute(delete(transcripts).where(_c.source_id == source_id))
