"""Full-text search. Words are normalised in Python, so both databases match the same rows."""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Select,
    Text,
    cast,
    column,
    func,
    literal_column,
    select,
    table,
)

from bot.domain.filters import Filter, Place
from bot.domain.servers import Server
from bot.domain.text import ONLY_IN_NOTE
from bot.store.database import Connection, Database
from bot.store.tables import statements, within

# SQLite's index holds listed statements only, each with marker words for its place, ratings and
# kind. A search with those filters is counted and paged without touching the statements table.
MARKED = ("certainty", "debate", "kind")
_index = table("statement_words", column("rowid", BigInteger), column("words", Text))
_PLACES = {Place.WALL: "§wall", Place.LEDGER: "§ledger", Place.PREDICTIONS: "§ledger"}
_MERGE = "INSERT INTO statement_words(statement_words, rank) VALUES ('merge', {})"
_PAGES_AT_ONCE = 150


def uses_fts5(conn: Connection) -> bool:
    return conn.dialect.name == "sqlite"


def fts5_keys(
    server: Server, wanted: Filter, terms: list[str], *, notes: bool = True
) -> Select[int]:
    markers = [
        f"§{name}{value}".replace("-", "")
        for name, value in wanted.conditions.items()
        if name in MARKED
    ]
    query = " ".join(f'"{term}"' for term in [*terms, _PLACES[wanted.place], *markers])
    query += "".join(f' NOT "{ONLY_IN_NOTE}{term}"' for term in terms if not notes)
    return select(_index.c.rowid.label("key")).where(
        literal_column("statement_words").match(query), within(_index.c.rowid, server)
    )


def postgres_condition(terms: list[str], *, notes: bool = True) -> Any:
    # Must be written as the index has it, with a literal separator.
    words = func.string_to_array(statements.c.words, literal_column("' '"))
    found = words.bool_op("@>")(cast(terms, ARRAY(Text)))
    noted = words.bool_op("&&")(cast([ONLY_IN_NOTE + term for term in terms], ARRAY(Text)))
    return found if notes else found & ~noted


async def scrub(db: Database) -> None:
    """Make SQLite really forget deleted words, which linger in its index and its log."""
    if not db.file:
        return
    pages = -_PAGES_AT_ONCE  # A negative count starts a full merge; a positive one continues it.
    while True:
        async with db.write() as conn:
            before = (await conn.execute(select(func.total_changes()))).scalar_one()
            await conn.exec_driver_sql(_MERGE.format(pages))
            if (await conn.execute(select(func.total_changes()))).scalar_one() - before < 2:
                break
        pages = _PAGES_AT_ONCE
    async with db.read() as conn:
        await conn.exec_driver_sql("PRAGMA busy_timeout=1000")  # Writers wait while this waits.
        await conn.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        await conn.invalidate()
