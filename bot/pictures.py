"""A quote as a picture, for Discord and for links to the web."""

from functools import cache, lru_cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from bot.domain import markup
from bot.domain.statements import Statement
from bot.domain.text import one_line, shorten
from bot.queries import wording

WIDTH, HEIGHT = 1200, 630
_PAPER, _INK, _FAINT, _ACCENT = "#faf6ee", "#201c17", "#655d51", "#9c2f1f"
_LEFT, _RIGHT, _TOP, _BOTTOM = 170, 1110, 60, 460
_SIZES = (64, 56, 48, 42, 37, 33, 29, 26)
_LEADING = 1.32
_SERIF, _BOLD = "DejaVuSerif.ttf", "DejaVuSerif-Bold.ttf"


class Caption(NamedTuple):
    quote: str
    speaker: str
    source: str


def caption_of(statement: Statement) -> Caption | None:
    """None if the font lacks any of its letters. Slow the first time: call it in a thread."""
    doubt = wording.DOUBTS[statement.doubt] if statement.doubt else wording.provenance(statement)
    made = "machine-transcribed" if statement.machine_transcribed else None
    origin = doubt or " · ".join(
        filter(None, [statement.source and shorten(statement.source, 200), made])
    )
    caption = Caption(
        one_line(markup.plain(wording.marked_up(statement))),
        statement.speaker or "Unattributed",
        origin,
    )
    return caption if set(map(ord, "".join(caption))) <= _letters() else None


@lru_cache(maxsize=32)
def draw(caption: Caption) -> bytes:
    """A PNG. Slow: call it in a thread."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), _PAPER)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, 17, HEIGHT), _ACCENT)
    size, lines, is_whole = _set(caption.quote)
    top = _TOP + (_BOTTOM - _TOP - len(lines) * size * _LEADING) / 2
    pen.text((66, top - 22), "“", _ACCENT, _font(_BOLD, 150))
    for number, line in enumerate(lines):
        pen.text((_LEFT, top + number * size * _LEADING), line, _INK, _font(_SERIF, size))
    pen.rectangle((_LEFT, 492, _LEFT + 64, 495), _ACCENT)
    origin = caption.source if is_whole else " · ".join(filter(None, ["Excerpt", caption.source]))
    for y, text, colour, font in (
        (512, caption.speaker, _INK, _font(_BOLD, 30)),
        (556, origin, _FAINT, _font(_SERIF, 22)),
    ):
        pen.text((_LEFT, y), _ended(_wrapped(text, font), 1)[0], colour, font)
    picture.quantize(64).save(png := BytesIO(), "PNG")
    return png.getvalue()


def _set(quote: str) -> tuple[int, list[str], bool]:
    """The largest size at which it fits, its lines, and whether those are all of it."""
    for size in _SIZES:
        lines, room = _wrapped(quote, _font(_SERIF, size)), int((_BOTTOM - _TOP) / size / _LEADING)
        if len(lines) <= room:
            break
    return size, _ended(lines, room), len(lines) <= room


def _wrapped(text: str, font: ImageFont.FreeTypeFont) -> list[str]:
    widths = {letter: font.getlength(letter) for letter in set(text)}
    lines, start, used = [], 0, 0.0
    for at, letter in enumerate(text):
        if (used := used + widths[letter]) > _RIGHT - _LEFT:
            cut = text.rfind(" ", start, at + 1) + 1 or at
            lines.append(text[start:cut].strip())
            start, used = cut, sum(map(widths.__getitem__, text[cut : at + 1]))
    return [*lines, text[start:]]


def _ended(lines: list[str], room: int) -> list[str]:
    return lines if len(lines) <= room else [*lines[: room - 1], f"{lines[room - 1]} …"]


def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_fonts() / name, size)


@cache
def _fonts() -> Path:
    """Those that come with matplotlib, found without the cost of importing it."""
    spec = find_spec("matplotlib")
    return Path((spec and spec.origin) or "").parent / "mpl-data" / "fonts" / "ttf"


@cache
def _letters() -> frozenset[int]:
    serif, bold = (TTFont(_fonts() / name).getBestCmap() for name in (_SERIF, _BOLD))
    return frozenset(serif.keys() & bold.keys())
