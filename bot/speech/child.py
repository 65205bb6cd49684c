"""Starting the process that transcribes, and reading what it reports."""

import asyncio
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from weakref import WeakKeyDictionary

from bot.domain.errors import Refusal
from bot.speech.messages import LONGEST_HOURS, Cue, Fault, Order
from bot.speech.webvtt import webvtt

log = logging.getLogger(__name__)

# Long enough to download a model, or to get through one piece on a busy host.
LONGEST_SILENCE = 3600.0
_MOST_HINTS, _LONGEST_HINT = 12, 60
# What a library needs to load, and to reach and cache a model. Nothing else is passed on.
_PASSED = frozenset(
    "PATH HOME LANG TMPDIR TEMP TMP SYSTEMROOT USERPROFILE APPDATA LOCALAPPDATA PYTHONHOME "
    "LD_LIBRARY_PATH XDG_CACHE_HOME OMP_NUM_THREADS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE "
    "CURL_CA_BUNDLE HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY".split()
)
_PASSED_FAMILIES = ("HF_", "LC_", "CT2_")
_INSTALL = "run pip install '.[speech]' in the project's folder"
_SET = "set SPEECH_MODEL to a Whisper model, such as base"
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


class BadAudio(Refusal):
    """Trying again will not help. Any other refusal is about the host, and may pass."""


def unavailable(model: str) -> str | None:
    """What the host has yet to do, if anything."""
    steps = [*([] if find_spec("faster_whisper") else [_INSTALL]), *([] if model else [_SET])]
    if not steps:
        return None
    return f"Speech to text is off. To turn it on, the host must {', and '.join(steps)}."


async def transcribe(
    audio: Path,
    model: str,
    *,
    hints: Sequence[str] = (),
    progress: Callable[[float], None] | None = None,
) -> bytes:
    """`hints` are names that may be spoken. `progress` is told the part done, from 0 to 1."""
    if missing := unavailable(model):
        raise Refusal(missing)
    names = [hint[:_LONGEST_HINT] for hint in hints[:_MOST_HINTS]]
    async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        cues = await _run(Order(str(audio), model, names), progress or (lambda _: None))
    if not any(cue.text.strip() for cue in cues):
        raise BadAudio("No speech was heard in that audio; check that it is the right recording.")
    return await asyncio.to_thread(webvtt, cues)


def _environment() -> dict[str, str]:
    passed = {
        name: value
        for name, value in os.environ.items()
        if name.upper() in _PASSED or name.startswith(_PASSED_FAMILIES)
    }
    return passed | {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "ORT_DISABLE_TELEMETRY": "1",
    }


async def _run(order: Order, progress: Callable[[float], None]) -> list[Cue]:
    try:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bot.speech.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env=_environment(),
        )
    except OSError as error:
        raise Refusal(f"Speech to text could not start ({error.strerror}); try again.") from None
    assert child.stdin and child.stdout
    try:
        # The pipe stays open: when it closes, the child knows that we are gone.
        child.stdin.write(json.dumps(order).encode() + b"\n")
        return await _listen(child.stdout, progress)
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
        child.stdin.close()
        await child.communicate()


async def _listen(lines: asyncio.StreamReader, progress: Callable[[float], None]) -> list[Cue]:
    cues = list[Cue]()
    while True:
        try:
            async with asyncio.timeout(LONGEST_SILENCE):
                line = await lines.readline()
        except TimeoutError:
            raise Refusal(
                "Speech to text made no progress for an hour; the host may be too busy for it."
            ) from None
        match json.loads(line) if line.endswith(b"\n") else None:
            case {"cue": [start, end, text]}:
                cues.append(Cue(start, end, text))
            case {"progress": part}:
                progress(part)
            case {"done": True}:
                progress(1.0)
                return cues
            case {"fault": fault, "cause": cause}:
                log.info("Speech to text failed: %s (%s)", fault, cause)
                raise _refusal(Fault(fault), cause)
            case _:
                raise Refusal(
                    "Speech to text was stopped before the end. If the host ran out of memory, "
                    "a smaller SPEECH_MODEL helps."
                )


def _refusal(fault: Fault, cause: str) -> Refusal:
    """Servers read these, so they name no path of the host's."""
    match fault:
        case Fault.NOT_AUDIO:
            return BadAudio("That is not audio that I can read; give MP3, M4A, Ogg, FLAC or WAV.")
        case Fault.TOO_LONG:
            return BadAudio(f"That audio is longer than {LONGEST_HOURS} hours; give it in parts.")
        case Fault.NO_LIBRARY:
            return Refusal(f"Speech to text does not load ({cause}); the host must {_INSTALL}.")
        case Fault.NO_MODEL:
            return Refusal(
                f"The speech model does not load ({cause}). SPEECH_MODEL must be a name such as "
                "base that the host can download, or a folder with a faster-whisper model."
            )
        case Fault.CRASH:
            return Refusal(f"Speech to text failed ({cause}); try again, or another SPEECH_MODEL.")
