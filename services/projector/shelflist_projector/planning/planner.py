"""Deciding what to order next: cheap work first, and only a few orders per lane."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self
from uuid import UUID

import msgspec

from shelflist_bus.connection import MAX_MESSAGE_BYTES
from shelflist_catalog.database import Database
from shelflist_catalog.sql import load_sql
from shelflist_events.registry import JOBS
from shelflist_events.segments import FINGERPRINT
from shelflist_events.walks import WALK
from shelflist_events.work import EARLY_STAGES, STAGES, Job, Task, node_scope
from shelflist_projector.batch import Batch
from shelflist_projector.planning.gaps import (
    Lane,
    next_subjects,
    open_lanes,
    refresh_gaps,
    tasks_for,
)
from shelflist_projector.planning.outbox import Outbox
from shelflist_projector.planning.pouring import PROBE_JOBS, Pour
from shelflist_runtime.settings import Settings

SQL = load_sql(__file__)

_EARLY_JOBS = [job for job in JOBS.values() if job.stage in EARLY_STAGES]
_LATE_JOBS = [job for job in JOBS.values() if job.stage not in EARLY_STAGES]
_DEFER_AT_MOST_S = 10
_DEFERRED_AT_ONCE = 4000
_SMALLEST_SHARE = 16  # Fewer tasks than this are not worth an order of their own.


class Planner:
    """While files are being listed and probed, the later stages' gaps are looked for less often."""

    def __init__(self, db: Database, outbox: Outbox, lanes: set[Lane], settings: Settings) -> None:
        self.outbox = outbox
        self.traces: dict[UUID | None, Mapping[str, str]] = {}  # By run or library.
        self._db = db
        self._lanes = lanes
        self._order_sizes = {FINGERPRINT.name: settings.segment_chunk_episodes}
        self._nodes: dict[str, str] = {}
        self._helpers = Counter[tuple[str, str]]()  # By job and scope.
        self._deferred = Batch(db)
        self._deferred_since: float | None = None
        self._pour = Pour()

    @classmethod
    async def load(cls, db: Database, settings: Settings) -> Self:
        planner = cls(db, await Outbox.load(db), await open_lanes(db), settings)
        await planner._learn_nodes()
        return planner

    @property
    def has_deferred(self) -> bool:
        return self._deferred_since is not None or self._pour.holds_files

    @property
    def is_due(self) -> bool:
        """Whether to plan though no fact has come: a walk may fall silent for a long time."""
        return (
            self._deferred_is_due
            or (self._pour.has_stopped and self._early_work_open)
            or (self._pour.holds_files and not self._is_walking)
        )

    @property
    def _deferred_is_due(self) -> bool:
        if self._deferred_since is None:
            return False
        return (
            not self._early_work_open or time.monotonic() - self._deferred_since > _DEFER_AT_MOST_S
        )

    async def plan(self, batch: Batch, position: int) -> None:
        """Update the gaps for what a batch touched, and write the next orders."""
        was_busy, was_due = self._early_work_open, self._deferred_is_due
        to_probe = self._pour.admit(batch, is_walking=self._is_walking)
        await self.outbox.close(batch.closed_orders)
        if batch.libraries_changed:
            await self._learn_nodes()
        await self._refresh(WALK, batch, position)
        for job in PROBE_JOBS:
            self._pour.note_work(await self._refresh(job, to_probe, position))
        self._defer(batch)
        await self._order(_EARLY_JOBS, position)
        if was_due or (self._deferred_since and not was_busy and not self._early_work_open):
            await self._refresh_deferred(position)
        else:
            for job in _LATE_JOBS:
                await self._refresh(job, Batch(self._db, answered=batch.answered), position)
        await self._order(_LATE_JOBS, position)

    @property
    def _early_work_open(self) -> bool:
        return any(JOBS[order.job].stage in EARLY_STAGES for order in self.outbox.orders.values())

    @property
    def _is_walking(self) -> bool:
        return any(order.job == WALK.name for order in self.outbox.orders.values())

    async def _learn_nodes(self) -> None:
        nodes = await self._db.value(dict[str, str], SQL["directory_nodes"])
        self._nodes = nodes | {node_scope(node): node for node in nodes.values()}
        loans = await self._db.value(set[tuple[str, str, str]], SQL["helpers"])
        self._helpers = Counter((job, scope) for job, scope, _helper in loans)

    def _defer(self, batch: Batch) -> None:
        deferred = self._deferred
        touched = {kind: ids for kind, ids in batch.subjects.items() if ids and kind != "run"}
        for kind, ids in touched.items():
            deferred.subjects[kind] |= ids
        for job, ids in batch.answered.items():
            deferred.answered[job] |= ids
        deferred.changed_items |= batch.changed_items
        deferred.recounts |= batch.recounts
        late_answers = any(batch.answered.get(job.name) for job in _LATE_JOBS)
        if touched or late_answers or batch.changed_items or batch.recounts:
            self._deferred_since = self._deferred_since or time.monotonic()

    async def _refresh_deferred(self, position: int) -> None:
        """Take a slice at a time, so that no commit keeps a webhook's facts waiting."""
        rest = self._deferred
        batch = Batch(self._db, answered=rest.answered, recounts=rest.recounts)
        if items := _take(rest.changed_items):
            related = await self._db.value(dict[str, set[UUID]], SQL["related"], ids=items)
            for kind, ids in related.items():
                batch.subjects[kind] = ids
                rest.subjects[kind] -= ids
        for kind, ids in () if rest.changed_items else rest.subjects.items():
            batch.subjects[kind] |= _take(ids)
        self._deferred = Batch(self._db, subjects=rest.subjects, changed_items=rest.changed_items)
        if not (rest.changed_items or any(rest.subjects.values())):
            self._deferred, self._deferred_since = Batch(self._db), None
        for job in _LATE_JOBS:
            await self._refresh(job, batch, position)

    async def _refresh(self, job: Job[Any], batch: Batch, position: int) -> set[Lane]:
        lanes: set[Lane] = set()
        if job.name in batch.recounts:
            lanes = await refresh_gaps(self._db, job, None, position)
        elif ids := batch.answered[job.name].union(*(batch.subjects[kind] for kind in job.about)):
            lanes = await refresh_gaps(self._db, job, ids, position)
        self._lanes |= lanes
        return lanes

    async def _order(self, jobs: Sequence[Job[Any]], position: int) -> None:
        for job in jobs:
            for lane in [lane for lane in self._lanes if lane.job == job.name]:
                if not self._must_yield(job, lane):
                    await self._fill(job, lane, position)

    def _must_yield(self, job: Job[Any], lane: Lane) -> bool:
        """Analysis waits while its node has cheaper work; probing only while files pour in."""
        node = self._nodes.get(lane.scope)
        is_pouring = job.stage == "probed" and self._pour.is_on
        if node is None or not (job.stage == "analyzed" or is_pouring):
            return False
        return any(
            _rank(JOBS[order.job]) < _rank(job) and self._nodes.get(order.scope) == node
            for order in self.outbox.orders.values()
        )

    async def _fill(self, job: Job[Any], lane: Lane, position: int) -> None:
        size = self._order_sizes.get(job.name, job.tasks_per_order)
        most = job.open_orders * (1 + self._helpers[job.name, lane.scope])
        while True:
            of_job = [order for order in self.outbox.orders.values() if order.job == job.name]
            free = most - sum(order.lane == lane for order in of_job)
            if free <= 0:
                return
            busy = {subject for order in of_job for subject in order.subject_ids}
            ids = await next_subjects(self._db, lane, busy, free * size)
            if not ids:
                if free == most and not busy:
                    self._lanes.discard(lane)
                return
            owed = {task.subject_id: task for task in await tasks_for(self._db, job, set(ids))}
            of_library = self.traces.get(lane.library_id) or self.traces.get(None, {})
            trace = self.traces.pop(ids[0], of_library)
            tasks = [owed[subject] for subject in ids if subject in owed]
            for share in _shares(tasks, free, size):
                await self.outbox.add(lane, share, trace)
            if len(owed) == len(ids):
                return
            # These gaps closed in a change whose refresh is deferred.
            self._lanes |= await refresh_gaps(self._db, job, set(ids) - owed.keys(), position)


def _take(ids: set[UUID]) -> set[UUID]:
    return {ids.pop() for _ in range(min(len(ids), _DEFERRED_AT_ONCE))}


def _rank(job: Job[Any]) -> tuple[int, bool]:
    return STAGES.index(job.stage), job.runs_last


def _shares(
    tasks: Sequence[Task[msgspec.Raw]], orders: int, at_most: int
) -> Iterator[Sequence[Task[msgspec.Raw]]]:
    """Spread the tasks evenly, so that a short backlog still keeps every worker busy."""
    size = min(at_most, max(math.ceil(len(tasks) / orders), min(_SMALLEST_SHARE, at_most // 4), 1))
    for start in range(0, len(tasks), size):
        share = tasks[start : start + size]
        while len(share) > 1 and len(msgspec.json.encode(share)) > MAX_MESSAGE_BYTES - 1000:
            share = share[: len(share) // 2]  # The rest stays a gap, for a later order.
        yield share
