"""All that a server stores about one member: finding it, deleting it, and opting out."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import Text, delete, insert, or_, select, update

from bot.domain.servers import Server
from bot.domain.statements import State
from bot.store import sources, speakers
from bot.store import statements as statement_store
from bot.store import tables as t
from bot.store.database import Connection
from bot.store.tables import number_of, opt_outs, statements, within

_ROLES = ("submitted_by", "vouched_by", "resolved_by")


async def opted_out(conn: Connection, server: Server) -> set[int]:
    query = select(opt_outs.c.member_id).where(opt_outs.c.server_id == server.id)
    return set(await conn.scalars(query))


async def opt_out(conn: Connection, server: Server, members: Iterable[int]) -> None:
    for member in set(members) - await opted_out(conn, server):
        await conn.execute(insert(opt_outs).values(server_id=server.id, member_id=member))


async def opt_in(conn: Connection, server: Server, member: int) -> None:
    await conn.execute(delete(opt_outs).where(*_theirs(opt_outs, server, member)))


def _theirs(table: Any, server: Server, member: int) -> tuple[Any, Any]:
    scope = (
        table.c.server_id == server.id
        if "server_id" in table.c
        else within(table.c.statement_key, server)
    )
    return scope, table.c.member_id == member


def _spoken(server: Server, member: int) -> Any:
    them = select(t.speakers.c.id).where(*_theirs(t.speakers, server, member))
    return statements.c.speaker_id.in_(them)


async def _history_naming(conn: Connection, server: Server, member: int) -> list[Any]:
    """History lines whose earlier values name the member."""
    c = t.changes.c
    named = or_(
        *(
            c.before[role].as_string().cast(Text) == str(member)
            for role in ("speaker_member", *_ROLES)
        )
    )
    query = select(t.changes).where(within(c.statement_key, server), named).order_by(c.id)
    return list(await conn.execute(query))


async def _rows(
    conn: Connection, table: Any, server: Server, member: int, *names: str
) -> list[Any]:
    query = select(*(table.c[name] for name in names)).where(*_theirs(table, server, member))
    return [_numbered(row._asdict()) for row in await conn.execute(query)]


def _numbered(row: dict[str, Any]) -> dict[str, Any]:
    if "statement_key" in row:
        row["statement"] = number_of(row.pop("statement_key"))
    return row


async def about(conn: Connection, server: Server, member: int) -> dict[str, Any]:
    c = statements.c
    in_server = within(c.key, server)

    async def numbers(condition: Any) -> list[int]:
        keys = await conn.scalars(select(c.key).where(in_server, condition).order_by(c.key))
        return [number_of(key) for key in keys]

    return {
        "member_id": str(member),
        "opted_out": member in await opted_out(conn, server),
        "speaker_names": await _rows(conn, t.speakers, server, member, "name"),
        "said": [
            # Who submitted something is public only once it is listed.
            one if one.listed_at else replace(one, submitted_by=None)
            for one in await statement_store.where(conn, _spoken(server, member))
        ],
        "submitted": await statement_store.where(conn, in_server, c.submitted_by == member),
        "vouched_for": await numbers(c.vouched_by == member),
        "gave_verdict_on": await numbers(c.resolved_by == member),
        "forecasts": await _rows(
            conn, t.forecasts, server, member, "statement_key", "percent", "at"
        ),
        "changes_made": await _rows(
            conn, t.changes, server, member, "statement_key", "action", "at"
        ),
        "named_in_history_of": [
            number_of(row.statement_key) for row in await _history_naming(conn, server, member)
        ],
        "imports": await _rows(conn, t.batches, server, member, "number", "name", "created_at"),
        "drafts": await _rows(conn, t.drafts, server, member, "purpose", "created_at"),
    }


async def forget(conn: Connection, server: Server, member: int) -> int:
    """Delete their words and forecasts, and take their name off the rest. An opt-out stays."""
    c = statements.c
    in_server = within(c.key, server)
    never_listed = (
        in_server & (c.submitted_by == member) & c.listed_at.is_(None) & (c.state != State.LISTED)
    )
    deleted = 0
    for condition in (_spoken(server, member), never_listed):
        deleted += (await conn.execute(delete(statements).where(condition))).rowcount
    for role in _ROLES:
        await conn.execute(
            update(statements).where(in_server, c[role] == member).values({role: None})
        )
    for row in await _history_naming(conn, server, member):
        before = {name: value for name, value in row.before.items() if value != member}
        if row.before.get("speaker_member") == member:
            before.pop("speaker", None)
            before.pop("quote", None)
        await conn.execute(update(t.changes).where(t.changes.c.id == row.id).values(before=before))
    for table in (t.changes, t.batches):
        await conn.execute(
            update(table).where(*_theirs(table, server, member)).values(member_id=None)
        )
    for table in (t.forecasts, t.speakers, t.drafts):
        await conn.execute(delete(table).where(*_theirs(table, server, member)))
    await conn.execute(
        delete(t.drafts).where(t.drafts.c.server_id == server.id, t.drafts.c.about_member == member)
    )
    filters = t.saved_filters.c
    await conn.execute(
        delete(t.saved_filters).where(
            filters.server_id == server.id, filters.code.contains(str(member))
        )
    )
    await speakers.drop_unused(conn, server)
    await sources.drop_unused(conn, server)
    return deleted
