"""Where each episode lies in a file that holds several."""

from collections.abc import Sequence
from itertools import pairwise

from shelflist_events.base import Record
from shelflist_events.video import Chapter

# Of an equal part. Below this, the chapters mark something other than episodes.
_SHORTEST_SHARE = 0.5


class Slice(Record, frozen=True):
    episode: int
    start_ms: int
    end_ms: int


def episode_slices(
    duration_ms: int, chapters: Sequence[Chapter], episodes: Sequence[int]
) -> tuple[Slice, ...]:
    """Return one slice per episode. Together they cover the file, without overlap."""
    if not episodes:
        return ()
    edges = (0, *_cuts(duration_ms, chapters, len(episodes)), duration_ms)
    spans = zip(episodes, pairwise(edges), strict=True)
    return tuple(Slice(episode, start, end) for episode, (start, end) in spans)


def _cuts(duration_ms: int, chapters: Sequence[Chapter], count: int) -> list[int]:
    equal = [duration_ms * part // count for part in range(1, count)]
    starts = sorted({each.start_ms for each in chapters if 0 <= each.start_ms < duration_ms})
    if len(starts) < count:
        return equal
    if len(starts) == count:
        return starts[1:]
    nearest = [min(starts, key=lambda start: abs(start - point)) for point in equal]
    shortest = min(end - start for start, end in pairwise((0, *nearest, duration_ms)))
    return nearest if shortest >= _SHORTEST_SHARE * duration_ms / count else equal
