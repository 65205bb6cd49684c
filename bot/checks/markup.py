"""Podcasting 2.0's HTML, and captions in XML: TTML and YouTube's own. No other page is speech."""

import re
from contextlib import suppress
from html.parser import HTMLParser

from bot.checks import turns
from bot.checks.lines import seconds
from bot.checks.openings import Line
from bot.domain.transcripts import Segment

_KNOWN = re.compile(r"</cite>\s*<(?:time|p)\b|<tt\b|<transcript\b|<timedtext\b", re.IGNORECASE)


def read(text: str) -> list[Segment]:
    if not _KNOWN.search(text):
        return []
    parser = _Parser()
    parser.feed(text)
    parser.close()
    return turns.read(parser.lines, captions=True)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._open: str | None = None
        self._text: list[str] = []
        self._voice: str | None = None
        self._start: float | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self._text.append(" ")
        if tag not in ("cite", "time", "p", "text"):
            return
        self._finish()
        self._open, given = tag, dict(attrs)
        self._set_start(given.get("begin") or given.get("start"))
        if (milliseconds := given.get("t") or "").isdecimal():
            self._start = int(milliseconds[:10]) / 1000

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open:
            self._finish()

    def handle_data(self, data: str) -> None:
        if self._open:
            self._text.append(data)

    def close(self) -> None:
        super().close()
        self._finish()

    def _finish(self) -> None:
        text = " ".join("".join(self._text).split())
        if self._open == "cite":
            self._voice = text.rstrip(": ")
        elif self._open == "time":
            self._set_start(text)
        elif text:
            self.lines.append(Line(text, self._start, self._voice))
            self._voice = None
        self._open, self._text = None, []

    def _set_start(self, clock: str | None) -> None:
        if clock and re.fullmatch(r"[\d:.]{1,12}s?", clock):
            with suppress(ValueError):
                self._start = seconds(clock.removesuffix("s"))
