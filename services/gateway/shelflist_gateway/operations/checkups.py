"""Finding out what is wrong with the instance, within seconds even if a server hangs."""

import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import psycopg

from shelflist_bus.connection import BUS_FAULTS
from shelflist_bus.reader import StreamReader
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.progress import read_halt, read_progress
from shelflist_events.subjects import FACTS
from shelflist_runtime.context import Context
from shelflist_runtime.presence import Presence, call_roll
from shelflist_runtime.vitals import Lag, Post, filled, posts, read_lag

T = TypeVar("T")

MAX_DELAY_S = 60

_PATIENCE_S = 3
_NO_NATS = "NATS does not answer. Check that it runs with JetStream, and has disk space."
_NO_DATABASE = "PostgreSQL does not answer. Check that it runs, and has disk space."
_NO_CATALOG = "There is no catalog of this release yet. It comes once the projector has built it."


@dataclass(frozen=True)
class Checkup:
    problems: Sequence[str]
    present: Sequence[Presence] = ()
    vacancies: set[Post] = field(default_factory=set)
    lag: Lag | None = None


async def outages(context: Context) -> list[str]:
    """Return what keeps this gateway from serving."""

    async def catalog() -> list[str]:
        return [] if await read_progress(context.catalog) else [_NO_CATALOG]

    async def log() -> list[str]:
        connected = context.bus.client.is_connected
        return (
            [] if connected and await StreamReader(context.bus.js, FACTS).extent() else [_NO_NATS]
        )

    found = await asyncio.gather(_or_else(catalog(), [_NO_DATABASE]), _or_else(log(), [_NO_NATS]))
    return [*found[0], *found[1]]


class Doctor:
    def __init__(self, context: Context, *, disks: bool = False) -> None:
        self._context = context
        self._disks = disks
        self._heard_last: set[Post] | None = None

    async def examine(self) -> Checkup:
        """Another node that is away is no problem: its work waits for it."""
        if problems := await outages(self._context):
            return Checkup(problems)
        return await _or_else(self._examine_services(), Checkup(["A server stopped answering."]))

    async def _examine_services(self) -> Checkup:
        context = self._context
        needed = posts(await read_libraries(context.catalog))
        essential = {post for post in needed if post.node in (None, context.node)}
        # Whoever answered last time is waited for, and a node that stays away is not.
        awaited = essential | (needed if self._heard_last is None else self._heard_last)
        present = await call_roll(context.bus, lambda it: awaited <= filled(it), disks=self._disks)
        self._heard_last = heard = filled(present)
        lag, halt = await read_lag(context), await read_halt(context.catalog)
        problems = [
            *filter(None, [halt, _behind(lag) if lag.seconds > MAX_DELAY_S else None]),
            *sorted(map(_down, essential - heard)),
        ]
        return Checkup(problems, present, needed - heard, lag)


def _behind(lag: Lag) -> str:
    return f"The projector is {lag.seconds:,.0f} s behind the log. See its log for the cause."


def _down(post: Post) -> str:
    where = f" on node {post.node}" if post.node else ""
    return f"The {post.service} service is down{where}. See its log, and start it again."


async def _or_else(reading: Coroutine[Any, Any, T], fallback: T) -> T:
    """Do not wait for the cancellation: psycopg would ask the hung server to confirm it."""
    task = asyncio.create_task(reading)
    try:
        if (await asyncio.wait([task], timeout=_PATIENCE_S))[0]:
            with suppress(*BUS_FAULTS, psycopg.Error):
                return task.result()
        return fallback
    finally:
        task.cancel()
