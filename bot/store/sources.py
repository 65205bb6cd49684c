"""Sources: the talk, episode or article in which something was said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, delete, exists, insert, or_, select, update

from bot.domain.errors import Refusal
from bot.domain.servers import Server
from bot.domain.statements import State
from bot.domain.text import name_key, shorten
from bot.store.database import Connection
from bot.store.tables import episodes, sources, statements, transcripts

Citation = tuple[str, str | None, date | None]

# Autocomplete values hold 100 characters, so a longer title arrives as its beginning.
OPTION_LENGTH = 100
_CHOICES = 25
_FEW = 100
# For more names than this, all of a server's are read.
_ASKED_BY_NAME = 2000
_HAS_TRANSCRIPT = exists().where(transcripts.c.source_id == sources.c.id)
_IS_EPISODE = exists().where(episodes.c.source_id == sources.c.id)
# A title that only pending submissions use must not show up anywhere.
_IS_PUBLIC = or_(
    _HAS_TRANSCRIPT,
    _IS_EPISODE,
    exists().where(statements.c.source_id == sources.c.id, statements.c.state == State.LISTED),
)
# Its spelling is a curator's, and no longer whatever the first submission had.
_IS_ESTABLISHED = or_(
    _HAS_TRANSCRIPT,
    _IS_EPISODE,
    exists().where(statements.c.source_id == sources.c.id, statements.c.listed_at.is_not(None)),
)
_BY_ID = re.compile(r"<source ([0-9]{1,9})>")


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    title: str
    link: str | None
    published: date | None

    @property
    def reference(self) -> str:
        """Filter text that finds this source whatever its title becomes."""
        return f"<source {self.id}>"

    def is_titled(self, typed: str) -> bool:
        """In full, or as much of it as an option holds."""
        return name_key(typed) in (name_key(self.title), name_key(self.title[:OPTION_LENGTH]))


def _of(server: Server) -> Select[Any, Any, Any, Any]:
    columns = select(sources.c.id, sources.c.title, sources.c.link, sources.c.published)
    return columns.where(sources.c.server_id == server.id).order_by(sources.c.id)


async def _fetch(conn: Connection, query: Select[Any, Any, Any, Any]) -> list[Source]:
    return [Source(*row) for row in await conn.execute(query)]


async def titled(
    conn: Connection, server: Server, title: str, *, withdrawn_too: bool = False
) -> Source | None:
    query = _of(server).where(_IS_ESTABLISHED if withdrawn_too else _IS_PUBLIC)
    key = name_key(title)
    found = await _fetch(conn, query.where(sources.c.title_key == key))
    if not found and len(title) >= OPTION_LENGTH - 1:
        found = await _fetch(
            conn, query.where(sources.c.title_key.startswith(key, autoescape=True))
        )
    return found[0] if len(found) == 1 else None


async def get(conn: Connection, server: Server, source_id: int) -> Source | None:
    found = await _fetch(conn, _of(server).where(sources.c.id == source_id, _IS_PUBLIC))
    return found[0] if found else None


def referenced(typed: str) -> int | None:
    return int(match[1]) if (match := _BY_ID.fullmatch(typed)) else None


async def matching(conn: Connection, server: Server, typed: str) -> list[Source]:
    """The source with this title; failing that, those whose title contains it."""
    source_id = referenced(typed)
    if exact := await (get(conn, server, source_id) if source_id else titled(conn, server, typed)):
        return [exact]
    return await suggestions(conn, server, typed, limit=_FEW * 10)


async def one_matching(conn: Connection, server: Server, typed: str) -> Source:
    if len(found := await matching(conn, server, typed)) != 1:
        problem = "More than one source fits" if found else "No source here is titled"
        raise Refusal(f"{problem} “{shorten(typed, 80)}”. Pick one from the list as you type.")
    return found[0]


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
    if len(keys) <= _ASKED_BY_NAME:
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


async def retitle(conn: Connection, server: Server, source_id: int, title: str) -> None:
    """Submissions that were never listed, and already cite the new title, join the source."""
    key, c = name_key(title), statements.c
    held = (sources.c.server_id == server.id, sources.c.title_key == key, sources.c.id != source_id)
    if other := await conn.scalar(select(sources.c.id).where(*held)):
        await conn.execute(
            update(statements).where(c.source_id == other).values(source_id=source_id)
        )
        await conn.execute(delete(sources).where(sources.c.id == other))
    mine = update(sources).where(sources.c.id == source_id)
    await conn.execute(mine.values(title=title, title_key=key))
    typed = (c.source_id == source_id, c.typed_source.is_not(None))
    await conn.execute(update(statements).where(*typed).values(typed_source=None))


async def respell_hidden(conn: Connection, server: Server, titles: Iterable[str]) -> None:
    """A spelling that came with an unreviewed submission gives way to one being listed."""
    wanted = {name_key(title): title for title in reversed(dict.fromkeys(titles))}
    if not wanted:
        return
    hidden = _of(server).where(~_IS_ESTABLISHED)
    if len(wanted) <= _ASKED_BY_NAME:
        hidden = hidden.where(sources.c.title_key.in_(wanted))
    for one in await _fetch(conn, hidden):
        if (title := wanted.get(name_key(one.title), one.title)) != one.title:
            await conn.execute(update(sources).where(sources.c.id == one.id).values(title=title))


async def respell_if_hidden(conn: Connection, server: Server, title: str) -> None:
    await respell_hidden(conn, server, [title])


async def is_cited(conn: Connection, source_id: int) -> bool:
    return bool(await conn.scalar(select(exists().where(statements.c.source_id == source_id))))


def unused(server: Server) -> tuple[Any, ...]:
    cited = exists().where(statements.c.source_id == sources.c.id)
    return sources.c.server_id == server.id, ~cited, ~_HAS_TRANSCRIPT, ~_IS_EPISODE


async def drop_unused(conn: Connection, server: Server) -> None:
    await conn.execute(delete(sources).where(*unused(server)))
