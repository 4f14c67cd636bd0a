"""A stretch of one audio track, as mono samples on the file's own clock."""

from collections.abc import Iterator

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard

from shelflist_segments.fingerprint import RATE, Pcm

_RUN_UP_SECONDS = 0.5  # A decoder needs a few packets to find its feet.
_BATCH_SECONDS = 1
_CLOCK_SLACK_SECONDS = 0.05
_MAX_BAD_PACKETS = 500
# A short filter is twice as fast, and its aliases are the same in every episode.
_RESAMPLING = {"filter_size": "4"}


def decode(container: InputContainer, stream: av.AudioStream, start: float, samples: int) -> Pcm:
    """Return the samples from `start` seconds on. Where the track has none, they are silent."""
    pcm = np.zeros(samples, np.int16)
    start += _clock_origin(container)
    tick = float(stream.time_base or 0)
    stretch: _Stretch | None = None
    for frame in _frames(container, stream, start - _RUN_UP_SECONDS, start + samples / RATE):
        time = None if frame.pts is None else frame.pts * tick - start
        frame.pts = None  # The queue refuses timestamps that a container has rounded.
        if stretch and stretch.takes(frame, time):
            continue
        if stretch:
            stretch.finish()
        stretch = _Stretch(pcm, frame, stretch.end if stretch and time is None else time or 0)
    if stretch:
        stretch.finish()
    return pcm


def _clock_origin(container: InputContainer) -> float:
    """Return the timestamp that players show as 0:00. A broadcast's may be hours."""
    return max(container.start_time or 0, 0) / av.time_base


def _packets_from(
    container: InputContainer, stream: av.AudioStream, start: float
) -> Iterator[tuple[float, "av.Packet[av.AudioStream]"]]:
    """Yield a track's packets from a timestamp on, each with its own."""
    # A seek needs the picture's index. After it, the other tracks need not be read at all.
    _set_others(container, stream, Discard.default)
    container.seek(max(0, round(start * av.time_base)))
    _set_others(container, stream, Discard.all)
    tick, time = float(stream.time_base or 0), 0.0
    for packet in container.demux(stream):
        if (pts := packet.pts) is not None:
            time = pts * tick
        if time >= start and packet.size:
            yield time, packet


def _set_others(container: InputContainer, stream: av.AudioStream, discard: Discard) -> None:
    for other in container.streams:
        if other.index != stream.index:
            other.discard = discard


def _frames(
    container: InputContainer, stream: av.AudioStream, start: float, end: float
) -> Iterator[av.AudioFrame]:
    bad_packets = 0
    for time, packet in _packets_from(container, stream, start):
        if time > end:
            return
        try:
            yield from packet.decode()
        except av.FFmpegError:
            bad_packets += 1  # Recordings have dropouts, which leave a moment of silence.
            if bad_packets > _MAX_BAD_PACKETS:
                raise


class _Stretch:
    """Frames of one format that follow one another without a gap, resampled in batches."""

    def __init__(self, pcm: Pcm, first: av.AudioFrame, start: float) -> None:
        self.end = start
        self._pcm = pcm
        self._position = round(start * RATE)
        self._rate = first.sample_rate
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler("s16", "mono", RATE, options=_RESAMPLING, threads=1)
        self.takes(first, start)

    def takes(self, frame: av.AudioFrame, time: float | None) -> bool:
        """Add the frame, unless the clock has jumped or the format has changed."""
        if time is not None and abs(time - self.end) > _CLOCK_SLACK_SECONDS:
            return False
        try:
            self._waiting.write(frame)
        except ValueError:
            return False
        self.end += frame.samples / self._rate
        if self._waiting.samples > _BATCH_SECONDS * self._rate:
            self._write(self._waiting.read())
        return True

    def finish(self) -> None:
        if self._waiting.samples:
            self._write(self._waiting.read())
        self._write(None)

    def _write(self, batch: av.AudioFrame | None) -> None:
        for frame in self._resampler.resample(batch):
            samples = frame.to_ndarray()[0, max(0, -self._position) :]
            room = self._pcm[max(0, self._position) :][: len(samples)]
            room[:] = samples[: len(room)]
            self._position += frame.samples
