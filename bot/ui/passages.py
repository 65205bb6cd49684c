"""A stretch of transcript, with the quoted words in bold and what they leave out underlined."""

from collections.abc import Sequence
from itertools import groupby

from bot.checks.passages import Piece, Role
from bot.ui.text import clip, escape, room_for

_MARKS = {Role.QUOTED: "**", Role.DROPPED: "__", Role.NEAR: "", Role.AROUND: ""}
_SHORTEST_PIECE = 20


def passage(pieces: Sequence[Piece], room: int, *, naming: bool) -> str:
    """To fit, the longest pieces lose their middles, and the dropped words lose theirs last."""
    longest = max(len(piece.text) for piece in pieces)
    while room_for(text := _drawn(pieces, longest, naming)) > room and longest > _SHORTEST_PIECE:
        longest = longest * 3 // 4
    return (
        text if room_for(text) <= room else f"> {clip(''.join(one.text for one in pieces), room)}"
    )


def _drawn(pieces: Sequence[Piece], longest: int, naming: bool) -> str:
    turns = []
    for speaker, turn in groupby(pieces, lambda piece: piece.speaker):
        name = f"{clip(speaker, 60)}: " if naming and speaker else ""
        turns.append(f"> {name}{''.join(_marked(piece, longest) for piece in turn).strip()}")
    return "\n".join(turns)


def _marked(piece: Piece, longest: int) -> str:
    text, mark = piece.text.strip(), _MARKS[piece.role]
    half = longest * (2 if piece.role is Role.DROPPED else 1) // 2
    if len(text) > 2 * half + 1:
        start, end = text[:half], text[-half:]
        text = f"{start.rpartition(' ')[0] or start} […] {end.partition(' ')[2] or end}"
    return f"{mark}{escape(text)}{mark}{' ' * piece.text.endswith(' ')}"
