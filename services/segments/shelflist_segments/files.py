"""One file of a season: its episodes, the audio it owes, and its segments."""

from collections.abc import Container, Iterator, Mapping
from functools import partial

import numpy as np

from shelflist_events.segments import (
    SEGMENT_TYPES,
    AudioRequest,
    Excerpt,
    FileSegments,
    FoundSegment,
    SegmentType,
    SpanMs,
    is_about,
)
from shelflist_events.slices import episode_slices
from shelflist_media.cache import Cache
from shelflist_segments.evidence import declared, weigh
from shelflist_segments.excerpts import load_excerpt
from shelflist_segments.fingerprint import FRAME_MS, Frames
from shelflist_segments.inventory import EpisodeFile
from shelflist_segments.reach import Reach
from shelflist_segments.season import Recording
from shelflist_segments.spans import Span
from shelflist_segments.tracks import track_in

_SHORTEST_EPISODE_MS = 30_000

Heard = Mapping[SegmentType, Mapping[Recording, Span]]


class SeasonFile:
    def __init__(
        self, file: EpisodeFile, language: str | None, intro_within_seconds: int, cache: Cache
    ) -> None:
        self._file = file
        self._cache = cache
        self._track = track_in(file, language)
        self._audio = f"{file.audio_signature}-{file.force}-{self._track and self._track.index}"
        is_answered = is_about(file.fingerprint_key, self._audio)
        self.excerpts: dict[SpanMs, Excerpt] = {
            each.span: each for each in (file.excerpts or () if is_answered else ())
        }
        has_failed = is_answered and file.excerpts is None
        is_stalled = has_failed or is_about(file.parked_key, self._audio)
        self.is_audible = self._track is not None and not is_stalled
        self._slices: dict[Recording, Span] = {}
        for episode, start, end in _slices(file):
            reach = Reach.of(start, end, intro_within_seconds)
            self._slices[self._recording(episode, reach, start)] = Span(start, end)

    @property
    def recordings(self) -> list[Recording]:
        """The episodes that can be compared."""
        long_enough = (
            it for it, span in self._slices.items() if span.length >= _SHORTEST_EPISODE_MS
        )
        return list(long_enough) if self.is_audible else []

    def request(
        self, unresolved: Mapping[SegmentType, Container[Recording]]
    ) -> AudioRequest | None:
        """Ask for the near spans, and the far ones of unresolved episodes, unless they are here."""
        wanted = {
            _in_file(span, self._slices[recording].start)
            for recording in self.recordings
            for kind in SEGMENT_TYPES
            for span in _spans(recording.reach, kind, recording in unresolved.get(kind, ()))
        }
        if self._track is None or wanted <= self.excerpts.keys():
            return None
        spans = tuple(sorted(wanted | self._useful_spans()))
        return AudioRequest(self._file.id, self._audio, self._track.index, spans)

    def segments(self, heard: Heard) -> FileSegments:
        return FileSegments(self._file.id, self._file.audio_signature, tuple(self._weighed(heard)))

    def _weighed(self, heard: Heard) -> Iterator[FoundSegment]:
        for ordinal, (recording, episode) in enumerate(self._slices.items()):
            for kind in SEGMENT_TYPES:
                frames = heard[kind].get(recording)
                span = Span(*_in_file(frames, episode.start)) if frames else None
                claims = declared(kind, episode, self._file.chapters, self._file.marks)
                if best := weigh(kind, span, claims):
                    yield FoundSegment(kind, ordinal, best.span.start, best.span.end, best.source)

    def _useful_spans(self) -> set[SpanMs]:
        """Return those already fingerprinted that a later search may need again."""
        return self.excerpts.keys() & {
            _in_file(recording.reach.far(kind), episode.start)
            for recording, episode in self._slices.items()
            for kind in SEGMENT_TYPES
        }

    def _recording(self, episode: int, reach: Reach, start_ms: int) -> Recording:
        def has_whole(kind: SegmentType) -> bool:
            spans = _spans(reach, kind, is_whole=True)
            return all(_in_file(span, start_ms) in self.excerpts for span in spans)

        wholes = frozenset(filter(has_whole, SEGMENT_TYPES))
        return Recording(episode, reach, partial(self._read, reach, start_ms), wholes)

    def _read(self, reach: Reach, start_ms: int, kind: SegmentType, is_whole: bool) -> Frames:
        excerpts = (self.excerpts[_in_file(it, start_ms)] for it in _spans(reach, kind, is_whole))
        return np.concatenate([load_excerpt(self._cache, excerpt) for excerpt in excerpts])


def _slices(file: EpisodeFile) -> Iterator[tuple[int, int, int]]:
    for each in episode_slices(file.duration_ms, file.chapters, file.episodes):
        yield each.episode, each.start_ms, each.end_ms


def _spans(reach: Reach, kind: SegmentType, is_whole: bool) -> list[Span]:
    spans = (reach.near(kind), reach.far(kind)) if is_whole else (reach.near(kind),)
    return sorted(span for span in spans if span.length)


def _in_file(frames: Span, start_ms: int) -> SpanMs:
    return start_ms + frames.start * FRAME_MS, start_ms + frames.end * FRAME_MS
