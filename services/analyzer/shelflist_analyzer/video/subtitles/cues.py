"""A track's cues, and the SRT that they make."""

from collections.abc import Iterable
from typing import NamedTuple

from shelflist_events.text import clean_prose
from shelflist_media.errors import BadMediaError

MAX_CUES = 100_000  # A film has 2,000; typeset karaoke can have tens of thousands.
_MAX_CUE_CHARS = 2_000
USUAL_LENGTH_MS = 4_000  # For a cue whose end the track does not give.


class Cue(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


def check_cue_count(count: int) -> None:
    if count > MAX_CUES:
        raise BadMediaError(f"The track has more than {MAX_CUES:,} cues.")


def tidy(text: str) -> str:
    """Return a cue's text without blank lines, which would end it early."""
    lines = (line.strip() for line in clean_prose(text, _MAX_CUE_CHARS).split("\n"))
    return "\n".join(filter(None, lines))


def to_srt(cues: Iterable[Cue]) -> str:
    # Typeset tracks repeat a line once for each layer of its effects.
    shown = dict.fromkeys(cue for cue in cues if cue.text and cue.end_ms > max(cue.start_ms, 0))
    return "".join(
        f"{number}\n{_timestamp(cue.start_ms)} --> {_timestamp(cue.end_ms)}\n{cue.text}\n\n"
        for number, cue in enumerate(sorted(shown, key=lambda cue: cue.start_ms), 1)
    )


def _timestamp(ms: int) -> str:
    seconds, ms = divmod(max(ms, 0), 1_000)
    return f"{seconds // 3_600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{ms:03}"
