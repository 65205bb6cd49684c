"""Each server's feeds, and the rotation of its wall."""

import random
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, exists, func, insert, select, update

from bot.domain.posts import Feed, FeedName, Feeds, Problem
from bot.domain.servers import Server
from bot.domain.statements import State
from bot.store.database import Connection
from bot.store.tables import feeds, key_of, number_of, servers, shown_quotes, statements, within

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
_NOT_YET_SHOWN = select(_c.key).where(~exists().where(shown_quotes.c.statement_key == _c.key))
_UNSHOWN = _NOT_YET_SHOWN.where(
    _c.server_id == bindparam("server"), _c.state == State.LISTED, _c.on_wall
)
_TWO_UNSHOWN = _UNSHOWN.order_by(func.random()).limit(2)
_MARK_SHOWN = insert(shown_quotes).from_select(
    ["statement_key"], _NOT_YET_SHOWN.where(_c.key == bindparam("quote"))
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


async def quotes_remaining(conn: Connection, server: Server) -> int:
    total = select(func.count()).select_from(_UNSHOWN.subquery())
    return await conn.scalar(total, {"server": server.id}) or 0


async def pick_daily(conn: Connection, server: Server, last_number: int | None) -> int | None:
    """A wall quote not yet shown this round, and not the last one shown unless it is alone."""
    keys = list(await conn.scalars(_TWO_UNSHOWN, {"server": server.id}))
    if not keys:
        await conn.execute(delete(shown_quotes).where(within(shown_quotes.c.statement_key, server)))
        keys = list(await conn.scalars(_TWO_UNSHOWN, {"server": server.id}))
    numbers = [number_of(key) for key in keys]
    fresh = [number for number in numbers if number != last_number] or numbers
    return random.choice(fresh) if fresh else None


async def mark_shown(conn: Connection, server: Server, number: int) -> None:
    await conn.execute(_MARK_SHOWN, {"quote": key_of(server, number)})
