"""Which audio track of each file is compared."""

from collections import Counter
from collections.abc import Sequence

from shelflist_segments.inventory import EpisodeFile, Track


def common_language(files: Sequence[EpisodeFile]) -> str | None:
    """Return the language that most files have, or among equals the one that most start with.

    Default flags play no part, so that editing one costs no decoding.
    """
    held = Counter(language for file in files for language in {it.language for it in file.tracks})
    leading = Counter(file.tracks[0].language for file in files if file.tracks)
    languages = sorted(filter(None, held))
    return max(languages, key=lambda each: (held[each], leading[each]), default=None)


def track_in(file: EpisodeFile, language: str | None) -> Track | None:
    """Return the first track in the language, else in a variant of it, else the first of all."""

    def distance(track: Track) -> tuple[bool, bool]:
        if language is None or track.language is None:
            return True, True
        return track.language.partition("-")[0] != base, track.language != language

    base = (language or "").partition("-")[0]
    return min(file.tracks, key=distance, default=None)
