"""A change too large for one turn at SQLite's only writer.

It is committed in slices, with other servers' writes between them. Its own server is marked busy
meanwhile, and nobody there is served, so members see all of it or none. With the mark goes a note
of what to do if it is cut short. A small change never pauses, and on PostgreSQL none needs to.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from sqlalchemy import delete, insert, select, update

from bot.domain.errors import Erased, Refusal
from bot.domain.servers import Server
from bot.store.database import Connection, Database
from bot.store.tables import servers, statements, unfinished

SLICE_SECONDS = 0.25
# Another process polls for the writer at up to this interval.
REST_SECONDS = 0.11
LEASE_SECONDS = 90
ROWS_AT_ONCE = 1000


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__("A large change to this server is being stored. Try again in a minute.")


class Stretch:
    def __init__(self, db: Database, conn: Connection, server: Server) -> None:
        self.conn, self._db, self._server = conn, db, server
        self._began = time.monotonic()
        # The mark in the database, which is also how this stretch knows its own.
        self.lease: float | None = None
        self._work: dict[str, Any] | None = {}

    def if_cut_short(self, **work: Any) -> None:
        """Replace the note. Until there is one, the work so far must be harmless alone."""
        self._work = work

    async def breathe(self) -> None:
        if self._db.file and time.monotonic() - self._began > SLICE_SECONDS:
            async with self.aside():
                await asyncio.sleep(REST_SECONDS)

    @asynccontextmanager
    async def aside(self, wanted: bool = True) -> AsyncIterator[None]:
        """For slow work that does not use this connection."""
        if not (wanted and self._db.file):
            yield
            return
        lease = time.time() + LEASE_SECONDS
        await _mark(self.conn, self._server, lease)
        if self._work is not None:
            await _drop_note(self.conn, self._server)
            await self.conn.execute(
                insert(unfinished).values(server_id=self._server.id, work=self._work)
            )
        async with self._db.paused(self.conn):
            self.lease, self._work = lease, None
            yield
        if await self.conn.scalar(_marked(self._server)) != lease:
            raise Refusal("This took too long, and was stopped. Try again.")
        self._began = time.monotonic()

    async def delete_statements(self, *which: Any) -> int:
        return await self.delete(statements.c.key, *which)

    async def delete(self, key: Any, *which: Any, at_once: int | None = None) -> int:
        some = select(key).where(*which).limit(at_once or ROWS_AT_ONCE).correlate(None)
        deleted = 0
        while gone := (await self.conn.execute(delete(key.table).where(key.in_(some)))).rowcount:
            deleted += gone
            await self.breathe()
        return deleted


@asynccontextmanager
async def long_write(
    db: Database, server: Server, *, resuming: bool = False
) -> AsyncIterator[Stretch]:
    """With `resuming`, it takes over from a stretch whose mark has run out."""
    stretch = None
    try:
        async with db.write(server) as conn:
            if not (row := (await conn.execute(_marked(server))).first()):
                raise Erased
            if row.busy_until and not (resuming and row.busy_until < time.time()):
                raise Busy
            yield (stretch := Stretch(db, conn, server))
            if stretch.lease or resuming:
                await _mark(conn, server, None)
                await _drop_note(conn, server)
    except Exception:
        if stretch and stretch.lease:
            with suppress(Exception):  # Otherwise the mark runs out by itself.
                async with db.write(server) as conn:
                    ours = (servers.c.id == server.id, servers.c.busy_until == stretch.lease)
                    await conn.execute(update(servers).where(*ours).values(busy_until=1))
        raise


async def note_of(conn: Connection, server: Server) -> dict[str, Any]:
    mine = unfinished.c.server_id == server.id
    return await conn.scalar(select(unfinished.c.work).where(mine)) or {}


def _marked(server: Server) -> Any:
    return select(servers.c.busy_until).where(servers.c.id == server.id)


async def _mark(conn: Connection, server: Server, until: float | None) -> None:
    await conn.execute(update(servers).where(servers.c.id == server.id).values(busy_until=until))


async def _drop_note(conn: Connection, server: Server) -> None:
    await conn.execute(delete(unfinished).where(unfinished.c.server_id == server.id))
