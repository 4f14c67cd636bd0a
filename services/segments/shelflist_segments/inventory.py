"""What the catalog knows of a season, as the `season_inventories` view gives it."""

from uuid import UUID

from shelflist_events.base import Record
from shelflist_events.ledgers import Mark
from shelflist_events.segments import Excerpt, SeasonReport
from shelflist_events.video import Chapter


class Track(Record, frozen=True):
    index: int
    language: str | None = None


class EpisodeFile(Record, frozen=True, kw_only=True):
    id: UUID
    episodes: tuple[int, ...]  # Their places in the season, which versions share.
    duration_ms: int
    tracks: tuple[Track, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    marks: tuple[Mark, ...] = ()
    audio_signature: str | None = None
    force: int = 0
    # The `fingerprint` job's last word on it. One that failed has a key and no excerpts.
    fingerprint_key: str | None = None
    excerpts: tuple[Excerpt, ...] | None = None
    node: str | None = None
    parked_key: str | None = None


class Inventory(Record, frozen=True, kw_only=True):
    files: tuple[EpisodeFile, ...]
    intro_within_seconds: int | None = None
    language: str | None = None


class Reading(Record, frozen=True):
    """What a child process makes of an inventory."""

    report: SeasonReport = SeasonReport()
    lost: frozenset[str] = frozenset()  # Artifacts that must be made again first.
