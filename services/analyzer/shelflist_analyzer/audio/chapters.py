"""Chapter marks, from ID3 frames, MP4 atoms and Vorbis comments."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from mutagen import id3, mp4

from shelflist_analyzer.audio.formats import Audio
from shelflist_events.text import clean_name
from shelflist_events.video import MAX_CHAPTERS, MAX_TITLE_CHARS, Chapter

Mark = tuple[float, str]  # Seconds from the start, and a title.

_COMMENT = re.compile(r"chapter[0-9]{1,5}")
_CLOCK = re.compile(r"([0-9]{1,4}):([0-9]{1,2}):([0-9]{1,2}(?:\.[0-9]{1,9})?)")


def chapter_marks(audio: Audio) -> list[Mark]:
    if isinstance(audio, mp4.MP4):
        return [(chapter.start, chapter.title) for chapter in audio.chapters or ()]
    if isinstance(audio.tags, id3.ID3):
        frames = audio.tags.getall("CHAP")
        return [(it.start_time / 1000, str(it.sub_frames.get("TIT2", ""))) for it in frames]
    return _comment_marks(audio.tags) if isinstance(audio.tags, list) else []


def to_chapters(marks: Iterable[Mark], duration_ms: int | None) -> tuple[Chapter, ...]:
    """Order the marks that fall within the file. Each chapter ends where the next begins."""
    end = duration_ms or 0
    titles = {round(start * 1000): title for start, title in marks if 0 <= start * 1000 < end - 1}
    return tuple(
        Chapter(
            title=clean_name(titles[start], MAX_TITLE_CHARS) or None, start_ms=start, end_ms=stop
        )
        for start, stop in pairwise([*sorted(titles)[:MAX_CHAPTERS], end])
    )


def _comment_marks(comments: list[tuple[str, Any]]) -> list[Mark]:
    values = {name.lower(): str(value) for name, value in comments if name[:7].lower() == "chapter"}
    return [
        (int(at[1]) * 3600 + int(at[2]) * 60 + float(at[3]), values.get(f"{name}name", ""))
        for name, value in values.items()
        if _COMMENT.fullmatch(name) and (at := _CLOCK.fullmatch(value.strip()))
    ]
