"""Stretches of time, and finding those over which a curve stays high."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shelflist_segments.fingerprint import Curve


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return max(0, self.end - self.start)

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def widened(self, by: int) -> "Span":
        return Span(self.start - by, self.end + by)

    def within(self, other: "Span") -> "Span":
        return Span(max(self.start, other.start), min(self.end, other.end))

    def overlap(self, other: "Span") -> int:
        return self.within(other).length

    def as_slice(self) -> slice:
        return slice(self.start, self.end)


def spans_where(mask: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(map(Span, edges[::2], edges[1::2]))


def runs_above(curve: Curve, threshold: float, smoothing: int, longest_dip: int) -> Iterator[Span]:
    """Yield the spans over which a noisy curve mostly exceeds a threshold.

    The smoothed curve finds a run. Its edges are those that give the raw curve the largest sum.
    """
    sums = np.concatenate([[0], np.cumsum(curve - threshold)])
    rough: list[Span] = []
    for high in spans_where(sums[smoothing:] > sums[:-smoothing]):
        joins_last = rough and high.start - rough[-1].end <= longest_dip
        rough.append(Span(rough.pop().start if joins_last else high.start, high.end))
    for first, last in rough:
        around = sums[first : last + smoothing]
        end = int(np.argmax(around - np.minimum.accumulate(around)))
        yield Span(int(np.argmin(around[: end + 1])), end).shifted(first)
