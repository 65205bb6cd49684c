"""Members' text as Discord Markdown that shows exactly that text."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from urllib.parse import urlsplit

from bot.domain.dates import spell_position
from bot.domain.links import at_moment, split_links
from bot.domain.text import mentioned_member, one_line, shorten

Names = Mapping[int, str]

MESSAGE_LIMIT = 4000
# Discord also fails a message with much over 10,000 bytes of text, whatever its length.
_MESSAGE_BYTES = 9600
# A block can become a component, and a message holds 40 of those.
_MOST_BLOCKS = 30
# discord.py's escape_markdown misses masked links, indented headings, lists and <…> tags.
_MARKUP = re.compile(
    r"[\\*_~`|\[\]<>@]"
    r"|:(?=//|\w+:)"  # Bare links and emoji names.
    r"|(?<=discord)\.(?=gg|com)",
    re.IGNORECASE,
)
_LINE_MARKUP = re.compile(r"^([^\S\n]*\d*)((?<!\d)[#+-]|(?<=\d)[.)](?=\s))", re.MULTILINE)
_LINK_BREAKERS = str.maketrans({"(": "%28", ")": "%29", "\\": "%5C", "@": "%40"})


def escape(text: str) -> str:
    return _LINE_MARKUP.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def width(text: str) -> int:
    """Length in UTF-16 units, the stricter of the two ways to count."""
    return len(text.encode("utf-16-le")) // 2


def room_for(text: str) -> int:
    """How much of `MESSAGE_LIMIT` the text takes, by its length or by its bytes."""
    return max(width(text), math.ceil(len(text.encode()) * MESSAGE_LIMIT / _MESSAGE_BYTES))


def clip(text: str, limit: int) -> str:
    """One escaped line of at most `limit` units."""
    text, room = one_line(text), limit
    while room_for(escaped := escape(shorten(text, room))) > limit:
        room = min(room - 1, room * limit // room_for(escaped))
    return escaped


def label(text: str, limit: int) -> str:
    """For buttons and menus, which show no Markdown."""
    text, room = one_line(text), limit
    while width(short := shorten(text, room)) > limit:
        room = min(room - 1, room * limit // width(short))
    return short


def pieces(text: str, size: int = 900) -> Iterator[str]:
    """All of the text, split between words where possible."""
    while len(text) > size:
        cut = max(text.rfind(" ", size // 2, size), text.rfind("\n", size // 2, size))
        cut = cut if cut > 0 else size
        yield text[:cut]
        text = text[cut:].lstrip()
    yield text


def quoted(text: str) -> list[str]:
    """The whole text as block quotes, each of which fits a message."""
    text = re.sub(r"\n\s*\n", "\n", text)
    return ["> " + escape(piece).replace("\n", "\n> ") for piece in pieces(text)]


def paginate(blocks: Iterable[str], room: int = MESSAGE_LIMIT - 200) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    used = 0
    for block in blocks:
        if pages[-1] and (used + room_for(block) + 1 > room or len(pages[-1]) == _MOST_BLOCKS):
            pages.append([])
            used = 0
        pages[-1].append(block)
        used += room_for(block) + 1
    return pages


def link(url: str, at_seconds: float | None = None) -> str:
    """Labelled with its host or position, never members' text, so it cannot pose as another."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    text = "message" if host == "discord.com" and parts.path.startswith("/channels/") else host
    if at_seconds is not None:
        text = f"at {spell_position(at_seconds)}"
    return (
        f"[{text[:60].replace('_', '-')}]({at_moment(url, at_seconds).translate(_LINK_BREAKERS)})"
    )


def with_links(text: str) -> str:
    """Escaped text in which web addresses can still be followed, shown in full."""
    return "".join(
        f"<{part.replace('@', '%40')}>" if is_link else escape(part)
        for part, is_link in split_links(text)
    )


def member(member_id: int | None, names: Names | None = None, limit: int = 70) -> str:
    """By name if it is known: a client shows a mention only of someone in its cache."""
    if not member_id:
        return "someone"
    name = (names or {}).get(member_id)
    return clip(f"@{name}", limit) if name and not mentioned_member(name) else f"<@{member_id}>"


def moment(at: datetime, style: str = "f") -> str:
    return f"<t:{int(at.timestamp())}:{style}>"


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def signed(points: float) -> str:
    return f"{round(points, 1) + 0:+,.1f}".replace("-", "−")
