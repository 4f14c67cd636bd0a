"""Time left, and charts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shelflist_events.registry import JOBS
from shelflist_gateway.operations.charts import charts
from shelflist_gateway.operations.progress import KEPT_S, Count, History, Sample


def history(*moments):
    """Each moment is (seconds, probes done, probes waiting, tags waiting)."""
    kept = History()
    for at, done, waiting, tags in moments:
        counts = {"probe": Count(done=done, waiting=waiting), "tags": Count(waiting=tags)}
        kept.add(Sample(at, dict.fromkeys(JOBS, Count()) | counts, 0))
    return kept


@pytest.mark.parametrize(
    ("moments", "seconds_left", "is_underestimate"),
    [
        ([(0, 0, 100, 0)], None, True),
        ([(0, 0, 100, 0), (10, 20, 80, 0)], 40, False),
        ([(0, 0, 100, 0), (60, 0, 100, 0), (70, 20, 80, 0)], 40, False),  # It waited its turn.
        ([(0, 0, 100, 0), (10, 20, 80, 0), (20, 20, 80, 0)], 80, False),  # It stalls.
        ([(0, 0, 100, 5), (10, 20, 80, 5)], 40, True),
        ([(0, 90, 10, 0), (10, 0, 100, 0), (20, 50, 50, 0)], 10, False),  # A refresh reopened all.
        ([(0, 0, 100, 0), (500, 20, 80, 0)], None, True),  # Nobody watched in between.
        ([(0, 0, 100, 0), (10, 100, 0, 0)], None, False),
    ],
)
def test_time_left_follows_the_recent_pace(moments, seconds_left, is_underestimate):
    probed = history(*moments).stages()[1]

    assert (probed.seconds_left, probed.is_underestimate) == (seconds_left, is_underestimate)


@given(st.lists(st.tuples(st.integers(0, 60), *[st.integers(0, 10**7)] * 3), min_size=1))
def test_charts_stay_in_their_box(steps):
    moments = [(sum(it[0] for it in steps[: n + 1]), *step[1:]) for n, step in enumerate(steps)]

    for chart in charts(history(*moments).samples):
        points = " ".join(curve.area for curve in chart.curves).replace(",", " ").split()
        assert all(0 <= float(number) <= 100 for number in points)
        assert chart.span_s <= KEPT_S
