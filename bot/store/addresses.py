"""Reading DATABASE_URL, and printing it without its password."""

import os
import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.domain.errors import Refusal

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+asyncpg",
    "postgres": "postgresql+asyncpg",
}
_OLDEST_SQLITE = (3, 35)  # For RETURNING.
_PASSWORD = re.compile(r"postgres[\w+]*://[^:/]*:(.*)@")
# Past the database's name, an @ belongs to an option.
_OPTIONS = re.compile(r"(@[^@/]*/[^@?]*)\?\w+=.*")


def parse(address: str) -> URL:
    try:
        url = make_url(_with_password_escaped(address))
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise Refusal(
            "DATABASE_URL must look like sqlite:///path/to/ledger.db or "
            "postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() != "sqlite":
        return url
    if not url.database or url.database == ":memory:":
        raise Refusal("DATABASE_URL must name a file, as in sqlite:///path/to/ledger.db.")
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and 3.35 or later is needed; "
            "install a newer Python, or use PostgreSQL."
        )
    # Version 0.1.0 made a folder named ~, and a database that is there stays in use.
    if not os.path.exists(url.database):  # noqa: PTH110 (Path.exists raises where this is false)
        return url.set(database=os.path.expanduser(url.database))  # noqa: PTH111 (likewise)
    return url


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    return str(file_of(url) or url.set(drivername="postgresql", query={}))


def _with_password_escaped(address: str) -> str:
    """Otherwise all that follows an @ in the password is taken, and printed, as the host."""
    if not (found := _PASSWORD.match(_OPTIONS.sub(r"\1", address))):
        return address
    if "/" in found[1].partition("@")[2]:
        raise Refusal("In DATABASE_URL, write each @ but the one before the host as %40.")
    return address[: found.start(1)] + found[1].replace("@", "%40") + address[found.end(1) :]
