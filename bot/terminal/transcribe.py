"""`wisdom-ledger transcribe`: audio to WebVTT."""

import sys
from collections.abc import Sequence
from pathlib import Path

from bot import speech
from bot.domain.errors import Refusal
from bot.settings import BadSetting


class _Meter:
    """Rewrites one line on a terminal. A log gets a line for each tenth."""

    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty()
        self._shown = -1

    def show(self, part: float) -> None:
        step = 1 if self._is_live else 10
        if (percent := int(part * 100) // step * step) > self._shown:
            self._shown = percent
            self._write(
                f"\rTranscribed {percent}%" if self._is_live else f"Transcribed {percent}%\n"
            )

    def close(self) -> None:
        if self._is_live and self._shown >= 0:
            self._write("\n")

    def _write(self, text: str) -> None:
        print(text, end="", file=sys.stderr, flush=True)


async def transcribe_command(audio: Path, model: str, names: Sequence[str]) -> None:
    if missing := speech.unavailable(model):
        raise BadSetting(missing)
    _check_readable(audio)
    print("Loading the model. One given by name is downloaded the first time.", file=sys.stderr)
    meter = _Meter()
    try:
        written = await speech.transcribe(audio, model, hints=names, progress=meter.show)
    finally:
        meter.close()
    sys.stdout.buffer.write(written)
    sys.stdout.buffer.flush()


def _check_readable(audio: Path) -> None:
    try:
        if audio.exists() and not audio.is_file():
            raise Refusal(f"{audio} is not a file; give the path of one recording.")
        audio.open("rb").close()
    except OSError as error:
        raise Refusal(f"Cannot read {audio} ({error.strerror}); check the path.") from None
