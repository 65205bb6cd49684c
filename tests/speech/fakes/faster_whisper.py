"""Stands in for faster-whisper. A model is a folder, and each run of sound is one segment."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace as Thing

import numpy as np


class WhisperModel:
    def __init__(self, name, **_):
        self.folder = Path(name)
        facts = {"pid": os.getpid(), "nice": os.asked_for[0], "environment": dict(os.environ)}
        (self.folder / "child.json").write_text(json.dumps(facts))
        print("A library's chatter", flush=True)

    def transcribe(self, audio, *, hotwords, **_):
        if (self.folder / "hang").exists():
            time.sleep(60)
        edges = np.flatnonzero(np.diff(audio != 0, prepend=False, append=False))
        heard = [
            Thing(
                start=start / 16_000,
                end=end / 16_000,
                text=f" Sound {round(audio[start] * 32768)} --> <b> is from {hotwords}",
            )
            for start, end in edges.reshape(-1, 2)
        ]
        return iter(heard), Thing(language="en", language_probability=1)
