"""The `segments` job's work on one season. It runs in a child process."""

from collections.abc import Mapping, Sequence

from shelflist_events.segments import (
    INTRO_WITHIN_SECONDS,
    MAX_SEASON_EPISODES,
    SEGMENT_TYPES,
    AudioRequest,
    SeasonReport,
    SegmentType,
)
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError
from shelflist_segments.excerpts import is_intact
from shelflist_segments.files import Heard, SeasonFile
from shelflist_segments.inventory import Inventory, Reading
from shelflist_segments.season import Recording, search
from shelflist_segments.tracks import common_language


def read_season(_location: str, inventory: Inventory, cache: Cache) -> Reading:
    """Return the season's segments, or else what must be fingerprinted first."""
    if sum(len(file.episodes) for file in inventory.files) > MAX_SEASON_EPISODES:
        raise BadMediaError(
            f"It has more than {MAX_SEASON_EPISODES} episodes, which is too many to search "
            "for intros. Divide them into seasons."
        )
    language = inventory.language or common_language(inventory.files)
    within = inventory.intro_within_seconds or INTRO_WITHIN_SECONDS
    files = [SeasonFile(file, language, within, cache) for file in inventory.files]
    if lost := _discard_damaged(files, cache):
        return Reading(lost=lost)
    return Reading(_report(files))


def _report(files: Sequence[SeasonFile]) -> SeasonReport:
    recordings = sorted((it for file in files for it in file.recordings), key=lambda it: it.episode)
    if len({it.episode for it in recordings}) < 2:  # Nothing to compare, so nothing is decoded.
        return _concluded(files, {kind: {} for kind in SEGMENT_TYPES})
    if requests := _requests(files, {}):
        return SeasonReport(requests=requests)
    verdicts = {kind: search(recordings, kind) for kind in SEGMENT_TYPES}
    if requests := _requests(files, {kind: it.unresolved for kind, it in verdicts.items()}):
        return SeasonReport(requests=requests)
    return _concluded(files, {kind: verdict.found for kind, verdict in verdicts.items()})


def _concluded(files: Sequence[SeasonFile], heard: Heard) -> SeasonReport:
    found = (file.segments(heard) for file in files)
    return SeasonReport(files=tuple(each for each in found if each.segments))


def _requests(
    files: Sequence[SeasonFile], unresolved: Mapping[SegmentType, frozenset[Recording]]
) -> tuple[AudioRequest, ...]:
    return tuple(request for file in files if (request := file.request(unresolved)))


def _discard_damaged(files: Sequence[SeasonFile], cache: Cache) -> frozenset[str]:
    excerpts = (it for file in files if file.is_audible for it in file.excerpts.values())
    lost = frozenset(excerpt.artifact for excerpt in excerpts if not is_intact(cache, excerpt))
    for artifact in lost:
        cache.path(artifact).unlink(missing_ok=True)
    return lost
