"""Telling a theme from a score.

A theme under a voice-over and a score under dialogue both match faintly. But some two episodes
let a theme be heard in the clear, with nothing else over it, for longer than a pause in dialogue.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from shelflist_segments.echoes import Echo, Witness
from shelflist_segments.fingerprint import Frames, frames_in, similarity
from shelflist_segments.spans import Span, runs_above
from shelflist_segments.window import Window, loud_level

_CLEAR_SIMILARITY = 0.45
_SHARE_OF_BEST = 0.7  # How alike two episodes can be depends on their codecs.
_SMOOTHING = frames_in(0.5)
_LONGEST_DIP = frames_in(0.2)
_SHORTEST_CLEAR = frames_in(1.2)
_LONGEST_PAUSE = frames_in(3.5)
_EDGE = frames_in(1)
_LONGEST_FADE = frames_in(8)
_BACKGROUND_DB = 7  # Below the dialogue.
_REST_DB = 25  # Below the notes around it.
_MIN_CLEAR_SHARE = 0.2
_MIN_CLEAR_SHARE_IF_QUIET = 0.9
_STEADY_LAGS = (frames_in(1.9), frames_in(3.1))
_STEADY_SIMILARITY = 0.8
_OURSELVES = -1


@dataclass(frozen=True)
class Foreground:
    shared: Span
    clear: Span  # From where it is first heard in the clear to where it is last.
    clear_length: int


@dataclass(frozen=True)
class _ClearRun:
    """Where two episodes play the same and nothing else."""

    span: Span
    is_long: bool  # It outlasts a pause in dialogue, even without its rests.
    is_ours: bool
    is_loud: bool


def foreground_of(ours: Window, shared: Span, echoes: Sequence[Echo]) -> Foreground | None:
    """Return the part of a shared span that is in the foreground, if enough of it is."""
    runs = list(_clear_runs(ours, shared, echoes))
    telling = [run for run in runs if _is_more_than_a_pause(run, shared)]
    if not any(run.is_long for run in telling):
        return None
    is_clear = np.zeros(shared.end, np.bool_)
    for run in telling:
        is_clear[run.span.as_slice()] = True
    frames = np.flatnonzero(is_clear)
    clear = Span(int(frames[0]), int(frames[-1]) + 1)
    if _is_steady(ours[clear]):
        return None
    is_loud = any(run.is_loud for run in telling)
    if len(frames) < clear.length * (_MIN_CLEAR_SHARE if is_loud else _MIN_CLEAR_SHARE_IF_QUIET):
        return None
    return Foreground(shared, _before_our_scene(clear, shared, telling), len(frames))


def _is_steady(frames: Frames) -> bool:
    """A hum or a test tone is like itself at any distance. A rhythm is not at two odd ones."""
    return all(
        np.median(similarity(frames[lag:], frames[:-lag])) > _STEADY_SIMILARITY
        for lag in _STEADY_LAGS
    )


def _is_more_than_a_pause(run: _ClearRun, shared: Span) -> bool:
    is_at_edge = min(run.span.start - shared.start, shared.end - run.span.end) < _EDGE
    return run.is_long or (is_at_edge and run.is_loud)


def _before_our_scene(clear: Span, shared: Span, runs: Sequence[_ClearRun]) -> Span:
    """Where a theme fades under the first scene, end it as our own episode's scene begins."""
    our_end = max((run.span.end for run in runs if run.is_ours), default=0)
    fades = shared.end - clear.end > _EDGE and clear.end - our_end < _LONGEST_FADE
    return Span(clear.start, our_end) if fades and our_end > clear.start else clear


def _clear_runs(ours: Window, shared: Span, echoes: Sequence[Echo]) -> Iterator[_ClearRun]:
    ourselves = Echo(Witness(_OURSELVES, ours), shared, offset=0)
    for one, other in combinations([ourselves, *echoes], 2):
        common = shared.within(one.span).within(other.span)
        if one.witness.episode == other.witness.episode or common.length < _SHORTEST_CLEAR:
            continue
        for span, is_long in _alike(one, other, common):
            level = loud_level(one.frames(span)) - one.witness.window.usual_level
            yield _ClearRun(span, is_long, one is ourselves, is_loud=level > -_BACKGROUND_DB)


def _alike(one: Echo, other: Echo, common: Span) -> Iterator[tuple[Span, bool]]:
    """Rests that both keep are left out: they are not alike, but nothing plays over them."""
    these, those = one.frames(common), other.frames(common)
    sounding = np.flatnonzero(_sounds(these) | _sounds(those))
    curve = similarity(these, those)[sounding]
    # Over stretches, since a held note is perfectly alike where the changes of note are not.
    best = float(np.quantile(np.convolve(curve, np.ones(_SMOOTHING) / _SMOOTHING, "same"), 0.9))
    threshold = max(_CLEAR_SIMILARITY, _SHARE_OF_BEST * best)
    for run in runs_above(curve, threshold, _SMOOTHING, _LONGEST_DIP):
        if run.length >= _SHORTEST_CLEAR:
            span = Span(int(sounding[run.start]), int(sounding[run.end - 1]) + 1)
            yield span.shifted(common.start), run.length > _LONGEST_PAUSE


def _sounds(frames: Frames) -> NDArray[np.bool_]:
    return np.asarray(frames["level"] > loud_level(frames) - _REST_DB)
