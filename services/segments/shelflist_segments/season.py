"""The search through a season, as a pure function of its episodes' fingerprints."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from shelflist_events.segments import SegmentType
from shelflist_segments import rules
from shelflist_segments.echoes import Witness
from shelflist_segments.fingerprint import Frames
from shelflist_segments.passages import Passage
from shelflist_segments.reach import Reach
from shelflist_segments.spans import Span
from shelflist_segments.window import Window

_NEIGHBOURS = 4
_TEMPLATES = 3
_WINDOWS_KEPT = 24

Entry = TypeVar("Entry")


@dataclass(frozen=True, eq=False)
class Recording:
    """One episode in one file. Versions of an episode share its number."""

    episode: int
    reach: Reach
    read: Callable[[SegmentType, bool], Frames]  # A type's near window, or its whole one.
    readable_whole: frozenset[SegmentType]


@dataclass(frozen=True)
class Verdict:
    found: dict[Recording, Span]
    # These are judged on their whole windows, so none is until all have been fingerprinted.
    unresolved: frozenset[Recording]


@dataclass(frozen=True)
class _Finding:
    span: Span
    heard_in: tuple[tuple[int, Span], ...]  # The episodes that have it too, and where.


def search(recordings: Sequence[Recording], segment_type: SegmentType) -> Verdict:
    """Find one type of segment in a season's recordings, which come in episode order."""
    season = _Search(recordings, segment_type)
    season.search_near()
    unresolved = [each for each in recordings if each not in season.findings]
    if all(segment_type in each.readable_whole for each in unresolved):
        season.search_whole(unresolved)
    return Verdict(season.upheld(), frozenset(unresolved))


def ends_inward(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Yield the first, the last, the second, and so on: an early sample of both ends' themes."""
    for step in range(len(entries)):
        yield entries[step // 2] if step % 2 == 0 else entries[-1 - step // 2]


class _Search:
    def __init__(self, recordings: Sequence[Recording], segment_type: SegmentType) -> None:
        self.findings: dict[Recording, _Finding] = {}
        self._recordings = recordings
        self._type: SegmentType = segment_type
        # One version speaks for each episode, so that no episode votes twice or for itself.
        self._speakers = {each.episode: each for each in reversed(recordings)}
        self._episodes = sorted(self._speakers)
        self._quorum = 1 if len(self._episodes) == 2 else 2
        self._confirmed: dict[int, Span] = {}
        self._read_whole: set[Recording] = set()
        self._open = lru_cache(_WINDOWS_KEPT)(_open_window)

    def search_near(self) -> None:
        def is_final(recording: Recording, passage: Passage) -> bool:
            # A window is widened because what the usual one gave was not the intro.
            is_doubted = self._type == "INTRO" and recording.reach.is_widened
            return not is_doubted and rules.ends_the_search(self._window(recording), passage)

        self._search(self._recordings, is_final)

    def search_whole(self, unresolved: Sequence[Recording]) -> None:
        self._read_whole = set(unresolved)
        self._search(unresolved, lambda _, __: True)

    def upheld(self) -> dict[Recording, Span]:
        return {
            recording: finding.span
            for recording, finding in self.findings.items()
            if not self._is_disowned(finding)
        }

    def _search(
        self, recordings: Sequence[Recording], accepts: Callable[[Recording, Passage], bool]
    ) -> None:
        for recording in ends_inward(recordings):
            self._examine(recording, accepts)
        if len(self._confirmed) >= _TEMPLATES:
            for recording in recordings:
                if recording not in self.findings:
                    self._examine(recording, accepts)

    def _examine(self, recording: Recording, accepts: Callable[[Recording, Passage], bool]) -> None:
        passage = self._best_passage(recording)
        if passage is None or not accepts(recording, passage):
            return
        heard_in = tuple(
            (echo.witness.episode, echo.span.within(passage.span).shifted(echo.offset))
            for echo in passage.echoes
        )
        self.findings[recording] = _Finding(passage.span, heard_in)
        speaks = self._speakers[recording.episode] is recording
        if self._type == "INTRO" and speaks and len(passage.witnesses) >= self._quorum:
            self._confirmed[recording.episode] = passage.span

    def _best_passage(self, recording: Recording) -> Passage | None:
        window = self._window(recording)
        witnesses = [self._witness(episode) for episode in self._neighbours(recording.episode)]
        if self._type == "OUTRO":
            return rules.find_outro(window, witnesses, self._quorum)
        witnesses += [
            self._witness(episode, self._confirmed[episode])
            for episode in self._templates()
            if episode != recording.episode
        ]
        return rules.find_intro(window, witnesses, self._quorum, recording.reach.latest_intro)

    def _neighbours(self, episode: int) -> list[int]:
        place = bisect_left(self._episodes, episode)
        first = max(0, min(place - _NEIGHBOURS // 2, len(self._episodes) - _NEIGHBOURS - 1))
        return [each for each in self._episodes[first : first + _NEIGHBOURS + 1] if each != episode]

    def _templates(self) -> list[int]:
        if len(self._confirmed) < _TEMPLATES:
            return []
        episodes = sorted(self._confirmed)
        return [episodes[0], episodes[len(episodes) // 2], episodes[-1]]

    def _is_disowned(self, finding: _Finding) -> bool:
        """Say whether most episodes that share this audio have their intro elsewhere.

        It is then a logo or a cue, which won only because this episode has no intro.
        """
        owners = {
            episode
            for episode, span in finding.heard_in
            if episode not in self._confirmed or span.overlap(self._confirmed[episode])
        }
        return 2 * len(owners) <= len({episode for episode, _ in finding.heard_in})

    def _witness(self, episode: int, intro: Span | None = None) -> Witness:
        return Witness(episode, self._window(self._speakers[episode]), intro)

    def _window(self, recording: Recording) -> Window:
        return self._open(recording, self._type, recording in self._read_whole)


def _open_window(recording: Recording, segment_type: SegmentType, is_whole: bool) -> Window:
    reach = recording.reach
    span = reach.whole(segment_type) if is_whole else reach.near(segment_type)
    return Window(recording.read(segment_type, is_whole), span.start, reach.length)
