"""Which of the passages that an episode shares is its intro, and which its outro."""

from collections.abc import Sequence

from shelflist_segments.echoes import Witness
from shelflist_segments.fingerprint import frames_in
from shelflist_segments.passages import Passage, find_passages
from shelflist_segments.spans import Span
from shelflist_segments.window import Window

_MEASURING_SLACK = frames_in(0.25)
_SHORTEST = frames_in(10) - _MEASURING_SLACK
_SHORTEST_BY_TEMPLATE = frames_in(8) - _MEASURING_SLACK
_LONGEST_INTRO = frames_in(150) + _MEASURING_SLACK

_OPENING = frames_in(5)  # What starts this early may be a network's ident or a studio's logo.
_LONGEST_IDENT = frames_in(15) - _MEASURING_SLACK
_SHORTEST_COLD_OPEN = frames_in(7)
_LONGEST_MIDDLE = frames_in(20)

_CONVINCING = frames_in(20)
_CONVINCING_AT_OPENING = frames_in(30)


def find_intro(
    window: Window, witnesses: Sequence[Witness], quorum: int, latest_start: int
) -> Passage | None:
    candidates = [
        passage
        for passage in find_passages(window, witnesses, quorum, _are_one_theme)
        if passage.span.start <= latest_start and _could_be_intro(passage)
    ]
    if quorum == 1 and len(candidates) > 1:
        return None  # With a single neighbour, a recap looks just like an intro.
    return max(candidates, key=_weight, default=None)


def find_outro(window: Window, witnesses: Sequence[Witness], quorum: int) -> Passage | None:
    # Parts are never joined: what lies between two blocks of credits is a scene.
    candidates = [
        passage
        for passage in find_passages(window, witnesses, quorum, lambda _, __: False)
        if passage.span.length >= _SHORTEST and passage.span.start >= window.episode_length / 2
    ]
    return max(candidates, key=_weight, default=None)


def ends_the_search(window: Window, passage: Passage) -> bool:
    """Say whether a passage is so plainly the theme that a wider window could not better it."""
    if window.cuts(passage.span, margin=_LONGEST_MIDDLE):
        return False
    is_opening = passage.span.start < _OPENING
    return passage.span.length >= (_CONVINCING_AT_OPENING if is_opening else _CONVINCING)


def _could_be_intro(passage: Passage) -> bool:
    shortest = _SHORTEST_BY_TEMPLATE if passage.matches_template else _SHORTEST
    is_ident = _is_ident(passage.span) and not _follows_cold_opens(passage)
    return shortest <= passage.span.length <= _LONGEST_INTRO and not is_ident


def _follows_cold_opens(passage: Passage) -> bool:
    """An ident opens the other episodes too. A theme opens only those without a cold open."""
    return all(passage.span.start + echo.offset >= _OPENING for echo in passage.echoes)


def _is_ident(span: Span) -> bool:
    return span.start < _OPENING and span.length < _LONGEST_IDENT


def _are_one_theme(first: Span, second: Span) -> bool:
    """Say whether the gap between two parts is a theme's variable middle, and not a scene."""
    longest = _SHORTEST_COLD_OPEN if _is_ident(first) else _LONGEST_MIDDLE
    return second.start - first.end <= min(longest, 1.5 * min(first.length, second.length))


def _weight(passage: Passage) -> int:
    return passage.clear_length * len(passage.witnesses)
