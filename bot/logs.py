"""Logging that never holds the token, a key or members' text."""

import logging
import re
import traceback
from collections.abc import Iterator
from types import TracebackType

import discord
from sqlalchemy.exc import OperationalError

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
_MOST_FIELDS = 5


class SafeFormatter(logging.Formatter):
    def __init__(self, token: str, key: str = "") -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s %(message)s")
        self._token, self._key = token, key

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering there.
        text = super().format(record)
        text = text.replace(self._token, "[token]") if self._token else text
        return text.replace(self._key, "[key]") if self._key else text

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


def refusal_details(error: BaseException) -> str:
    """Discord's status, code and fields at fault. Never its sentences, which can quote a value."""
    if not isinstance(error, discord.HTTPException):
        return type(error).__name__
    fields = list(_faulty_fields(getattr(error, "_errors", None), ()))[:_MOST_FIELDS]
    return ", ".join([f"HTTP {error.status}", f"code {error.code}", *fields])


def _faulty_fields(errors: object, path: tuple[str, ...]) -> Iterator[str]:
    if not isinstance(errors, dict):
        return
    for key, inner in errors.items():
        if key == "_errors":
            codes = " ".join(_name(one.get("code")) for one in inner)
            yield f"field {'.'.join(path) or 'body'} ({codes})"
        else:
            yield from _faulty_fields(inner, (*path, _name(key)))


def _name(value: object) -> str:
    return str(value) if re.fullmatch(r"\w{1,60}", str(value), re.ASCII) else "?"


def _safe_detail(error: BaseException) -> str:
    if isinstance(error, discord.HTTPException):
        return f": {refusal_details(error)}"
    if isinstance(error, OperationalError):
        return f": {getattr(error.orig, 'sqlite_errorname', '')}"
    return f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""


def configure(token: str = "", level: int = logging.INFO, key: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(SafeFormatter(token, key))
    logging.basicConfig(level=level, handlers=[handler])
    for chatty in ("alembic", "apscheduler", "matplotlib", "discord.client"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # Its warnings name the addresses that it calls, and an interaction's address is a secret.
    logging.getLogger("discord.webhook").setLevel(logging.ERROR)
