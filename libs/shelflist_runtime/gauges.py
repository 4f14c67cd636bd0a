"""The state of the whole instance as metrics. It is read when they are exported, never between."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial

import psycopg
from opentelemetry.metrics import CallbackOptions, Observation

from shelflist_bus.connection import BUS_FAULTS
from shelflist_bus.instruments import meter
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.work import PARKED, count_gaps
from shelflist_events.controls import PAUSED
from shelflist_events.registry import JOBS
from shelflist_runtime.context import Context
from shelflist_runtime.presence import call_roll
from shelflist_runtime.vitals import filled, posts, read_lag, read_queue_depths

_Reading = Callable[[Context], Awaitable[list[Observation]]]

_PATIENCE_S = 2
_GAP_STATES = {None: "waiting", PARKED: PARKED, PAUSED: PAUSED}


async def _lag_facts(context: Context) -> list[Observation]:
    return [Observation((await read_lag(context)).facts)]


async def _lag_seconds(context: Context) -> list[Observation]:
    return [Observation((await read_lag(context)).seconds)]


async def _queue_depths(context: Context) -> list[Observation]:
    depths = await read_queue_depths(context)
    return [Observation(depths[job], {"job.name": job}) for job in JOBS]


async def _gaps(context: Context) -> list[Observation]:
    counts = Counter[tuple[str, str]]()
    for gap in await count_gaps(context.catalog):
        counts[gap.job, _GAP_STATES.get(gap.blocked, "blocked")] += gap.count
    return [
        Observation(counts[name, state], {"job.name": name, "stage": job.stage, "state": state})
        for name, job in JOBS.items()
        for state in (*_GAP_STATES.values(), "blocked")
    ]


async def _services_up(context: Context) -> list[Observation]:
    needed = posts(await read_libraries(context.catalog))
    up = filled(await call_roll(context.bus, lambda heard: needed <= filled(heard)))
    return [
        Observation(int(post in up), {"service": post.service, "node": post.node or "any"})
        for post in needed
    ]


_GAUGES: list[tuple[str, str, str, _Reading]] = [
    ("projector.lag", "{fact}", "Facts that the catalog does not hold yet", _lag_facts),
    ("projector.delay", "s", "How long the oldest of them has waited", _lag_seconds),
    ("queue.depth", "{order}", "Orders in WORK", _queue_depths),
    ("gaps", "{task}", "What the jobs still owe", _gaps),
    ("service.up", "{service}", "Whether a service that is needed answers", _services_up),
]


@contextmanager
def reporting_gauges(context: Context) -> Iterator[None]:
    loop, connected = asyncio.get_running_loop(), True

    def observe(read: _Reading, _options: CallbackOptions) -> list[Observation]:
        """Runs in the exporter's thread. A server that is away leaves a hole, not a zero."""
        if connected:
            reading = asyncio.wait_for(read(context), _PATIENCE_S)
            with suppress(*BUS_FAULTS, psycopg.Error, CancelledError):
                return asyncio.run_coroutine_threadsafe(reading, loop).result(2 * _PATIENCE_S)
        return []

    for name, unit, description, read in _GAUGES:
        callbacks = [partial(observe, read)]
        meter.create_observable_gauge(f"shelflist.{name}", callbacks, unit, description)
    try:
        yield
    finally:
        connected = False
