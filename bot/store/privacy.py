"""All that a server stores about one member: finding it, deleting it, and opting out."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import Text, delete, func, insert, or_, select, update

from bot.domain.forgetting import without_member
from bot.domain.servers import Server
from bot.domain.statements import MEMBER_FIELDS, NO_PROMPT, State
from bot.domain.text import digest
from bot.store import drafts, posts, sites, sources, speakers
from bot.store import statements as statement_store
from bot.store import tables as t
from bot.store.database import Connection
from bot.store.tables import number_of, opt_outs, statements, within

_MOST_NAMES = 100
_ROLES = [name for name in MEMBER_FIELDS if name != "speaker_member"]


async def opted_out(conn: Connection, server: Server) -> set[int]:
    query = select(opt_outs.c.member_id).where(opt_outs.c.server_id == server.id)
    return set(await conn.scalars(query))


async def opted_out_names(conn: Connection, server: Server) -> dict[int, list[str]]:
    """For each member who opted out, the digests of the names that they went by."""
    c, s = opt_outs.c, t.speakers.c
    query = select(c.member_id, c.names, s.name_key).where(c.server_id == server.id)
    same = (s.server_id == c.server_id) & (s.member_id == c.member_id)
    rows = await conn.execute(
        query.outerjoin_from(opt_outs, t.speakers, same).order_by(c.member_id)
    )
    return {
        member: sorted({*(names or ()), *([digest(key)] if key else ())})
        for member, names, key in rows
    }


async def remembered_names(conn: Connection, server: Server) -> dict[int, list[str]]:
    """As `opted_out_names`, without those that the speakers' own records give."""
    query = select(opt_outs.c.member_id, opt_outs.c.names).where(opt_outs.c.server_id == server.id)
    rows = await conn.execute(query.order_by(opt_outs.c.member_id))
    return {member: names for member, names in rows if names}


async def opt_out(conn: Connection, server: Server, members: Iterable[int]) -> None:
    for member in set(members) - await opted_out(conn, server):
        await conn.execute(insert(opt_outs).values(server_id=server.id, member_id=member))


async def remember_names(
    conn: Connection, server: Server, member: int, digests: Iterable[str]
) -> None:
    """Does nothing for a member who has not opted out."""
    theirs = _theirs(opt_outs, server, member)
    known = await conn.scalar(select(opt_outs.c.names).where(*theirs)) or ()
    await conn.execute(
        update(opt_outs)
        .where(*theirs)
        .values(names=sorted({*known, *digests} if len(known) < _MOST_NAMES else known))
    )


async def forgotten(conn: Connection, server: Server) -> dict[str, datetime]:
    c = t.forgotten.c
    query = select(c.digest, c.at).where(c.server_id == server.id).order_by(c.digest)
    return {row.digest: row.at for row in await conn.execute(query)}


async def record_forgotten(
    conn: Connection, server: Server, who: str, at: datetime, submissions: int = 0
) -> None:
    mine = (t.forgotten.c.server_id == server.id, t.forgotten.c.digest == who)
    await conn.execute(delete(t.forgotten).where(*mine))
    row = {"server_id": server.id, "digest": who, "at": at, "submissions": submissions}
    await conn.execute(insert(t.forgotten), row)


async def submitted_since(
    conn: Connection, server: Server, member: int | None, since: datetime
) -> list[datetime]:
    """When they added each statement. Those that they had forgotten count from the forgetting."""
    c = t.forgotten.c
    mine = (c.server_id == server.id, c.digest == digest(member), c.at > since)
    row = (await conn.execute(select(c.at, c.submissions).where(*mine))).first()
    kept = await statement_store.submitted_since(conn, server, member, since)
    return sorted(kept + ([row.at] * row.submissions if row else []))


async def opt_in(conn: Connection, server: Server, member: int) -> None:
    await conn.execute(delete(opt_outs).where(*_theirs(opt_outs, server, member)))


