"""Segments that chapters and `.liken` marks declare, and how they weigh against the audio."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from shelflist_events.ledgers import Mark, MarkKind
from shelflist_events.segments import SegmentSource, SegmentType
from shelflist_events.text import fold_name
from shelflist_events.video import Chapter
from shelflist_segments.spans import Span

_SHORTEST_MS = 3_000
_LONGEST_THEME_MS = 150_000
_LONGEST_CREDITS_MS = 900_000
_SAME_EDGE_MS = 2_000

_KINDS: dict[SegmentType, MarkKind] = {"INTRO": "intro", "OUTRO": "credits"}


class Evidence(NamedTuple):
    span: Span  # In milliseconds of the file, here and below.
    source: SegmentSource


class _ChapterName(NamedTuple):
    pattern: re.Pattern[str]
    longest_ms: int


def _named(words: str, longest_ms: int) -> _ChapterName:
    """Match the words alone, but for a chapter's number before and a song's title after them."""
    numbering, song = r"(?:(?:chapter )?\d+\W+)?", r"(?: ?\d{1,2})?(?: ?[(\"“「].*)?"
    return _ChapterName(re.compile(f"{numbering}(?:{words}){song}"), longest_ms)


# The surest first. Beside an "Opening", an "Intro" is the cold open; a long "Ending" is a scene.
_CHAPTER_NAMES: dict[SegmentType, tuple[_ChapterName, ...]] = {
    "INTRO": (
        _named(
            r"op|opening(?: (?:credits|titles?|theme|song))?|intro (?:credits|theme)|main titles?"
            r"|title sequence|theme song|vorspann|générique(?: de)? début|begintitels"
            r"|sigla iniziale|オープニング",
            _LONGEST_THEME_MS,
        ),
        _named("intro", _LONGEST_THEME_MS),
    ),
    "OUTRO": (
        _named(
            r"(?:(?:end|ending|closing) )?credits|(?:end|closing) titles|abspann|aftiteling"
            r"|générique(?: de)? fin|créditos(?: finales| finais)?|titoli di coda",
            _LONGEST_CREDITS_MS,
        ),
        _named(r"ed|outro|ending(?: (?:theme|song))?|エンディング", _LONGEST_THEME_MS),
    ),
}


def declared(
    segment_type: SegmentType, episode: Span, chapters: Sequence[Chapter], marks: Sequence[Mark]
) -> list[Evidence]:
    """Return what the marks and the chapters say of one episode, in that order."""
    marked = _marked(segment_type, episode, marks)
    named = _chaptered(segment_type, episode, chapters)
    spans: dict[SegmentSource, Span | None] = {"liken": marked, "chapter": named}
    return [Evidence(span, source) for source, span in spans.items() if span]


def weigh(
    segment_type: SegmentType, heard: Span | None, claims: Sequence[Evidence]
) -> Evidence | None:
    """Choose. A claim may add to what was heard, but may not contradict it.

    Marks are often made on another cut, and a chapter of credits may run on over a last scene.
    """
    if heard is None:
        return claims[0] if claims else None
    for claim in claims:
        covers = claim.span.widened(_SAME_EDGE_MS).overlap(heard) == heard.length
        runs_on = segment_type == "OUTRO" and claim.span.end > heard.end + _SAME_EDGE_MS
        if covers and not runs_on:
            return claim
    return Evidence(heard, "audio")


def _chaptered(
    segment_type: SegmentType, episode: Span, chapters: Sequence[Chapter]
) -> Span | None:
    for name in _CHAPTER_NAMES[segment_type]:
        spans = (
            Span(chapter.start_ms, chapter.end_ms).within(episode)
            for chapter in chapters
            if name.pattern.fullmatch(fold_name(chapter.title or ""))
        )
        if span := _longest(
            it for it in spans if _fits(segment_type, it, episode, name.longest_ms)
        ):
            return span
    return None


def _marked(segment_type: SegmentType, episode: Span, marks: Sequence[Mark]) -> Span | None:
    """Return what most sources' marks have in common. Without a majority, none is believed."""
    longest_ms = _LONGEST_THEME_MS if segment_type == "INTRO" else _LONGEST_CREDITS_MS
    by_source: dict[str | int, list[Span]] = {}
    for place, mark in enumerate(marks):
        end = episode.end if mark.end_ms is None else mark.end_ms
        span = Span(mark.start_ms or 0, end).within(episode)
        if mark.kind == _KINDS[segment_type] and _fits(segment_type, span, episode, longest_ms):
            by_source.setdefault(mark.source or place, []).append(span)
    spans = list(filter(None, map(_longest, by_source.values())))
    for span in spans:
        agreeing = [it for it in spans if 2 * it.overlap(span) > max(it.length, span.length)]
        if 2 * len(agreeing) > len(spans):
            return reduce(Span.within, agreeing)
    return None


def _fits(segment_type: SegmentType, span: Span, episode: Span, longest_ms: int) -> bool:
    is_late = span.start >= episode.start + episode.length / 2
    is_placed = is_late or segment_type == "INTRO"
    return is_placed and _SHORTEST_MS <= span.length <= min(longest_ms, episode.length / 2)


def _longest(spans: Iterable[Span]) -> Span | None:
    return max(spans, key=lambda span: span.length, default=None)
