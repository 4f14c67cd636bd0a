"""Fingerprints as artifacts: the bare frames of one span of a file."""

import numpy as np

from shelflist_events.segments import Excerpt, SpanMs
from shelflist_media.cache import Cache
from shelflist_segments.fingerprint import FRAME, FRAME_MS, Frames


def frame_count(span: SpanMs) -> int:
    return (span[1] - span[0]) // FRAME_MS


def store_excerpt(cache: Cache, span: SpanMs, frames: Frames) -> Excerpt:
    return Excerpt(span, cache.store(frames.tobytes(), "frames"))


def load_excerpt(cache: Cache, excerpt: Excerpt) -> Frames:
    return np.fromfile(cache.path(excerpt.artifact), FRAME)


def is_intact(cache: Cache, excerpt: Excerpt) -> bool:
    """Say whether the artifact is there and whole: a power cut can leave one short."""
    path = cache.path(excerpt.artifact)
    return path.is_file() and path.stat().st_size == frame_count(excerpt.span) * FRAME.itemsize
