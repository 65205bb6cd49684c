"""A Bloom filter of a transcript's short runs of words, to tell cheaply if a quote may be in it."""

import zlib
from collections.abc import Iterator, Sequence

from bot.checks.align import Quote
from bot.checks.transcript import Transcript

_BYTES_A_WORD = 2
_LONGEST_RUN = 3


def sketch_of(transcript: Transcript) -> bytes:
    keys = transcript.plain.split()
    bits = bytearray(max(len(keys) * _BYTES_A_WORD, 64))
    for length in range(1, _LONGEST_RUN + 1):
        for run in _runs(keys, length):
            for place in _places(run, len(bits)):
                bits[place >> 3] |= 1 << (place & 7)
    return bytes(bits)


def runs_of(text: str) -> list[int]:
    """The quote's longest runs that a sketch records."""
    quote = Quote(text)
    keys = [quote.keys[at] for at in quote.content(0, len(quote))]
    return list(_runs(keys, max(min(len(keys) - 1, _LONGEST_RUN), 1)))


def share_found(sketch: bytes, runs: Sequence[int]) -> float:
    found = sum(
        all(sketch[place >> 3] >> (place & 7) & 1 for place in _places(run, len(sketch)))
        for run in runs
    )
    return found / len(runs) if runs else 0


def _runs(keys: Sequence[str], length: int) -> Iterator[int]:
    for at in range(len(keys) - length + 1):
        yield zlib.crc32(" ".join(keys[at : at + length]).encode())


def _places(run: int, size: int) -> tuple[int, int]:
    return run % (8 * size), (run * 0x9E3779B1 >> 16) % (8 * size)
