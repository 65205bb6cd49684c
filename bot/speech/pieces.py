"""Audio as short pieces that end in a pause, so that memory does not grow with its length."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.int16]

# Samples a second, as Whisper takes them.
RATE = 16_000
LONGEST_PIECE = 180 * RATE
# A piece ends in the middle of the quietest stretch of its last seconds.
_SEARCHED, _STEP, _STEPS_A_PAUSE = 20 * RATE, RATE // 50, 15


def pieces(frames: Iterable[Samples]) -> Iterator[Samples]:
    held, length = list[Samples](), 0
    for frame in frames:
        held.append(frame)
        length += len(frame)
        while length > LONGEST_PIECE:
            samples = np.concatenate(held)
            cut = _pause_before(LONGEST_PIECE, samples)
            held, length = [samples[cut:].copy()], length - cut
            yield samples[:cut]
    if length:
        yield np.concatenate(held)


def _pause_before(limit: int, samples: Samples) -> int:
    steps = samples[limit - _SEARCHED : limit].astype(np.float64).reshape(-1, _STEP)
    loudness = np.convolve(np.square(steps).sum(axis=1), np.ones(_STEPS_A_PAUSE), "valid")
    return limit - _SEARCHED + int(loudness.argmin()) * _STEP + _STEPS_A_PAUSE * _STEP // 2