def _theirs(table: Any, server: Server, member: int) -> tuple[Any, Any]:
    scope = (
        table.c.server_id == server.id
        if "server_id" in table.c
        else within(table.c.statement_key, server)
    )
    return scope, table.c.member_id == member


def spoken_by(server: Server, member: int) -> Any:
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

    unlisted = c.listed_at.is_(None) | (c.state == State.PENDING)
    by_others = unlisted & c.submitted_by.is_distinct_from(member)

    async def numbers(condition: Any) -> list[int]:
        keys = await conn.scalars(select(c.key).where(in_server, condition).order_by(c.key))
        return [number_of(key) for key in keys]

    return {
        "member_id": str(member),
        "opted_out": member in await opted_out(conn, server),
        "published_on_the_web": await sites.has_consented(conn, server, member),
        "speaker_names": await _rows(conn, t.speakers, server, member, "name"),
        "display_names": await _rows(conn, t.member_names, server, member, "name"),
        "forgotten_at": (await forgotten(conn, server)).get(digest(member)),
        "said": await statement_store.where(conn, spoken_by(server, member), ~by_others),
        # Others' submissions are the curators' business until they are listed.
        "never_listed_about_you": await conn.scalar(
            select(func.count()).where(spoken_by(server, member), by_others)
        ),
        "submitted": await statement_store.where(conn, in_server, c.submitted_by == member),
        "vouched_for": await numbers(c.vouched_by == member),
        "gave_verdict_on": await numbers(c.resolved_by == member),
        "forecasts": await _rows(
            conn, t.forecasts, server, member, "statement_key", "percent", "at"
        ),
        "reactions": await _rows(
            conn, t.reactions, server, member, "statement_key", "kind", "yes", "at"
        ),
        "messages_answered": list(
            await conn.scalars(
                select(c.prompt).where(in_server, c.prompt_member == member, ~by_others)
            )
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


async def redraw_posts(conn: Connection, server: Server, member: int, now: datetime) -> None:
    """Owe an edit to the posts that show their words, their odds or their verdict."""
    c = statements.c
    pressed = (
        c.key.in_(select(one.c.statement_key).where(*_theirs(one, server, member)))
        for one in (t.forecasts, t.reactions)
    )
    theirs = or_(
        spoken_by(server, member), c.resolved_by == member, c.prompt_member == member, *pressed
    )
    await posts.redraw_where(conn, within(c.key, server) & theirs, now)


async def forget(conn: Connection, server: Server, member: int) -> int:
    """Delete their words and forecasts, and take their name off the rest. An opt-out stays."""
    c = statements.c
    in_server = within(c.key, server)
    never_listed = (
        in_server & (c.submitted_by == member) & c.listed_at.is_(None) & (c.state != State.LISTED)
    )
    deleted = 0
    for condition in (spoken_by(server, member), never_listed):
        deleted += (await conn.execute(delete(statements).where(condition))).rowcount
    await conn.execute(
        update(statements).where(in_server, c.submitted_by == member).values(shown_whole=True)
    )
    await conn.execute(
        update(statements).where(in_server, c.prompt_member == member).values(NO_PROMPT)
    )
    for role in _ROLES:
        await conn.execute(
            update(statements).where(in_server, c[role] == member).values({role: None})
        )
    for row in await _history_naming(conn, server, member):
        before = without_member(row.before, member)
        await conn.execute(update(t.changes).where(t.changes.c.id == row.id).values(before=before))
    for table in (t.changes, t.batches):
        await conn.execute(
            update(table).where(*_theirs(table, server, member)).values(member_id=None)
        )
    for table in (t.forecasts, t.reactions, t.speakers, t.member_names, t.drafts, t.consents):
        await conn.execute(delete(table).where(*_theirs(table, server, member)))
    await drafts.discard_naming(conn, server, member)
    filters = t.saved_filters.c
    await conn.execute(
        delete(t.saved_filters).where(
            filters.server_id == server.id, filters.code.contains(str(member))
        )
    )
    await speakers.drop_unused(conn, server)
    await sources.drop_unused(conn, server)
    return deleted
