"""Web addresses: in a text, and to a moment of a recording."""

from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode, urlsplit

from bot.domain.statements import WEB_LINK

_TAKES_T = ("youtube.com", "youtu.be", "open.spotify.com")


def at_moment(url: str, seconds: float | None) -> str:
    if seconds is None:
        return url
    parts = urlsplit(url)
    if (parts.hostname or "").removeprefix("www.").removeprefix("m.") not in _TAKES_T:
        return parts._replace(fragment=f"t={int(seconds)}").geturl()
    query = [pair for pair in parse_qsl(parts.query) if pair[0] != "t"]
    return parts._replace(query=urlencode([*query, ("t", int(seconds))])).geturl()


def split_links(text: str) -> Iterator[tuple[str, bool]]:
    """All of the text in parts, each with whether it is an address."""
    position = 0
    for match in WEB_LINK.finditer(text):
        url = match[0].rstrip(".,;:!?")
        if url.count(")") > url.count("("):
            url = url.rstrip(")")
        yield text[position : match.start()], False
        yield url, True
        position = match.start() + len(url)
    yield text[position:], False
