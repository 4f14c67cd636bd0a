"""All that the operations page shows. Nothing is read unless somebody is looking."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from shelflist_catalog.conditions import read_conditions
from shelflist_catalog.libraries import Library, Run, read_libraries, read_nodes
from shelflist_catalog.nodes import Loan, read_loans
from shelflist_catalog.open_work import open_runs
from shelflist_catalog.parked import ParkedTask, Selection, read_parked
from shelflist_catalog.progress import Progress
from shelflist_catalog.tallies import Tallies, ended_runs, read_tallies
from shelflist_catalog.work import PARKED, GapCount, count_gaps
from shelflist_events.activity import Doing
from shelflist_events.controls import PAUSED
from shelflist_events.departures import DEPARTING
from shelflist_gateway.operations.charts import Chart, charts
from shelflist_gateway.operations.checkups import Checkup, Doctor
from shelflist_gateway.operations.progress import History, Line, Sample, count_jobs
from shelflist_gateway.operations.recent import Recent
from shelflist_runtime.context import Context
from shelflist_runtime.presence import Disk, Presence

ROWS_SHOWN = 10

_FRESH_S = 0.5
_COUNTS_FRESH_S = 1.5
_REST = 10  # So that counting a large catalog takes a tenth of a core at most.


class Node(NamedTuple):
    name: str
    is_up: bool
    services: dict[str, str | None]  # Each with why it is down, or None.
    doing: Sequence[Doing]
    disk: Disk | None


@dataclass(frozen=True)
class Counts:
    tallies: Tallies
    stages: Sequence[Line]
    charts: Sequence[Chart]
    parked: int
    blocked: Sequence[GapCount]


@dataclass(frozen=True)
class Overview:
    at: datetime
    checkup: Checkup
    progress: Progress
    counts: Counts
    libraries: dict[UUID, Library]
    nodes: Sequence[Node]
    open_runs: Sequence[Run]
    ended_runs: Sequence[Run]
    parked: Sequence[ParkedTask]
    loans: Sequence[Loan]
    departures: dict[UUID, str]  # Each departing library's step.
    conditions: dict[str, str]


class Observer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._history = History()
        self._checkup = Recent(Doctor(context, disks=True).examine, _FRESH_S)
        self._counts = Recent(self._count, _COUNTS_FRESH_S, _REST)
        self._lag_facts = 0

    async def overview(self) -> Overview:
        catalog, progress = self._context.catalog, await self._context.catalog_built()
        checkup = await self._checkup.get()
        self._lag_facts = checkup.lag.facts if checkup.lag else 0
        libraries, counts = await asyncio.gather(read_libraries(catalog), self._counts.get())
        return Overview(
            at=datetime.now(UTC),
            checkup=checkup,
            progress=progress,
            counts=counts,
            libraries={library.id: library for library in libraries},
            nodes=_nodes(await read_nodes(catalog), checkup),
            open_runs=await open_runs(catalog),
            ended_runs=await ended_runs(catalog, ROWS_SHOWN),
            parked=await read_parked(catalog, Selection(), ROWS_SHOWN) if counts.parked else [],
            loans=await read_loans(catalog),
            departures={
                it.id: (await read_conditions(catalog, it.id)).get(DEPARTING, "Starting")
                for it in libraries
                if it.state == "departing"
            },
            conditions=await read_conditions(catalog, None),
        )

    async def forget(self) -> None:
        """Make the next overview show the effect of an action."""
        await asyncio.gather(self._checkup.forget(), self._counts.forget())

    async def _count(self) -> Counts:
        catalog = self._context.catalog
        tallies, gaps = await asyncio.gather(read_tallies(catalog), count_gaps(catalog))
        jobs = count_jobs(tallies.answered, gaps, await read_libraries(catalog))
        self._history.add(Sample(time.monotonic(), jobs, self._lag_facts))
        return Counts(
            tallies,
            self._history.stages(),
            charts(self._history.samples),
            parked=sum(gap.count for gap in gaps if gap.blocked == PARKED),
            blocked=[gap for gap in gaps if gap.blocked not in (None, PARKED, PAUSED)],
        )


def _nodes(registered: Sequence[str], checkup: Checkup) -> list[Node]:
    return [
        _node(name, [it for it in checkup.present if it.node == name], checkup)
        for name in sorted({*registered, *(it.node for it in checkup.present)})
    ]


def _node(name: str, processes: Sequence[Presence], checkup: Checkup) -> Node:
    missing = {
        post.service: "It does not answer." for post in checkup.vacancies if post.node == name
    }
    services = missing | {key: fault for it in processes for key, fault in it.services.items()}
    doing = sorted((work for it in processes for work in it.doing), key=lambda it: -it.seconds)
    disks = [it.disk for it in processes if it.disk]
    disk = max(disks, key=lambda it: it.cache is not None, default=None)
    return Node(name, bool(processes), dict(sorted(services.items())), doing, disk)
