"""Settings, from the environment or a `.env` file in the working directory."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path

from bot.domain.errors import Refusal
from bot.domain.language_model import LanguageModel

_YES, _NO = ("1", "true", "yes", "on"), ("", "0", "false", "no", "off")


class BadSetting(Refusal):
    """Starting again will not help until a setting is changed."""


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str = field(repr=False)
    token: str = field(default="", repr=False)
    message_content: bool = False
    shard_count: int | None = None
    shard_ids: list[int] | None = None
    health_host: str = "127.0.0.1"
    health_port: int | None = None
    speech_model: str = ""
    language_model: LanguageModel | None = None
    fetch_private: bool = False
    web_host: str = "127.0.0.1"
    web_port: int | None = None
    # Where the public reaches the site, with no slash at the end. Empty if there is none.
    web_url: str = ""

    def checked_token(self) -> str:
        if not self.token:
            raise BadSetting(
                "DISCORD_TOKEN is not set; put your bot's token in the environment or in a .env "
                "file."
            )
        if not re.fullmatch(r"[!-~]+", self.token):
            raise BadSetting(
                "DISCORD_TOKEN has a space or a stray character in it; copy it again from the "
                "developer portal."
            )
        return self.token

    @classmethod
    def load(cls) -> Self:
        try:
            from_file = dotenv_values(".env", encoding="utf-8-sig", interpolate=False)
        except (OSError, UnicodeError):
            raise BadSetting("The .env file cannot be read; save it as UTF-8 text.") from None
        return cls.parse(
            {name: value or "" for name, value in from_file.items()} | dict(os.environ)
        )

    @classmethod
    def parse(cls, values: Mapping[str, str]) -> Self:
        def text(name: str) -> str:
            return values.get(name, "").strip()

        def number(name: str, highest: int) -> int | None:
            if text(name) and not (text(name).isdecimal() and 1 <= int(text(name)) <= highest):
                raise BadSetting(f"{name} must be a whole number from 1 to {highest}.")
            return int(text(name)) if text(name) else None

        def flag(name: str) -> bool:
            if text(name).lower() not in _YES + _NO:
                raise BadSetting(f"{name} must be true or false.")
            return text(name).lower() in _YES

        default_file = user_data_path("wisdom-ledger", appauthor=False) / "ledger.db"
        shard_count = number("SHARD_COUNT", 10_000)
        web_host, web_port = text("WEB_HOST") or "127.0.0.1", number("WEB_PORT", 65_535)
        return cls(
            database_url=text("DATABASE_URL") or f"sqlite:///{default_file}",
            token=text("DISCORD_TOKEN").removeprefix("Bot "),
            message_content=flag("MESSAGE_CONTENT_INTENT"),
            fetch_private=flag("FETCH_PRIVATE_ADDRESSES"),
            shard_count=shard_count,
            shard_ids=_shard_ids(text("SHARD_IDS"), shard_count),
            health_host=text("HEALTH_HOST") or "127.0.0.1",
            health_port=number("HEALTH_PORT", 65_535),
            web_host=web_host,
            web_port=web_port,
            web_url=_web_url(text("WEB_URL"), web_host, web_port),
            speech_model=text("SPEECH_MODEL"),
            language_model=_language_model(text("LLM_URL"), text("LLM_MODEL"), text("LLM_KEY")),
        )


def _language_model(url: str, name: str, key: str) -> LanguageModel | None:
    if not url:
        return None
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or re.search(r"[\s\x00-\x1f]", url):
        raise BadSetting("LLM_URL must be an address such as http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc:
        raise BadSetting("LLM_URL must hold no user or password; put the key in LLM_KEY.")
    if not name:
        raise BadSetting("LLM_URL needs LLM_MODEL, the name that the server has for its model.")
    if not re.fullmatch(r"[!-~]*", key := key.removeprefix("Bearer ")):
        raise BadSetting("LLM_KEY has a space or a stray character in it; copy it again.")
    base = (
        parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    )
    return LanguageModel(parts._replace(path=f"{base}/chat/completions").geturl(), name, key)


def _shard_ids(text: str, count: int | None) -> list[int] | None:
    if not text:
        return None
    if not count:
        raise BadSetting("SHARD_IDS needs SHARD_COUNT, the number of shards across all processes.")
    ids: set[int] = set()
    for part in re.split(r"[,\s]+", text.strip(", ")):
        match = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) < count:
            raise BadSetting(
                f"SHARD_IDS must list numbers from 0 to {count - 1}, as in 0,1 or 0-3."
            )
        ids.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(ids)


def _web_url(given: str, host: str, port: int | None) -> str:
    if not given:
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return (
            f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}" if port else ""
        )
    if not re.fullmatch(r"https?://[\w.:\[\]-]{1,100}(/[\w.~/-]{0,60})?", given, re.ASCII):
        raise BadSetting(
            "WEB_URL must be the site's public address, as in https://quotes.example.org."
        )
    return given.rstrip("/")
