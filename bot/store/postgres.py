"""Connecting to PostgreSQL as it is hosted: libpq's options, poolers and dropped connections."""

import logging
import ssl
import time
from functools import cache
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.domain.errors import Refusal

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_PING_SECONDS = 5
# A busy connection is spared the round trip.
_PING_AFTER_IDLE_SECONDS = 1
# SQLAlchemy reads these. The rest reach asyncpg in an address, where it knows libpq's names.
_FOR_SQLALCHEMY = ("host", "port", "user", "password", "database", "prepared_statement_cache_size")
# Hints for other drivers, which the server would take for unknown settings.
_IGNORED = ("keepalives", "tcp_user_timeout", "pgbouncer", "sslcompression", "sslsni")
# A pooler may give each transaction another connection, where a named statement is unknown.
_THROUGH_POOLER = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}


def connect_options(url: URL, command_seconds: float) -> tuple[URL, dict[str, Any]]:
    """The address and the `connect_args` for an engine."""
    options = {
        name: values[-1]
        for name, values in url.normalized_query.items()
        if name not in _FOR_SQLALCHEMY and not name.startswith(_IGNORED)
    }
    if not (seconds := options.pop("connect_timeout", "0")).isdecimal():
        raise Refusal("In DATABASE_URL, connect_timeout must be a whole number of seconds.")
    # No sweep hangs for good.
    arguments: dict[str, Any] = {
        "timeout": int(seconds) or _CONNECT_SECONDS,
        "command_timeout": command_seconds,
    }
    for name in arguments:
        options.pop(name, None)
    if mode := options.pop("ssl", None):
        options.setdefault("sslmode", mode)
    if options.pop("gssencmode", None) == "require":
        raise Refusal("The driver has no GSS encryption; in DATABASE_URL, use sslmode instead.")
    if options.get("sslrootcert") == "system":
        arguments["ssl"] = ssl.create_default_context()
    if options.pop("channel_binding", None) == "require":
        if options.get("sslmode") not in ("verify-ca", "verify-full"):
            options["sslmode"] = "require"
        if options["sslmode"] != "verify-full" and "ssl" not in arguments:
            _warn_of_no_channel_binding()
    if options:
        arguments["dsn"] = f"postgresql://?{urlencode(options)}"
    kept = {name: value for name, value in url.query.items() if name in _FOR_SQLALCHEMY}
    return url.set(query=kept), arguments


@cache
def _warn_of_no_channel_binding() -> None:
    log.warning(
        "The PostgreSQL driver has no channel binding. The connection is encrypted; to verify the "
        "server too, put sslmode=verify-full&sslrootcert=system in DATABASE_URL."
    )


def look_after(engine: AsyncEngine) -> None:
    """Suit the engine's connections to a pooler if there is one, and replace those that drop."""
    pooled: bool | None = None

    def connect(dialect: Any, _record: object, arguments: Any, options: Any) -> Any:
        nonlocal pooled
        try:
            if pooled is not False:
                connection = dialect.connect(*arguments, **{**options, **_THROUGH_POOLER})
                if pooled := pooled or connection.run_async(_is_pooled):
                    return connection
                connection.close()
            return dialect.connect(*arguments, **options)
        except OSError as error:
            # Timeouts and failed lookups come out as one type, which `is_outage` tells from a bug.
            raise ConnectionError(error.strerror or "no answer") from error

    event.listen(engine.sync_engine, "do_connect", connect)
    event.listen(engine.sync_engine, "checkin", _note_return)
    event.listen(engine.sync_engine, "checkout", _replace_if_dropped)


async def _is_pooled(driver: Any) -> bool:
    """A pooler greets its clients with a process id of its own making."""
    return bool(await driver.fetchval("SELECT pg_backend_pid()") != driver.get_server_pid())


def _note_return(_connection: object, record: Any) -> None:
    record.info["returned"] = time.monotonic()


def _replace_if_dropped(connection: Any, record: Any, _proxy: object) -> None:
    driver, now = connection.driver_connection, time.monotonic()
    if driver.is_closed() or now - record.info.get("returned", now) > _PING_AFTER_IDLE_SECONDS:
        try:
            connection.run_async(lambda _: driver.execute("SELECT 1", timeout=_PING_SECONDS))
        except Exception as error:
            driver.terminate()
            raise DisconnectionError from error
