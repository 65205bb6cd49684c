"""The display names of members who added, forecast or curated something, for cards to print."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import delete, insert, literal, select, union, union_all, update
from sqlalchemy.dialects import postgresql, sqlite

from bot.domain.servers import Actor, Server
from bot.domain.text import mentioned_member
from bot.store import tables as t
from bot.store.database import Connection
from bot.store.tables import member_names, within

_c = member_names.c


async def note(conn: Connection, actor: Actor) -> None:
    """Call when the actor's id is put on record. It writes only the first time."""
    if actor.member and actor.unfiled_name:
        upsert = sqlite.insert if conn.dialect.name == "sqlite" else postgresql.insert
        row = {"server_id": actor.server.id, "member_id": actor.member, "name": actor.unfiled_name}
        await conn.execute(upsert(member_names).on_conflict_do_nothing(), row)


async def rename(conn: Connection, server: Server, member: int, name: str) -> None:
    theirs = (_c.server_id == server.id, _c.member_id == member)
    await conn.execute(update(member_names).where(*theirs).values(name=name))


async def of(conn: Connection, server: Server, members: Iterable[int | None]) -> dict[int, str]:
    """Those that are known. A speaker's name comes first, so that a card uses one throughout."""
    if not (wanted := set(filter(None, members))):
        return {}
    query = union_all(
        *(
            select(literal(weight), c.member_id, c.name).where(
                c.server_id == server.id, c.member_id.in_(wanted)
            )
            for weight, c in enumerate((_c, t.speakers.c))
        )
    )
    rows = sorted(map(tuple, await conn.execute(query)))
    return {member: name for _, member, name in rows if not mentioned_member(name)}


async def in_use(conn: Connection, server: Server) -> dict[int, str]:
    """The names of those whom a statement, a history line or a forecast still refers to."""
    query = select(_c.member_id, _c.name).where(
        _c.server_id == server.id, _c.member_id.in_(_on_record(server))
    )
    return {row.member_id: row.name for row in await conn.execute(query.order_by(_c.member_id))}


async def restore(conn: Connection, actor: Actor, names: Mapping[int, str]) -> None:
    """After an import's rows. A name that none of them needs, such as a forgotten one, is left."""
    server = actor.server
    await note(conn, actor)
    if not names:
        return
    lacking = set(await conn.scalars(_on_record(server)))
    lacking -= set(await conn.scalars(select(_c.member_id).where(_c.server_id == server.id)))
    rows = [
        {"server_id": server.id, "member_id": member, "name": names[member]}
        for member in lacking & names.keys()
    ]
    if rows:
        await conn.execute(insert(member_names), rows)


async def drop_unused(conn: Connection, server: Server) -> None:
    unused = (_c.server_id == server.id, _c.member_id.not_in(_on_record(server)))
    await conn.execute(delete(member_names).where(*unused))


def _on_record(server: Server) -> Any:
    s = t.statements.c
    places = [(s.key, role) for role in (s.submitted_by, s.vouched_by, s.resolved_by)]
    places += [(table.c.statement_key, table.c.member_id) for table in (t.changes, t.forecasts)]
    return union(*(select(who).where(within(key, server), who.is_not(None)) for key, who in places))
