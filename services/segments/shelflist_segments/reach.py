"""How much of an episode is listened to.

Decoding is nearly all of the cost, so the search starts near the episode's edges, and goes
further only for an episode in which nothing convincing was found there.
"""

from dataclasses import dataclass

from shelflist_events.segments import INTRO_WITHIN_SECONDS, SegmentType
from shelflist_segments.fingerprint import FRAME_MS, frames_in
from shelflist_segments.spans import Span

_NEAR_START = frames_in(180)
_NEAR_END = frames_in(120)
_FAR_END = frames_in(240)
_PAST_LATEST_START = frames_in(152)  # The longest intro, and enough to see that it is over.
_BEFORE_MIDDLE = frames_in(2)


@dataclass(frozen=True)
class Reach:
    """Spans count frames from the start of the episode."""

    length: int
    intro_within_seconds: int = INTRO_WITHIN_SECONDS

    @classmethod
    def of(cls, start_ms: int, end_ms: int, intro_within_seconds: int) -> "Reach":
        return cls((end_ms - start_ms) // FRAME_MS, intro_within_seconds)

    @property
    def is_widened(self) -> bool:
        return self.intro_within_seconds > INTRO_WITHIN_SECONDS

    @property
    def latest_intro(self) -> int:
        before_outro = self.length - _FAR_END if self.is_widened else 0
        return min(frames_in(self.intro_within_seconds), max(self.length // 2, before_outro))

    def whole(self, segment_type: SegmentType) -> Span:
        if segment_type == "INTRO":
            return Span(0, min(self.length, self.latest_intro + _PAST_LATEST_START))
        return Span(max(0, self.length // 2 - _BEFORE_MIDDLE, self.length - _FAR_END), self.length)

    def near(self, segment_type: SegmentType) -> Span:
        edge = Span(0, _NEAR_START) if segment_type == "INTRO" else self._last(_NEAR_END)
        return edge.within(self.whole(segment_type))

    def far(self, segment_type: SegmentType) -> Span:
        """Return the rest of the whole, which is empty in a short episode."""
        whole, near = self.whole(segment_type), self.near(segment_type)
        if segment_type == "INTRO":
            return Span(near.end, whole.end)
        return Span(whole.start, near.start)

    def _last(self, frames: int) -> Span:
        return Span(self.length - frames, self.length)
