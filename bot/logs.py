"""Logging that never holds the token or members' text."""

import logging
import traceback
from types import TracebackType

import discord
from sqlalchemy.exc import OperationalError

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class SafeFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering there.
        text = super().format(record)
        return text.replace(self._token, "[token]") if self._token else text

    def formatException(self, ei: _ExcInfo) -> str:
        """Frames and types. An exception's message can quote what a member typed."""
        chain: list[BaseException] = []
        error = ei[1]
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return "\n".join(
            "".join(traceback.format_tb(one.__traceback__))
            + f"{type(one).__name__}{_safe_detail(one)}"
            for one in reversed(chain)
        )


def _safe_detail(error: BaseException) -> str:
    if isinstance(error, discord.HTTPException):
        return f": HTTP {error.status}, code {error.code}"
    if isinstance(error, OperationalError):
        return f": {getattr(error.orig, 'sqlite_errorname', '')}"
    return f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""


def configure(token: str = "", level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter(token))
    logging.basicConfig(level=level, handlers=[handler])
    for chatty in ("alembic", "apscheduler", "matplotlib", "discord.client"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # Its warnings name the addresses that it calls, and an interaction's address is a secret.
    logging.getLogger("discord.webhook").setLevel(logging.ERROR)
