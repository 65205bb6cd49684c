"""Servers' sites, and the marks and consents that put statements on them."""

from typing import Any

from sqlalchemy import delete, exists, insert, select, update

from bot.domain.servers import Server
from bot.domain.sites import Site
from bot.store.database import Connection
from bot.store.tables import consents, servers, sites, sources, speakers

_c = sites.c
_SITES = select(_c.name, _c.title, _c.enabled, _c.revision, servers).join_from(sites, servers)


async def _one(conn: Connection, condition: Any) -> Site | None:
    row = (await conn.execute(_SITES.where(condition))).first()
    return Site(Server(*row[4:]), *row[:4]) if row else None


async def named(conn: Connection, name: str) -> Site | None:
    return await _one(conn, _c.name == name)


async def of(conn: Connection, server: Server) -> Site | None:
    return await _one(conn, _c.server_id == server.id)


async def save(conn: Connection, server: Server, **values: Any) -> None:
    if not (
        await conn.execute(update(sites).where(_c.server_id == server.id).values(values))
    ).rowcount:
        await conn.execute(insert(sites).values(server_id=server.id, **values))


async def mark_speaker(conn: Connection, speaker_id: int, on_web: bool) -> None:
    await conn.execute(update(speakers).where(speakers.c.id == speaker_id).values(on_web=on_web))


async def mark_source(conn: Connection, source_id: int, on_web: bool) -> None:
    await conn.execute(update(sources).where(sources.c.id == source_id).values(on_web=on_web))


def _theirs(server: Server, member: int) -> tuple[Any, Any]:
    return consents.c.server_id == server.id, consents.c.member_id == member


async def has_consented(conn: Connection, server: Server, member: int) -> bool:
    return bool(await conn.scalar(select(exists().where(*_theirs(server, member)))))


async def set_consent(conn: Connection, server: Server, member: int, given: bool) -> None:
    await conn.execute(delete(consents).where(*_theirs(server, member)))
    if given:
        await conn.execute(insert(consents).values(server_id=server.id, member_id=member))
