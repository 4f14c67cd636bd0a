"""While a walk reports hundreds of files at a time, probing gives way to listing."""

import time
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from shelflist_events.registry import JOBS
from shelflist_projector.batch import Batch
from shelflist_projector.planning.gaps import Lane

PROBE_JOBS = [job for job in JOBS.values() if job.stage == "probed"]

_POURING_FILES, _POURING_S = 100, 0.5  # So many in one commit, and for so long after it.
_HELD_AT_MOST = 40_000


class Pour:
    """Holds files back from the probes' gap queries.

    Only those of libraries that already owe a probe, so that none seems further than it is.
    """

    def __init__(self) -> None:
        self._until: float | None = None
        self._held = defaultdict[str, set[UUID]](set)
        self._owing: set[UUID] = set()

    @property
    def is_on(self) -> bool:
        return self._until is not None

    @property
    def has_stopped(self) -> bool:
        return self._until is not None and time.monotonic() >= self._until

    @property
    def holds_files(self) -> bool:
        return bool(self._held)

    def admit(self, batch: Batch, *, is_walking: bool) -> Batch:
        """Return what the probes' gap queries are to be asked about now."""
        files = {kind: ids for kind, ids in batch.subjects.items() if ids and kind != "run"}
        if sum(map(len, files.values())) >= _POURING_FILES:
            self._until = time.monotonic() + _POURING_S
        elif self.has_stopped:
            self._until = None
        for kind, ids in files.items():
            self._held[kind] |= ids
        has_room = sum(map(len, self._held.values())) < _HELD_AT_MOST
        if self.is_on and is_walking and has_room and not _may_close_gaps(batch):
            if self._owing and batch.listed_libraries <= self._owing:
                return Batch(batch.db)
        else:
            self._owing.clear()
        held, self._held = self._held, defaultdict(set)
        return Batch(batch.db, subjects=held, answered=batch.answered, recounts=batch.recounts)

    def note_work(self, lanes: Iterable[Lane]) -> None:
        self._owing.update(lane.library_id for lane in lanes)


def _may_close_gaps(batch: Batch) -> bool:
    answered = any(batch.answered.get(job.name) for job in PROBE_JOBS)
    return answered or batch.vacated_files or bool(batch.recounts)
