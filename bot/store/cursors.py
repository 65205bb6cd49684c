"""One trip to aiosqlite's thread for a statement, instead of four.

Opening a cursor, executing, fetching and closing each wake that thread and then the event loop,
which costs more processor time than most statements do.
"""

import sqlite3
from collections.abc import Iterable
from typing import Any, Self

import aiosqlite

_ROWS_AHEAD = 200


def save_trips(connection: Any, _record: object) -> None:
    """For an engine's `connect` event."""
    driver = connection.driver_connection
    # Making a cursor does not touch the database, so it needs no trip.
    driver.cursor = lambda: _ReadAhead(driver, driver._conn.cursor())


class _ReadAhead(aiosqlite.Cursor):
    def __init__(self, conn: aiosqlite.Connection, cursor: sqlite3.Cursor) -> None:
        super().__init__(conn, cursor)
        self._ahead: list[Any] = []
        # A statement whose rows have all been read holds nothing, and needs no closing.
        self._unfinished = False

    async def execute(self, sql: str, parameters: Iterable[Any] | None = None) -> Self:
        def run(values: Any) -> list[Any]:
            return self._cursor.execute(sql, values).fetchmany(_ROWS_AHEAD)

        self._ahead, self._unfinished = [], True
        self._ahead = await self._execute(run, parameters or ())  # type: ignore[no-untyped-call]
        self._unfinished = len(self._ahead) == _ROWS_AHEAD
        return self

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = size or self.arraysize
        rows, self._ahead = self._ahead[:size], self._ahead[size:]
        if self._unfinished and len(rows) < size:
            rows += await super().fetchmany(size - len(rows))
        return rows

    async def fetchall(self) -> list[Any]:
        rows, self._ahead = self._ahead, []
        if self._unfinished:
            rows += await super().fetchall()
            self._unfinished = False
        return rows

    async def close(self) -> None:
        if self._unfinished:
            await super().close()
