"""Frames from across a film, for the price of one keyframe each."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import av
from av.container import InputContainer
from av.packet import Packet
from av.stream import Discard
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from shelflist_analyzer.video.streams import film_stream, pixel_count
from shelflist_media.errors import BadMediaError

_MOST_PACKETS = 1_500  # Per seek: a minute of film, and far more than lies between keyframes.
_MOST_PIXELS = 8_192 * 4_320
_STEP_BACK_MS = 15_000  # Where a container has no index, a seek can miss the keyframe before.
_SEEK_BEYOND_MS = 10_000  # Nearer than this, decoding on is cheaper than starting again.


class FrameSampler:
    def __init__(self, container: InputContainer) -> None:
        film = film_stream(container)
        if film is None:
            raise BadMediaError("The file has no video stream that can be decoded.")
        if pixel_count(film) > _MOST_PIXELS:
            raise BadMediaError("The picture is larger than 8K, which is the limit.")
        for stream in container.streams:
            if stream.index != film.index:
                stream.discard = Discard.all
        film.codec_context.thread_count = 1  # Each further thread holds frames of its own.
        film.codec_context.skip_frame = "NONREF"
        self.film: VideoStream = film
        self._container = container
        self._tick_ms = float(film.time_base or 0) * 1_000
        self._origin = film.start_time or 0
        if not self._tick_ms:
            raise BadMediaError("The video stream has no clock.")

    def frames_near(self, moments_ms: Iterable[int], tolerance_ms: int) -> Iterator[VideoFrame]:
        """Yield a frame near each of the ascending moments, but none twice and none damaged."""
        moments = deque(moments_ms)
        previous = None
        while moments:
            moment = moments.popleft()
            with suppress(av.FFmpegError):
                packets = self._from_keyframe(moment)
                key = next(packets, None)
                if key is None or self._packet_ms(key) - moment > tolerance_ms:
                    packets = self._from_keyframe(moment - _STEP_BACK_MS)
                    key = next(packets, None)
                if key is None:
                    continue
                if moment - self._packet_ms(key) > tolerance_ms:
                    yield from self._decode_on(chain([key], packets), moment, moments)
                elif (key.pos, key.dts) != previous:
                    previous = key.pos, key.dts
                    yield from islice(self._decode([key]), 1)

    def _from_keyframe(self, moment_ms: int) -> Iterator[Packet[VideoStream]]:
        """Yield packets from the keyframe before the moment, or, without an index, after it."""
        self._container.seek(self._origin + int(moment_ms / self._tick_ms), stream=self.film)
        started = False
        for packet in islice(self._container.demux(self.film), _MOST_PACKETS):
            started = started or packet.is_keyframe
            if started and packet.size:
                yield packet

    def _decode_on(
        self, packets: Iterable[Packet[VideoStream]], moment: int, later: deque[int]
    ) -> Iterator[VideoFrame]:
        """Reach moments that no keyframe is near, as in a short clip."""
        for frame in self._decode(packets):
            if self._ms(frame.pts) >= moment:
                yield frame
                if not later or later[0] - moment > _SEEK_BEYOND_MS:
                    return
                moment = later.popleft()

    def _decode(self, packets: Iterable[Packet[VideoStream]]) -> Iterator[VideoFrame]:
        for packet in chain(packets, [None]):
            for frame in self.film.codec_context.decode(packet):
                if not frame.is_corrupt:
                    yield frame

    def _packet_ms(self, packet: Packet[VideoStream]) -> float:
        return self._ms(packet.dts if packet.pts is None else packet.pts)

    def _ms(self, timestamp: int | None) -> float:
        return ((timestamp or 0) - self._origin) * self._tick_ms
