"""Sources: the talk, episode or article in which something was said."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, delete, exists, insert, or_, select, update

from bot.domain.servers import Server
from bot.domain.statements import State
from bot.domain.text import name_key
from bot.store.database import Connection
from bot.store.tables import sources, statements, transcripts

Citation = tuple[str, str | None, date | None]

# Autocomplete values hold 100 characters, so a longer title arrives as its beginning.
OPTION_LENGTH = 100
_CHOICES = 25
_FEW = 100
_HAS_TRANSCRIPT = exists().where(transcripts.c.source_id == sources.c.id)
# A title that only pending submissions use must not show up anywhere.
_IS_PUBLIC = or_(
    _HAS_TRANSCRIPT,
    exists().where(statements.c.source_id == sources.c.id, statements.c.state == State.LISTED),
)


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    title: str
    link: str | None
    published: date | None


def _of(server: Server) -> Select[Any, Any, Any, Any]:
    columns = select(sources.c.id, sources.c.title, sources.c.link, sources.c.published)
    return columns.where(sources.c.server_id == server.id).order_by(sources.c.id)


async def _fetch(conn: Connection, query: Select[Any, Any, Any, Any]) -> list[Source]:
    return [Source(*row) for row in await conn.execute(query)]


async def titled(conn: Connection, server: Server, title: str) -> Source | None:
    query, key = _of(server).where(_IS_PUBLIC), name_key(title)
    found = await _fetch(conn, query.where(sources.c.title_key == key))
    if not found and len(title) >= OPTION_LENGTH - 1:
        found = await _fetch(
            conn, query.where(sources.c.title_key.startswith(key, autoescape=True))
        )
    return found[0] if len(found) == 1 else None


async def matching(conn: Connection, server: Server, typed: str) -> list[Source]:
    """The source with this title; failing that, those whose title contains it."""
    if exact := await titled(conn, server, typed):
        return [exact]
    return await suggestions(conn, server, typed, limit=_FEW * 10)


async def suggestions(
    conn: Connection,
    server: Server,
    typed: str,
    *,
    transcribed: bool = False,
    limit: int = _CHOICES,
) -> list[Source]:
    part = sources.c.title_key.contains(name_key(typed), autoescape=True)
    query = _of(server).where(part, _HAS_TRANSCRIPT if transcribed else _IS_PUBLIC)
    return await _fetch(conn, query.limit(limit))


async def ensure(conn: Connection, server: Server, citations: Iterable[Citation]) -> dict[str, int]:
    """Each title's source id, adding those that are new."""
    citations = list(dict.fromkeys(citations))
    keys = {title: name_key(title) for title, _, _ in citations}
    if not keys:
        return {}
    query = select(sources.c.title_key, sources.c.id).where(sources.c.server_id == server.id)
    if len(keys) <= _FEW:
        query = query.where(sources.c.title_key.in_(keys.values()))
    ids: dict[str, int] = {row.title_key: row.id for row in await conn.execute(query)}
    new: dict[str, dict[str, Any]] = {}
    for title, link, published in citations:
        if (key := keys[title]) not in ids and key not in new:
            row = {"title": title, "title_key": key, "link": link, "published": published}
            new[key] = {"server_id": server.id, **row}
    if new:
        add = insert(sources).returning(sources.c.title_key, sources.c.id)
        ids |= {row.title_key: row.id for row in await conn.execute(add, list(new.values()))}
    return {title: ids[key] for title, key in keys.items()}


async def describe(
    conn: Connection, source_id: int, link: str | None, published: date | None
) -> None:
    """Set whichever of the link and date is given."""
    given = {name: value for name, value in (("link", link), ("published", published)) if value}
    if given:
        await conn.execute(update(sources).where(sources.c.id == source_id).values(given))


async def respell_if_hidden(conn: Connection, server: Server, title: str) -> None:
    """A spelling that came with an unreviewed submission gives way to a curator's."""
    same = (sources.c.server_id == server.id, sources.c.title_key == name_key(title))
    await conn.execute(update(sources).where(*same, ~_IS_PUBLIC).values(title=title))


async def drop_unused(conn: Connection, server: Server) -> None:
    used = exists().where(statements.c.source_id == sources.c.id)
    await conn.execute(
        delete(sources).where(sources.c.server_id == server.id, ~used, ~_HAS_TRANSCRIPT)
    )
