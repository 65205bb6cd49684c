"""The child process: it takes one order on standard input, and reports on standard output."""

import json
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot.speech.messages import Cue, Failed, Fault, Order

_MOST_THREADS = 4
# Music or an advert at the start must not settle the language for the whole recording.
_SURE_OF_LANGUAGE = 0.9


def main() -> None:
    _give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on.
    reports = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # A library's print must not pass for a report.
    order = Order(*json.loads(sys.stdin.buffer.readline()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for report in _reports(order):
        print(json.dumps(report), file=reports, flush=True)


def _give_way() -> None:
    """Comes before any thread starts, since each inherits its priority."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process, idle = c_void_p(-1), 0x40
        windll.kernel32.SetPriorityClass(this_process, idle)
    else:
        os.nice(19)
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        with suppress(OSError):  # Short of memory, the kernel ends this and spares the bot.
            Path("/proc/self/oom_score_adj").write_text("1000")


def _end_with_parent() -> None:
    while os.read(0, 1024):
        pass
    os._exit(1)


def _reports(order: Order) -> Iterator[dict[str, object]]:
    try:
        yield from _transcribe(order)
    except Failed as failed:
        yield {"fault": failed.fault, "cause": type(failed.__cause__ or failed).__name__}
    except Exception as error:
        fault = Fault.NO_LIBRARY if isinstance(error, ImportError) else Fault.CRASH
        yield {"fault": fault, "cause": type(error).__name__}
    else:
        yield {"done": True}


def _transcribe(order: Order) -> Iterator[dict[str, object]]:
    from bot.speech.decoding import Recording
    from bot.speech.pieces import RATE, pieces

    recording = Recording(Path(order.audio))
    model = _load(order.model)
    offset, language = 0.0, None
    yield {"progress": 0.0}
    for piece in pieces(recording.frames()):
        segments, heard = model.transcribe(
            piece.astype("float32") / 32768,
            language=language,
            hotwords=f"{', '.join(order.hints)}." if order.hints else None,
            # Whisper invents words for silence and music, and repeats a mistake that it is fed.
            vad_filter=True,
            condition_on_previous_text=False,
        )
        stop = offset + len(piece) / RATE
        for one in segments:
            start, end = (min(offset + float(at), stop) for at in (one.start, one.end))
            yield {"cue": Cue(start, end, one.text)}
            yield _progress(end, recording.seconds)
            if heard.language_probability >= _SURE_OF_LANGUAGE:
                language = heard.language
        offset = stop
        yield _progress(offset, recording.seconds)


def _progress(done: float, whole: float) -> dict[str, object]:
    return {"progress": min(done / whole, 0.99) if whole > 0 else 0.0}


def _load(name: str) -> Any:
    from faster_whisper import WhisperModel

    # Zero leaves the choice to OMP_NUM_THREADS. Otherwise one core stays free.
    spare = max(1, min(_MOST_THREADS, (os.cpu_count() or 1) - 1))
    threads = 0 if "OMP_NUM_THREADS" in os.environ else spare
    try:
        return WhisperModel(
            os.path.expanduser(name),  # noqa: PTH111
            device="cpu",
            compute_type="int8",
            cpu_threads=threads,
        )
    except Exception as error:
        raise Failed(Fault.NO_MODEL) from error


if __name__ == "__main__":
    main()
