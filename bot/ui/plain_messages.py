"""A card as an ordinary message. A phone's notification shows none of a card's words."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from bot.domain.markup import masked
from bot.ui.parts import PREFIX, Card
from bot.ui.text import width

CONTENT_LIMIT = 2000
_SHORTEST_QUOTE = 300


class PlainMessage(ui.LayoutView):
    """The card's words as `content`, with its buttons and menus. It takes them from the card."""

    def __init__(self, card: Card, marker: int | None = None, pinging: Sequence[int] = ()) -> None:
        super().__init__(timeout=None)
        items = list(card.walk_children())
        words = "\n".join(item.content for item in items if isinstance(item, ui.TextDisplay))
        pings = "\n-# 🔔 " * bool(pinging) + " ".join(f"<@{member}>" for member in pinging)
        # A notification may show a spoiler, and so may a cut through one.
        self.content = fitted(masked(words), CONTENT_LIMIT - width(pings)) + pings
        for item in items:
            if isinstance(item, ui.ActionRow):
                self.add_item(item)
        if marker is not None:
            # Discord must give a button's id back unchanged, in any form of message.
            buttons = [item for item in self.walk_children() if isinstance(item, ui.Button)]
            last: ui.Button[Any] = [one for one in buttons if not one.url][-1]
            last.custom_id = _marked_prefix(marker) + (last.custom_id or "").partition(":")[2]

    def has_components_v2(self) -> bool:
        return False

    def is_finished(self) -> bool:
        """Keeps discord.py from storing the view."""
        return True


def carries(message: discord.Message, marker: int) -> bool:
    return any(
        (getattr(child, "custom_id", None) or "").startswith(_marked_prefix(marker))
        for row in message.components
        if isinstance(row, discord.ActionRow)
        for child in row.children
    )


def _marked_prefix(marker: int) -> str:
    return f"{PREFIX}.{marker}:"


def fitted(text: str, limit: int = CONTENT_LIMIT) -> str:
    """Within the limit. The quote gives way first, and then the longest lines."""
    if (excess := width(text) - limit) <= 0:
        return text
    lines = text.split("\n")
    if quoted := [index for index, line in enumerate(lines) if line.startswith("> ")]:
        first = end = quoted[0]
        while end in quoted:
            end += 1
        quote = "\n".join(lines[first:end])
        lines[first:end] = [_cut(quote, max(width(quote) - excess, _SHORTEST_QUOTE))]
    widths = [width(line) for line in lines]
    too_long = bisect_right(
        range(limit + 1),
        limit - (len(lines) - 1),
        key=lambda longest: sum(min(one, longest) for one in widths),
    )
    return _cut("\n".join(_cut(line, max(too_long - 1, 1)) for line in lines), limit)


def _cut(text: str, limit: int) -> str:
    """Between words where it can, and never inside an escape, a mention or an address."""
    if width(text) <= limit:
        return text
    kept = text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    words, _, last = kept.rpartition(" ")
    if len(last) < 40 or "://" in last:
        kept = words
    return kept.removesuffix("\n>").rstrip("\\") + "…"
