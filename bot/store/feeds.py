"""Each server's feeds, and the rotation of its wall."""

from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, exists, func, insert, select, update

from bot.domain.posts import Feed, FeedName, Feeds, Pool, PostKind, Problem
from bot.domain.servers import Server
from bot.domain.statements import State
from bot.store.database import Connection
from bot.store.tables import (
    feeds,
    key_of,
    number_of,
    posts,
    servers,
    shown_quotes,
    statements,
    within,
)

_FIELDS = [field.name for field in fields(Feed)]
_OF_SERVER = (
    select(*(feeds.c[name] for name in _FIELDS), servers)
    .select_from(servers.outerjoin(feeds))
    .where(servers.c.id == bindparam("server"))
)
_CHANGE = update(feeds).where(
    feeds.c.server_id == bindparam("server"), feeds.c.name == bindparam("feed")
)
_c = statements.c
_s = shown_quotes.c
_POOLS = {Pool.WALL: _c.on_wall, Pool.LEDGER: _c.in_ledger, Pool.BOTH: _c.on_wall | _c.in_ledger}
_LISTED = (
    select(_c.key)
    .outerjoin(shown_quotes)
    .where(_c.server_id == bindparam("server"), _c.state == State.LISTED)
)
_UNSHOWN = {pool: _LISTED.where(held, _s.earlier.is_not(False)) for pool, held in _POOLS.items()}
# Those that have never run come first.
_TWO_UNSHOWN = {
    pool: query.order_by(_s.earlier.is_not(None), func.random()).limit(2)
    for pool, query in _UNSHOWN.items()
}
_MARK_FIRST_SHOWING = insert(shown_quotes).from_select(
    ["statement_key"],
    select(_c.key).where(_c.key == bindparam("quote"), ~exists().where(_s.statement_key == _c.key)),
)
_MARK_SHOWN_AGAIN = (
    update(shown_quotes).where(_s.statement_key == bindparam("quote")).values(earlier=False)
)
_REFILL = (
    update(posts)
    .where(
        posts.c.server_id == bindparam("server"),
        posts.c.attempt_at > bindparam("now"),
        posts.c.kind == PostKind.DAILY,
        ~posts.c.leased,
    )
    .where(
        exists().where(
            feeds.c.server_id == posts.c.server_id, feeds.c.problem == Problem.EMPTY_WALL
        )
    )
    .values(attempt_at=bindparam("now"))
)


async def load(conn: Connection, server: Server) -> Feeds:
    return (await load_with_server(conn, server))[1]


async def load_with_server(conn: Connection, server: Server) -> tuple[Server, Feeds]:
    """The server as it is now, and its feeds."""
    found = Feeds()
    for row in await conn.execute(_OF_SERVER, {"server": server.id}):
        server, values = Server(*row[len(_FIELDS) :]), dict(zip(_FIELDS, row, strict=False))
        if values["name"]:
            values["name"], values["days"] = FeedName(values["name"]), frozenset(values["days"])
            values["pool"] = Pool(values["pool"])
            values["problem"] = values["problem"] and Problem(values["problem"])
            found[values["name"]] = Feed(**values)
    return server, found


async def change(conn: Connection, server: Server, name: FeedName, **values: Any) -> None:
    if "days" in values:
        values["days"] = sorted(values["days"])
    if not (await conn.execute(_CHANGE, {"server": server.id, "feed": name, **values})).rowcount:
        defaults = asdict(Feed(name)) | {"days": sorted(Feed(name).days)}
        await conn.execute(insert(feeds), {"server_id": server.id, **defaults, **values})


async def rewind(conn: Connection, server: Server, feed: Feed, now: datetime) -> None:
    """Forget what a later clock recorded. A slot that has passed today may have been posted."""
    is_daily = feed.name is FeedName.DAILY
    await change(
        conn,
        server,
        feed.name,
        next_at=feed.next_at and (feed.schedule(server).next_after(now) if is_daily else now),
        last_day=None,
        last_success_at=feed.last_success_at and min(feed.last_success_at, now),
        problem_at=feed.problem_at and min(feed.problem_at, now),
    )


async def recheck_notices(conn: Connection, server: Server, now: datetime) -> None:
    """Have the next sweep look for due predictions, unless notices are off."""
    running = _CHANGE.where(feeds.c.next_at.is_not(None))
    await conn.execute(running, {"server": server.id, "feed": FeedName.NOTICES, "next_at": now})


async def refill(conn: Connection, server: Server, now: datetime) -> None:
    """A daily post that waits for something to be listed is tried again at once."""
    await conn.execute(_REFILL, {"server": server.id, "now": now})


async def quotes_remaining(conn: Connection, server: Server, pool: Pool = Pool.WALL) -> int:
    total = select(func.count()).select_from(_UNSHOWN[pool].subquery())
    return await conn.scalar(total, {"server": server.id}) or 0


async def pool_size(conn: Connection, server: Server, pool: Pool) -> int:
    listed = (_c.server_id == server.id, _c.state == State.LISTED, _POOLS[pool])
    return await conn.scalar(select(func.count()).where(*listed)) or 0


async def sample_daily(conn: Connection, server: Server, pool: Pool) -> int | None:
    query = _LISTED.where(_POOLS[pool]).order_by(_s.earlier.is_not(None), func.random()).limit(1)
    return number_of(key) if (key := await conn.scalar(query, {"server": server.id})) else None


async def pick_daily(
    conn: Connection, server: Server, last_number: int | None, pool: Pool = Pool.WALL
) -> int | None:
    """One not yet shown this round, and not the last one shown unless it is alone."""
    keys = list(await conn.scalars(_TWO_UNSHOWN[pool], {"server": server.id}))
    if not keys:
        await conn.execute(
            update(shown_quotes).where(within(_s.statement_key, server)).values(earlier=True)
        )
        keys = list(await conn.scalars(_TWO_UNSHOWN[pool], {"server": server.id}))
    return min(map(number_of, keys), key=lambda number: number == last_number, default=None)


async def mark_shown(conn: Connection, server: Server, number: int) -> None:
    quote = {"quote": key_of(server, number)}
    if not (await conn.execute(_MARK_FIRST_SHOWING, quote)).rowcount:
        await conn.execute(_MARK_SHOWN_AGAIN, quote)
