"""From echoes to passages: audio that enough episodes share, and that plays in the foreground."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shelflist_segments.echoes import Echo, Witness, find_echoes
from shelflist_segments.fingerprint import frames_in
from shelflist_segments.foreground import Foreground, foreground_of
from shelflist_segments.spans import Span, spans_where
from shelflist_segments.window import Window

_SHORTEST_PART = frames_in(4)

Joins = Callable[[Span, Span], bool]


@dataclass(frozen=True)
class Passage:
    span: Span
    clear_length: int
    echoes: tuple[Echo, ...]

    @property
    def witnesses(self) -> set[int]:
        return {echo.witness.episode for echo in self.echoes}

    @property
    def matches_template(self) -> bool:
        return any(echo.witness.intro for echo in self.echoes)


def find_passages(
    ours: Window, witnesses: Sequence[Witness], quorum: int, joins: Joins
) -> Iterator[Passage]:
    """Yield what a quorum of neighbours, or one template, shares with our episode."""
    heard = [find_echoes(ours, witness) for witness in witnesses]
    echoes = [echo for each in heard for echo in each]
    parts = (foreground_of(ours, span, echoes) for span in _agreed(ours, heard, quorum))
    for group in _grouped(filter(None, parts), joins):
        span = Span(group[0].clear.start, group[-1].clear.end)
        inside = tuple(echo for echo in echoes if echo.span.overlap(span))
        yield Passage(span, sum(part.clear_length for part in group), inside)


def _agreed(ours: Window, heard: list[list[Echo]], quorum: int) -> list[Span]:
    votes = np.zeros(ours.span.end, np.int8)
    for echoes in heard:
        vote = np.zeros_like(votes)
        for echo in echoes:
            vote[echo.span.as_slice()] = quorum if echo.witness.intro else 1
        votes += vote
    return [span for span in spans_where(votes >= quorum) if span.length >= _SHORTEST_PART]


def _grouped(parts: Iterable[Foreground], joins: Joins) -> list[list[Foreground]]:
    groups: list[list[Foreground]] = []
    for part in parts:
        if groups and joins(groups[-1][-1].shared, part.shared):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups
