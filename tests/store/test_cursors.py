from sqlalchemy import text

from tests.support.databases import sqlite_only

COUNTING = text(
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :last) "
    "SELECT i FROM n"
)


@sqlite_only
async def test_reading_ahead_loses_and_repeats_no_row(db):
    async with db.read() as conn:
        for last in (1, 199, 200, 201, 700):
            expected = list(range(1, last + 1))
            assert list(await conn.scalars(COUNTING, {"last": last})) == expected
            async with conn.stream_scalars(COUNTING, {"last": last}) as streamed:
                assert [one async for one in streamed] == expected
