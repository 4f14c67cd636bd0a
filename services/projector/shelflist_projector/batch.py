"""One transaction's worth of facts, and what they touched."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from shelflist_catalog.database import Database
from shelflist_events.registry import JOBS
from shelflist_events.work import Job

_LIBRARIES = "SELECT coalesce(json_object_agg(id, ARRAY[type, state]), '{}') FROM libraries"


class KnownLibrary(NamedTuple):
    type: str
    state: str


@dataclass
class Batch:
    db: Database
    # The whole log, in which a track's tags are sure to follow its name.
    is_replay: bool = False
    # Where each fact stands in the log.
    positions: dict[UUID, int] = field(default_factory=dict)
    # Subjects whose gaps may have changed, under the words that `Job.about` uses.
    subjects: defaultdict[str, set[UUID]] = field(default_factory=lambda: defaultdict(set))
    # Subjects that a job has just answered for, by job.
    answered: defaultdict[str, set[UUID]] = field(default_factory=lambda: defaultdict(set))
    # Items whose name, layers or files changed: their rows are settled anew.
    redescribed: set[UUID] = field(default_factory=set)
    # People whom a live item has begun or ceased to credit, until they are settled.
    gained_credit: set[UUID] = field(default_factory=set)
    lost_credit: set[UUID] = field(default_factory=set)
    # People who are new or have a new id, until it is decided whom they adopt.
    introduced: set[UUID] = field(default_factory=set)
    # Items and files that readers will see differently, and whose gaps may have changed.
    changed_items: set[UUID] = field(default_factory=set)
    changed_files: set[UUID] = field(default_factory=set)
    # Libraries in which a walk reported files.
    listed_libraries: set[UUID | None] = field(default_factory=set)
    vacated_files: bool = False  # Whether a known file moved, changed or went.
    # Jobs whose whole gap query must run.
    recounts: set[str] = field(default_factory=set)
    closed_orders: set[UUID] = field(default_factory=set)
    libraries_changed: bool = False
    _libraries: dict[UUID, KnownLibrary] | None = None

    async def libraries(self) -> dict[UUID, KnownLibrary]:
        """They are remembered, because any query would wait for all the writes before it."""
        if self._libraries is None:
            self._libraries = await self.db.value(dict[UUID, KnownLibrary], _LIBRARIES)
        return self._libraries

    def note_libraries_changed(self) -> None:
        self.libraries_changed, self._libraries = True, None

    def forget_unsettled(self) -> None:
        """Call when what was written since the last settling has been rolled back."""
        self._libraries = None
        for ids in (self.redescribed, self.gained_credit, self.lost_credit):
            ids.clear()

    def recount(self, jobs: Iterable[Job[Any]] = JOBS.values()) -> None:
        self.recounts.update(job.name for job in jobs)
