"""Asking a server that speaks the OpenAI chat protocol."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Self

import aiohttp

from bot.domain.language_model import LanguageModel

LONGEST_ANSWER_SECONDS = 120.0
LARGEST_ANSWER = 256 * 1024
_MOST_TOKENS = 600
_CURES = {
    401: "the host should check LLM_KEY",
    403: "the host should check LLM_KEY",
    404: "the host should check LLM_URL and LLM_MODEL",
    429: "it is busy, or out of credit",
}


class NoAnswer(Exception):
    """Asking on would be no use. Completes "The language model …", never in the server's words."""


class BadAnswer(Exception):
    pass


class _NotUnderstood(NoAnswer):
    pass


class Chat:
    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._takes_options = True

    async def __aenter__(self) -> Self:
        key = {"Authorization": f"Bearer {self._model.key}"} if self._model.key else {}
        self._session = aiohttp.ClientSession(
            headers={"Accept-Encoding": "identity", **key},
            timeout=aiohttp.ClientTimeout(total=LONGEST_ANSWER_SECONDS, connect=10),
            auto_decompress=False,
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def ask(self, task: str, text: str, schema: Mapping[str, object]) -> str:
        request: dict[str, object] = {
            "model": self._model.name,
            "messages": [{"role": "system", "content": task}, {"role": "user", "content": text}],
        }
        shape = {"name": "choices", "strict": True, "schema": schema}
        options = {
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": shape},
        }
        if self._takes_options:
            try:
                return _content(await self._post(request | options))
            except _NotUnderstood:  # Each of the options is refused by some server.
                self._takes_options = False
        return _content(await self._post(request))

    async def _post(self, request: Mapping[str, object]) -> bytes:
        try:
            # A redirect would take the transcript to an address that the host did not choose.
            async with self._session.post(
                self._model.url, json=request, allow_redirects=False
            ) as response:
                _check(response.status)
                body = bytearray()
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > LARGEST_ANSWER:
                        raise NoAnswer("sent far too long an answer")
                return bytes(body)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, ValueError):
            raise NoAnswer("could not be reached (the host should check LLM_URL)") from None
        except TimeoutError:
            raise NoAnswer("was too slow") from None
        except (aiohttp.ClientError, OSError):
            raise NoAnswer("broke off its answer") from None


def _check(status: int) -> None:
    if status == HTTPStatus.OK:
        return
    cure = _CURES.get(404 if 300 <= status < 400 else status)
    words = f"answered HTTP {status}" + (f" ({cure})" if cure else "")
    raise _NotUnderstood(words) if status in (400, 422) else NoAnswer(words)


def _content(body: bytes) -> str:
    try:
        match json.loads(body):
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content
    except (ValueError, RecursionError):
        pass
    raise BadAnswer
