"""Reading a stranger's audio file, a frame at a time. Only the child imports this."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from bot.speech.messages import LONGEST_HOURS, Failed, Fault
from bot.speech.pieces import RATE, Samples

# FFmpeg also reads playlists, and would open the files and addresses that they name.
_ONLY_MEDIA = {
    "format_whitelist": "mp3,aac,mov,ogg,flac,wav,aiff,matroska",
    "protocol_whitelist": "none",
}
_LONGEST = LONGEST_HOURS * 3600


class Recording:
    def __init__(self, path: Path) -> None:
        try:
            self._container = av.open(
                path.open("rb"), "r", container_options=_ONLY_MEDIA, metadata_errors="ignore"
            )
            self._stream = self._container.streams.audio[0]
        except (OSError, IndexError, av.FFmpegError) as error:
            raise Failed(Fault.NOT_AUDIO) from error
        # As the file states it: it may be absent, or wrong.
        self.seconds: float = (self._container.duration or 0) / av.time_base
        if self.seconds > _LONGEST:
            raise Failed(Fault.TOO_LONG)

    def frames(self) -> Iterator[Samples]:
        length = 0
        try:
            for frame in self._resampled():
                samples = frame.to_ndarray().reshape(-1)
                if (length := length + len(samples)) > _LONGEST * RATE:
                    raise Failed(Fault.TOO_LONG)
                yield samples
        except av.FFmpegError as error:
            raise Failed(Fault.NOT_AUDIO) from error
        if not length:
            raise Failed(Fault.NOT_AUDIO)

    def _resampled(self) -> Iterator[Any]:
        """An advert that was stitched in may have another rate, or other channels."""
        resampler: Any = None
        shape = None
        for frame in self._decoded():
            if shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate)):
                yield from resampler.resample(None) if resampler else ()
                resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
            frame.pts = None
            yield from resampler.resample(frame)
        yield from resampler.resample(None) if resampler else ()

    def _decoded(self) -> Iterator[Any]:
        for packet in self._container.demux(self._stream):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                continue  # A damaged frame, or a tag in mid-stream.
