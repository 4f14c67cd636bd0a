"""One throttled read of a file, for all its subtitle tracks."""

from __future__ import annotations

import errno
import math
import time
from collections.abc import Iterator
from typing import Any

import av
from av.container import InputContainer
from av.packet import Packet
from av.stream import Discard
from av.subtitles.stream import SubtitleStream
from msgspec.structs import replace

from shelflist_analyzer.video.streams import film_stream
from shelflist_analyzer.video.subtitles.bitmap_track import BitmapTrack
from shelflist_analyzer.video.subtitles.cues import to_srt
from shelflist_analyzer.video.subtitles.text_track import TextTrack
from shelflist_events.subtitles import Subtitles, SubtitlesSpec, SubtitleTrack, WantedTrack
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError
from shelflist_media.tesseract import TesseractError, installed_models

_SHORTEST_PAUSE_SECONDS = 0.05


def extract_subtitles(location: str, spec: SubtitlesSpec, cache: Cache) -> Subtitles:
    """Nothing is stored until the whole file has been read without a fault."""
    if not spec.tracks:
        return Subtitles()
    _require_models({track.model for track in spec.tracks if track.model})
    wanted = {track.index: track for track in spec.tracks}
    with open_container(location, options={"skip_frame": "all"}) as container:
        streams = [each for each in container.streams.subtitles if each.index in wanted]
        tracks = {each.index: _Track(each, wanted[each.index]) for each in streams}
        origin_ms = _origin_ms(container)
        for packet in _throttled(_packets(container, streams), spec.bytes_per_second or math.inf):
            if packet.stream_index in tracks and packet.size:
                tracks[packet.stream_index].add(packet, origin_ms)
    return Subtitles([track.store(cache) for track in tracks.values()])


def _require_models(models: set[str]) -> None:
    """A model removed since the order was planned is the machine's fault, and may pass."""
    if models and (missing := models.difference(installed_models())):
        raise OSError(errno.ENOTSUP, f"Tesseract or its model {min(missing)} is not installed.")


class _Track:
    """Keeps one track's faults from the others, and one packet's from the track."""

    def __init__(self, stream: SubtitleStream, wanted: WantedTrack) -> None:
        self._blank = SubtitleTrack(index=wanted.index, language=wanted.language)
        self._tick_ms = float(stream.time_base or 0) * 1_000
        self._reader = BitmapTrack(stream, wanted.model) if wanted.model else TextTrack(stream)
        self._is_damaged = False
        self._error: str | None = None
        if wanted.is_bitmap and not wanted.model:
            self._error = f"Pictures of text in the language {wanted.language} cannot be read."

    def add(self, packet: Packet[Any], origin_ms: int) -> None:
        if self._error or packet.pts is None:
            return
        start_ms = round(packet.pts * self._tick_ms) - origin_ms
        try:
            self._reader.add(packet, start_ms, round((packet.duration or 0) * self._tick_ms))
        except av.FFmpegError:
            self._is_damaged = True
        except (BadMediaError, TesseractError) as error:
            self._error = str(error)

    def store(self, cache: Cache) -> SubtitleTrack:
        try:
            srt = "" if self._error else to_srt(self._reader.finish())
        except TesseractError as error:
            return replace(self._blank, error=str(error))
        if srt:
            return replace(self._blank, artifact=cache.store(srt.encode(), "srt"))
        damage = "The track is damaged." if self._is_damaged else None
        return replace(self._blank, error=self._error or damage)


def _origin_ms(container: InputContainer) -> int:
    """Return where players start counting: a broadcast's clock begins anywhere."""
    is_broadcast = container.format.name in ("mpegts", "mpeg")
    return (container.start_time or 0) // 1_000 if is_broadcast else 0


def _packets(container: InputContainer, streams: list[SubtitleStream]) -> Iterator[Packet[Any]]:
    # MP4 can jump from cue to cue. Elsewhere all is read, and the film's packets show how far.
    film = None if "mp4" in container.format.name else film_stream(container)
    kept = {stream.index for stream in streams} | ({film.index} if film else set())
    for stream in container.streams:
        if stream.index not in kept:
            stream.discard = Discard.all
    return container.demux()


def _throttled(packets: Iterator[Packet[Any]], bytes_per_second: float) -> Iterator[Packet[Any]]:
    """Pace the read. Time spent elsewhere, as in Tesseract, earns no burst afterwards."""
    since, start = time.monotonic(), 0
    for packet in packets:
        owed = ((packet.pos or 0) - start) / bytes_per_second
        if owed >= _SHORTEST_PAUSE_SECONDS:
            time.sleep(max(0, since + owed - time.monotonic()))
            since, start = time.monotonic(), packet.pos or 0
        yield packet
