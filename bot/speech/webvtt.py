"""Writing what was heard."""

from collections.abc import Iterable
from html import escape

from bot.domain.transcripts import MACHINE_NOTE
from bot.speech.messages import Cue


def webvtt(cues: Iterable[Cue]) -> bytes:
    blocks = ["WEBVTT", f"{MACHINE_NOTE}. Words may be misheard, and speakers are not told apart."]
    for start, end, text in cues:
        if words := escape(" ".join(text.split()), quote=False):
            blocks.append(f"{_stamp(start)} --> {_stamp(max(end, start + 0.01))}\n{words}")
    return ("\n\n".join(blocks) + "\n").encode(errors="replace")


def _stamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
