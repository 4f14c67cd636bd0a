import random
from itertools import pairwise

import pytest

from shelflist_events.slices import episode_slices
from shelflist_events.video import Chapter


def chapters_at(starts):
    return [Chapter(start_ms=start, end_ms=start + 1) for start in starts]


@pytest.mark.parametrize(
    ("starts", "episodes", "edges"),
    [
        ([], [1, 2], [0, 3000, 6000]),
        ([0, 1000], [1, 2], [0, 1000, 6000]),
        ([40, 2500, 4100], [6, 7, 8], [0, 2500, 4100, 6000]),
        ([0, 300, 1500, 2800, 3300, 5700], [1, 2], [0, 2800, 6000]),
        ([0, 200, 5800], [1, 2], [0, 3000, 6000]),
        ([0, 100, 3000, 5900], [1, 2, 3], [0, 2000, 4000, 6000]),
        ([0, 2500], [1, 2, 3], [0, 2000, 4000, 6000]),
        ([0, 6000], [1, 2], [0, 3000, 6000]),
        ([0, 1000, 2000], [4], [0, 6000]),
    ],
)
def test_chapters_cut_the_file_where_they_plausibly_can(starts, episodes, edges):
    slices = episode_slices(6000, chapters_at(starts), episodes)
    assert [each.episode for each in slices] == episodes
    assert [(each.start_ms, each.end_ms) for each in slices] == list(pairwise(edges))


def test_slices_always_tile_the_file():
    rng = random.Random(1)
    for _ in range(500):
        duration = rng.randrange(10, 10_000)
        starts = [rng.randrange(-100, duration + 100) for _ in range(rng.randrange(8))]
        slices = episode_slices(duration, chapters_at(starts), range(rng.randrange(1, 5)))
        assert (slices[0].start_ms, slices[-1].end_ms) == (0, duration)
        assert all(each.start_ms < each.end_ms for each in slices)
        assert all(left.end_ms == right.start_ms for left, right in pairwise(slices))
