"""Stands in for PyAV. Its audio is JSON: the stated length, and runs of [loudness, seconds]."""

import json
from types import SimpleNamespace as Thing

import numpy as np

time_base = 1_000_000


class FFmpegError(Exception):
    pass


class InvalidDataError(FFmpegError):
    pass


def AudioResampler(**_):
    return Thing(resample=lambda frame: [frame] if frame else [])


def _packet(loudness, seconds):
    def decode():
        if loudness is None:
            raise InvalidDataError
        samples = np.full((1, round(seconds * 16_000)), loudness, np.int16)
        plain = Thing(name="plain")
        return [Thing(format=plain, layout=plain, sample_rate=16_000, to_ndarray=lambda: samples)]

    return Thing(decode=decode)


def open(file, mode, **_):
    try:
        seconds, runs = json.load(file)
    except ValueError:
        raise InvalidDataError from None
    return Thing(
        duration=seconds * time_base,
        streams=Thing(audio=[0]),
        demux=lambda _: (_packet(*run) for run in runs),
    )
