"""Transcripts in text or Markdown, and plain prose."""

import re

from bot.checks import turns
from bot.checks.openings import Line
from bot.domain.transcripts import Segment

_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
_TRANSCRIPT_HEADING = re.compile(
    r"^(?:#{1,6} \W{0,3}(?:full |episode )?transcript\b.*|\W{0,3}(?:full )?transcript\W{0,5})$",
    re.IGNORECASE | re.MULTILINE,
)
_UNDERLINED = re.compile(r"^(?<![^\n]\n)([^\n.:?!]{1,100})\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_TITLE = re.compile(r"\A\s*([^\n.?!]{0,100}[^\W_])[ \t]*\n\n(?=[^\n]*[.?!])")
_NOT_SPEECH = re.compile(r":::|!\[")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_LINK = re.compile(
    r"\[(\[?[^\[\]\n]{1,300}\]?)\]\((?:https?://|#)(?:[^()\s]|\([^()\s]*\)){1,1000}\)"
)
_SPACES = re.compile(r"[^\S\n]+")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")


def read(text: str) -> list[Segment]:
    text = _FRONT_MATTER.sub("", _SPACES.sub(" ", _INVISIBLE.sub("", text)))
    if (heading := _TRANSCRIPT_HEADING.search(text)) and text[heading.end() :].strip():
        text = text[heading.end() :]
    text = _UNDERLINED.sub(r"# \1", _LINK.sub(r"\1", _ESCAPE.sub(r"\1", text)))
    lines = [
        Line(re.sub(r"^(?:> |\* )", "", line))
        for raw in text.split("\n")
        if (line := raw.strip()) and not _NOT_SPEECH.match(line)
    ]
    segments = turns.read(lines, captions=False)
    # A first line that stands apart, and is no sentence though the rest are, is the title.
    title = _TITLE.match(text)
    return segments[bool(title and segments and segments[0] == (None, None, title[1])) :]
