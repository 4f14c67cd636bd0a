"""Samples as lines in a box of 100 by 100, which the page stretches."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shelflist_events.work import STAGES
from shelflist_gateway.operations.progress import Sample

Points = Sequence[tuple[float, float]]

_LEAST_SPAN_S = 60
_SMOOTHING = 3


class Curve(NamedTuple):
    name: str
    latest: float
    line: str  # As SVG's `points`.
    area: str


class Chart(NamedTuple):
    title: str
    top: int
    span_s: float
    curves: Sequence[Curve]


def charts(samples: Sequence[Sample]) -> list[Chart]:
    now = samples[-1].at
    span_s = max(now - samples[0].at, _LEAST_SPAN_S)
    counts = {stage: [(it.at - now, it.of_stage(stage)) for it in samples] for stage in STAGES[1:]}
    waiting = {stage: [(at, it.waiting) for at, it in row] for stage, row in counts.items()}
    pace = {stage: _pace([(at, it.ended) for at, it in row]) for stage, row in counts.items()}
    lag = {"behind": [(it.at - now, it.lag_facts) for it in samples]}
    return [
        _chart("Tasks waiting", span_s, {str(name): it for name, it in waiting.items()}),
        _chart("Tasks per second", span_s, {str(name): it for name, it in pace.items()}),
        _chart("Projector lag, in facts", span_s, lag),
    ]


def round_top(highest: float) -> int:
    """Return a number above it whose half is whole and easy to read."""
    unit = 10 ** math.floor(math.log10(max(highest, 1)))
    steps: list[int] = [step * unit for step in (2, 4, 6, 8, 10)]
    return next(top for top in steps if top >= highest)


def _pace(totals: Points) -> Points:
    """Average over a few samples, because results arrive in lumps."""
    earlier = [totals[0]] * _SMOOTHING + list(totals)
    return [
        (at, max(total - before, 0) / (at - then))
        for (then, before), (at, total) in zip(earlier, totals, strict=False)
        if at > then
    ] or [(0, 0)]


def _chart(title: str, span_s: float, rows: Mapping[str, Points]) -> Chart:
    top = round_top(max(value for points in rows.values() for _at, value in points))
    return Chart(title, top, span_s, [_curve(name, it, span_s, top) for name, it in rows.items()])


def _curve(name: str, points: Points, span_s: float, top: int) -> Curve:
    placed = [(100 + 100 * at / span_s, 100 - 100 * value / top) for at, value in points]
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in [placed[0], *placed])  # One point is a dot.
    return Curve(name, points[-1][1], line, f"{placed[0][0]:.1f},100 {line} 100,100")
