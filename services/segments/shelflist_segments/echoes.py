"""Finding the audio of one episode again in another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shelflist_segments.fingerprint import Frames, frames_in, similarity
from shelflist_segments.spans import Span, runs_above
from shelflist_segments.window import Window

# An ident, a recap, a score and the two halves of a theme may each lie at an offset of their own.
_MAX_OFFSETS = 8
_MIN_VOTES = 8
_MAX_REPEATS = 24  # A hash that a window holds more often says nothing of where we are.
_FAINT_SIMILARITY = 0.13  # A theme under a voice-over stays above this; unrelated audio, below.
_SMOOTHING = frames_in(1.5)
_LONGEST_DIP = frames_in(2.5)
_SHORTEST_ECHO = frames_in(4)
_COPY_SHARE = 0.85
_CHANCE_SHARE = 0.25
_SAMPLED = 4
_ABOVE_USUAL = 3.5


@dataclass(frozen=True)
class Witness:
    """Another episode of the season."""

    episode: int
    window: Window
    intro: Span | None = None  # Set when it serves as a template: then only this span counts.


@dataclass(frozen=True)
class Echo:
    """A span of our episode that a witness has too, `offset` frames later."""

    witness: Witness
    span: Span
    offset: int

    def frames(self, span: Span) -> Frames:
        return self.witness.window[span.shifted(self.offset)]


def find_echoes(ours: Window, witness: Witness) -> list[Echo]:
    """Return what the two share. A witness that is a copy of our episode proves nothing."""
    faint = _faint_similarity(ours, witness.window)
    found = [
        scored
        for offset in _likely_offsets(ours, witness)
        for scored in _echoes_at(ours, witness, offset, faint)
    ]
    echoes: list[Echo] = []
    # Music that repeats itself also matches a bar early or late, but less well.
    for strength, echo in sorted(found, key=lambda scored: -scored[0]):
        if _is_chance(strength, echo, found):
            continue
        if sum(echo.span.overlap(kept.span) for kept in echoes) < echo.span.length / 2:
            echoes.append(echo)
    if sum(echo.span.length for echo in echoes) > _COPY_SHARE * ours.span.length:
        return []
    return [echo for echo in echoes if _is_whole(ours, echo)]


def _faint_similarity(ours: Window, theirs: Window) -> float:
    """Music in one scale is a little alike anywhere, even backwards. An echo must exceed that."""
    length = min(len(ours.frames), len(theirs.frames))
    unrelated = similarity(ours.frames[:length:_SAMPLED], theirs.frames[:length:_SAMPLED][::-1])
    usual = float(unrelated.sum()) / max(1, len(unrelated))
    return max(_FAINT_SIMILARITY, min(_ABOVE_USUAL * usual, (1 + usual) / 2))


def _is_chance(strength: float, echo: Echo, found: list[tuple[float, Echo]]) -> bool:
    """A few notes of a scene may resemble the witness's theme, which we have in full elsewhere."""
    theirs = echo.span.shifted(echo.offset)
    return any(
        strength < _CHANCE_SHARE * rival_strength
        and theirs.overlap(rival.span.shifted(rival.offset)) > theirs.length / 2
        for rival_strength, rival in found
    )


def _likely_offsets(ours: Window, witness: Witness) -> Iterator[int]:
    """Let each pair of equal hashes vote for the distance between them."""
    our_places, their_places = _equal_hashes(ours, witness.window)
    offsets = their_places - our_places
    if intro := witness.intro:
        offsets = offsets[(their_places >= intro.start) & (their_places < intro.end)]
    if not len(offsets):
        return
    lowest = int(offsets.min())
    votes = np.bincount(offsets - lowest)
    for _ in range(_MAX_OFFSETS):
        best = int(votes.argmax())
        # The true offset mostly lies between two frames, which share its votes.
        rivals = votes[max(0, best - 2) : best + 3]
        if rivals.sum() < _MIN_VOTES:
            return
        rivals[:] = 0
        yield lowest + best


def _equal_hashes(ours: Window, theirs: Window) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    (our_hashes, our_places), (their_hashes, their_places) = ours.index, theirs.index
    firsts = np.searchsorted(their_hashes, our_hashes)
    counts = np.searchsorted(their_hashes, our_hashes, side="right") - firsts
    counts[counts > _MAX_REPEATS] = 0
    hits = np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
    return np.repeat(our_places, counts), their_places[hits]


def _echoes_at(
    ours: Window, witness: Witness, offset: int, faint: float
) -> Iterator[tuple[float, Echo]]:
    common = ours.span.within((witness.intro or witness.window.span).shifted(-offset))
    curve = similarity(ours[common], witness.window[common.shifted(offset)])
    for run in runs_above(curve, faint, _SMOOTHING, _LONGEST_DIP):
        if run.length >= _SHORTEST_ECHO:
            strength = float(curve[run.as_slice()].sum())
            yield strength, Echo(witness, run.shifted(common.start), offset)


def _is_whole(ours: Window, echo: Echo) -> bool:
    return not (ours.cuts(echo.span) or echo.witness.window.cuts(echo.span.shifted(echo.offset)))
