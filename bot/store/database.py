"""Connections and transactions."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import URL, bindparam, event, select
from sqlalchemy.exc import (
    DBAPIError,
    IntegrityError,
    InterfaceError,
    OperationalError,
)
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.domain.errors import Erased, Refusal
from bot.domain.servers import Server
from bot.domain.shares import Share, Turns
from bot.store import addresses, cursors, postgres, revisions
from bot.store.tables import servers

Connection = AsyncConnection

# Long enough to outwait the largest import.
_LOCK_WAIT_SECONDS = 120
_PRAGMAS = ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON")
# PostgreSQL's classes for a lost connection, exhausted resources and a shutdown.
_OUTAGE_STATES = ("08", "53", "57")
_ROWS_AT_ONCE = 500
_BY_ID = select(servers.c.id).where(servers.c.id == bindparam("server"))
_IF_FREE = _BY_ID.with_for_update(skip_locked=True)


class Occupied(Exception):
    """The server's lock is held, and the caller chose not to wait for it."""


class Database:
    """Reads take no lock. Writes to one server happen one at a time.

    A server waits for its own work before it takes a connection, so it never holds them all.
    """

    def __init__(self, address: str) -> None:
        self.url = addresses.parse(address)
        self.file = addresses.file_of(self.url)
        reading = {"isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True}
        if self.file:
            self._reader = self._sqlite_engine(pool_size=4, max_overflow=8, **reading)
            self._writer = self._sqlite_engine(pool_size=1, max_overflow=-1)
            event.listen(self._writer.sync_engine, "begin", _begin_immediately)
        else:
            self._reader = self._postgres_engine(**reading)
            self._writer = self._postgres_engine()
        revisions.watch(self._writer)
        self._reading, self._snapshots = Share(member=2, server=3), Share(member=1, server=1)
        self._writing = Turns(1)
        # Writers queue here in order, instead of polling SQLite's one lock.
        self._sqlite_writer = asyncio.Lock()
        self._sqlite_holder: Connection | None = None

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        async with self._reading.held(), self._reader.connect() as conn:
            yield conn

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Connection]:
        """Several reads that see one state."""
        async with self._snapshots.held(), self.read() as conn:
            if not self.file:
                await conn.execution_options(isolation_level="REPEATABLE READ")
                yield conn
                return
            await conn.exec_driver_sql("BEGIN")
            try:
                yield conn
            finally:
                await conn.exec_driver_sql("ROLLBACK")

    @asynccontextmanager
    async def write(self, server: Server | None = None) -> AsyncIterator[Connection]:
        """A transaction that holds the server's lock. Never await Discord inside one."""
        try:
            async with self._writing.of(server and server.id), self._transaction() as conn:
                if server and not self.file:
                    await conn.execute(_BY_ID.with_for_update(), {"server": server.id})
                yield conn
                if server:
                    await revisions.advance_if_changed(conn, server)
        except IntegrityError:
            async with self.read() as conn:
                if server and not await conn.scalar(_BY_ID, {"server": server.id}):
                    raise Erased from None
            raise

    @asynccontextmanager
    async def write_if_free(self, server: Server) -> AsyncIterator[Connection]:
        """Like `write`, but raises `Occupied` instead of waiting behind the server's own work."""
        if self._writing.is_wanted(server.id):
            raise Occupied
        async with self._writing.of(server.id), self._transaction() as conn:
            if not self.file and not await conn.scalar(_IF_FREE, {"server": server.id}):
                raise Occupied
            yield conn

    @asynccontextmanager
    async def _transaction(self) -> AsyncIterator[Connection]:
        if not self.file:
            async with self._writer.begin() as conn:
                yield conn
            return
        conn = self._writer.connect()
        await self._take_writer(conn)
        try:
            async with conn:
                yield conn
                await conn.commit()
        finally:
            self._give_writer(conn)

    @asynccontextmanager
    async def paused(self, conn: Connection) -> AsyncIterator[None]:
        """Commit a SQLite write so far, and let other servers write. See `stretches`."""
        await conn.commit()
        self._give_writer(conn)
        yield
        await self._take_writer(conn)

    async def _take_writer(self, conn: Connection) -> None:
        try:
            async with asyncio.timeout(_LOCK_WAIT_SECONDS):
                await self._sqlite_writer.acquire()
        except TimeoutError:
            raise PoolTimeout("The writer is busy") from None
        self._sqlite_holder = conn

    def _give_writer(self, conn: Connection) -> None:
        if self._sqlite_holder is conn:
            self._sqlite_holder = None
            self._sqlite_writer.release()

    @asynccontextmanager
    async def alter(self) -> AsyncIterator[Connection]:
        """A transaction for changing the schema."""
        if not self.file:
            async with self.write() as conn:
                yield conn
            return
        # SQLite alters a table by copying it and dropping the original. With foreign keys on,
        # that drop would cascade to every row that refers to it.
        engine = self._sqlite_engine(pool_size=1)
        event.listen(engine.sync_engine, "connect", _ignore_foreign_keys)
        event.listen(engine.sync_engine, "begin", _begin_immediately)
        try:
            async with engine.begin() as conn:
                yield conn
        finally:
            await engine.dispose()

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()

    def __str__(self) -> str:
        return addresses.describe(self.url)

    def _engine(self, url: URL, **options: Any) -> AsyncEngine:
        # Parameters are members' text, which must stay out of error messages and logs.
        return create_async_engine(
            url, hide_parameters=True, pool_timeout=_LOCK_WAIT_SECONDS, **options
        )

    def _sqlite_engine(self, **options: Any) -> AsyncEngine:
        arguments = {"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None}
        engine = self._engine(self.url, connect_args=arguments, **options)
        event.listen(engine.sync_engine, "connect", cursors.save_trips)
        event.listen(engine.sync_engine, "connect", _configure_sqlite)
        return engine

    def _postgres_engine(self, **options: Any) -> AsyncEngine:
        url, limits = postgres.connect_options(self.url, _LOCK_WAIT_SECONDS)
        try:
            engine = self._engine(url, max_overflow=5, connect_args=limits, **options)
        except ModuleNotFoundError:
            raise Refusal(
                "PostgreSQL needs an extra: install it with pip install 'wisdom-ledger[postgres]'."
            ) from None
        postgres.look_after(engine)
        return engine


class Joined(Database):
    """Lets an action that opens its own transactions run inside one that is open already."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        yield self._conn

    @asynccontextmanager
    async def write(self, server: Server | None = None) -> AsyncIterator[Connection]:
        yield self._conn


def is_outage(error: BaseException) -> bool:
    """Whether the database was out of reach, as opposed to being sent a faulty query."""
    if isinstance(error, OperationalError | InterfaceError | PoolTimeout | ConnectionError):
        return True
    if isinstance(error, DBAPIError):
        return error.connection_invalidated or is_outage(error.orig or Exception())
    return str(getattr(error, "sqlstate", "")).startswith(_OUTAGE_STATES)


def _configure_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _ignore_foreign_keys(connection: Any, _record: object) -> None:
    connection.cursor().execute("PRAGMA foreign_keys=OFF")


def _begin_immediately(conn: Any) -> None:
    # A deferred transaction that reads and then writes can lose an update or fail as busy.
    conn.exec_driver_sql("BEGIN IMMEDIATE")


async def in_parts(conn: Connection, query: Any) -> AsyncIterator[Sequence[Any]]:
    """Rows that may be many, a few at a time, so that the event loop gets its turns."""
    rows = await conn.execute(query)
    for part in rows.partitions(_ROWS_AT_ONCE):
        yield part
        await asyncio.sleep(0)
