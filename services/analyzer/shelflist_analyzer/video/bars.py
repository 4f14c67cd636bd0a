"""Black bars: how deep they are in one frame, and what many frames agree on."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from shelflist_events.frames import Rectangle

Luma = NDArray[np.unsignedinteger[Any]]

_PLANAR_LUMA = re.compile(r"yuv[aj]?4\d\dp(\d+le)?")
_VIDEO_BLACK = 16

# Brightness above black, in 8-bit steps.
_BLACK_DRIFT = 2  # How far an encoder may lift a bar.
_LIT_MEAN = 1.0  # A line this bright on average is picture, however dark the scene...
_LIT_PEAK = 40  # ...and so is one with a star or a burnt-in subtitle.
_LIT_PIXEL = 3
_COARSEST_GRAIN = 6
_GRAIN_ERRORS = 4  # Standard errors that grain in a bar may add to a line's mean.

_STRAIGHT_SHARE = 0.4  # An edge is straight when this much of the line behind it is lit.
_STEP_RATIO = 3
_RINGING_PX = 16  # Compression smears an edge across one block...
_RINGING_SHARE = 1 / 6  # ...but only faintly.
_SAME_EDGE_PX = 4
_SLIVER_PX = 2
_STRIDE = 4
_OUTER_LINES = 3

_FEWEST_WITNESSES = 2
_SMALLEST_AREA = 0.4  # 2.39:1 boxed inside 4:3 inside 16:9 leaves 42%.
_DEEPEST_LONE_BAR = 0.05


class Bar(NamedTuple):
    depth: int
    straight: bool  # False when the picture merely fades into darkness there.


class Bars(NamedTuple):
    left: Bar
    right: Bar
    top: Bar
    bottom: Bar

    @property
    def are_absent(self) -> bool:
        return all(bar.depth <= _SLIVER_PX for bar in self)


def bars_of(frame: VideoFrame) -> Bars | None:
    """Measure one frame, or return None for a black one."""
    if not _PLANAR_LUMA.fullmatch(frame.format.name):
        frame = frame.reformat(format="yuv420p", dst_color_range=ColorRange.MPEG)
    plane, bits = frame.planes[0], frame.format.components[0].bits
    samples = np.frombuffer(memoryview(plane), "u1" if bits == 8 else "<u2")
    luma = samples.reshape(frame.height, -1)[:, : frame.width]
    black = 0 if frame.color_range == ColorRange.JPEG else _VIDEO_BLACK
    return measure_bars(luma, black, step=1 << bits - 8)


def measure_bars(luma: Luma, black: int, step: int) -> Bars | None:
    """`step` is one 8-bit level."""
    sides = (luma.T, luma.T[::-1], luma, luma[::-1])
    bars = [bar for lines in sides if (bar := _measure(lines, black, step))]
    return Bars(*bars) if len(bars) == len(sides) else None


def _measure(lines: Luma, black: int, step: int) -> Bar | None:
    """Measure the bar that `lines` begin with."""
    sparse = lines[:, ::_STRIDE]
    means = sparse.mean(axis=1, dtype=np.float32) / step
    floor = float(np.median(means[:_OUTER_LINES]))
    grain = float(sparse[:_OUTER_LINES].std()) / step
    is_black = abs(floor - black) <= _BLACK_DRIFT or floor <= _BLACK_DRIFT
    if not is_black or grain > _COARSEST_GRAIN:
        return Bar(0, straight=True)
    glow = np.abs(means - floor)  # Crushed shadows can be blacker than a bar.
    doubt = _GRAIN_ERRORS * grain / np.sqrt(sparse.shape[1])
    lit = (glow > _LIT_MEAN + doubt) | (lines.max(axis=1) / step > floor + _LIT_PEAK)
    if not lit.any():
        return None
    depth = int(lit.argmax())
    if depth:
        depth += _ringing(glow[depth : depth + _RINGING_PX + 1])
    return Bar(depth, straight=_is_edge(lines, depth, floor, step))


def _is_edge(lines: Luma, depth: int, floor: float, step: int) -> bool:
    """Tell whether flat black gives way to picture all along this line, unlike in a vignette."""
    before = np.abs(lines[max(depth - 2, 0)] / step - floor)
    behind = np.abs(lines[min(depth + 1, len(lines) - 1)] / step - floor)
    is_step = (behind >= _LIT_PIXEL) & (behind >= before * _STEP_RATIO)
    return bool(is_step.mean() >= _STRAIGHT_SHARE and behind.mean() >= before.mean() * _STEP_RATIO)


def _ringing(glow: NDArray[np.floating[Any]]) -> int:
    """Return how many of these lines are only the faint echo of an edge behind them."""
    brightest_before = np.maximum(np.maximum.accumulate(glow)[:-1], _LIT_MEAN)
    steps = np.flatnonzero(glow[1:] * _RINGING_SHARE > brightest_before)
    return int(steps[0]) + 1 if len(steps) else 0


def agreed_picture(frames: Sequence[Bars], width: int, height: int) -> Rectangle | None:
    """Return the rectangle that holds all picture seen, unless it is the frame or is in doubt."""
    if not frames:
        return None
    lefts, rights, tops, bottoms = zip(*frames, strict=True)
    left, right = _agreed_pair(lefts, rights, width)
    top, bottom = _agreed_pair(tops, bottoms, height)
    picture = Rectangle(width - left - right, height - top - bottom, left, top)
    share = picture.width * picture.height / (width * height)
    return picture if _SMALLEST_AREA <= share < 1 else None


def lone_picture(bars: Bars, width: int, height: int) -> Rectangle | None:
    """Return the picture of a frame that stands for itself alone, and needs no second witness."""
    return agreed_picture([bars] * _FEWEST_WITNESSES, width, height)


def _agreed_pair(near: Sequence[Bar], far: Sequence[Bar], span: int) -> tuple[int, int]:
    first, second = (min(bar.depth for bar in side) for side in (near, far))
    # A side without a straight edge, as under subtitles, is believed as far as its opposite.
    certain = max(first * _is_certain(near, first), second * _is_certain(far, second))
    first, second = min(first, certain), min(second, certain)
    is_lone = min(first, second) <= _SLIVER_PX and certain > span * _DEEPEST_LONE_BAR
    if is_lone or certain <= _SLIVER_PX:
        return 0, 0
    return first - first % 2, second - second % 2  # Chroma comes in pairs of pixels.


def _is_certain(side: Sequence[Bar], shallowest: int) -> bool:
    edges = [bar.depth for bar in side if bar.straight]
    return len(edges) >= _FEWEST_WITNESSES and min(edges) <= shallowest + _SAME_EDGE_PX
