"""The part of one episode in which an intro or an outro is looked for."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shelflist_segments.fingerprint import Frames, frames_in
from shelflist_segments.spans import Span

_CUT_MARGIN = frames_in(1)


class Window:
    """Spans count frames from the start of the episode, wherever the window begins."""

    def __init__(self, frames: Frames, start: int, episode_length: int) -> None:
        self.frames = frames
        self.span = Span(start, start + len(frames))
        self.episode_length = episode_length

    def __getitem__(self, span: Span) -> Frames:
        return self.frames[span.shifted(-self.span.start).as_slice()]

    def cuts(self, span: Span, margin: int = _CUT_MARGIN) -> bool:
        """Say whether the span may go on in a part of the episode that the window leaves out."""
        start, end = span.widened(margin)
        return (
            start < self.span.start and self.span.start > 0
        ) or end > self.span.end < self.episode_length

    @cached_property
    def index(self) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
        """The hashes in order, and where in the episode each one is."""
        moving = np.flatnonzero(self.frames["hash"])
        order = moving[np.argsort(self.frames["hash"][moving], kind="stable")]
        return self.frames["hash"][order], order + self.span.start

    @cached_property
    def usual_level(self) -> float:
        """About the level of the dialogue."""
        return loud_level(self.frames)


def loud_level(frames: Frames) -> float:
    levels = np.sort(frames["level"][frames["level"] > 0], kind="stable")
    return float(levels[len(levels) * 3 // 4]) if len(levels) else 0
