"""Binding a service's handlers to the scopes that this node serves."""

import asyncio
from collections.abc import AsyncIterator, Sequence, Set
from contextlib import suppress
from typing import Any, NamedTuple

from shelflist_bus.connection import BUS_FAULTS
from shelflist_bus.reader import StreamReader
from shelflist_bus.turns import TurnTakingWorker
from shelflist_bus.worker import Handler, Worker
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_catalog.nodes import read_loans
from shelflist_catalog.progress import Progress
from shelflist_events.subjects import FACTS, LIBRARIES_CHANGED
from shelflist_events.work import ANY_SCOPE, Job, node_scope
from shelflist_media.sandbox import CORES
from shelflist_runtime.context import Context
from shelflist_runtime.lending import LENDABLE, Helper, declare_loans
from shelflist_runtime.nodes import claim_name
from shelflist_runtime.tasks import stop_tasks
from shelflist_runtime.warming import warm_probes

Handlers = dict[Job[Any], Handler[Any]]

LOOK_ANYWAY_S = 15  # A notice may be lost.


class _Post(NamedTuple):
    job: Job[Any]
    scope: str
    owner: str


async def follow_libraries(context: Context) -> AsyncIterator[list[Library]]:
    """Yield the libraries now, and again whenever they may have changed.

    It raises `NameTakenError` once this node's name, and so its directories, are another's.
    """
    async with context.bus.notices(LIBRARIES_CHANGED) as changes:
        while True:
            seen = await context.catalog_built()
            await claim_name(context)
            yield await read_libraries(context.catalog)
            while not await changes.wait(LOOK_ANYWAY_S) and await _log_ends_at(context, seen):
                pass


async def _log_ends_at(context: Context, seen: Progress) -> bool:
    """Ask the log and not the catalog, so that an idle node keeps no connection to PostgreSQL."""
    with suppress(*BUS_FAULTS):
        extent = await StreamReader(context.bus.js, FACTS).extent()
        return (extent.identity, extent.last) == (seen.log_identity, seen.position)
    return False


async def serve_jobs(context: Context, handlers: Handlers) -> None:
    """Run a worker for each job and scope, as directories and loans come and go."""
    await claim_name(context)
    await declare_loans(context, handlers)
    # A job with one open order does one at a time on a node, however many directories it has.
    turns = {job: asyncio.Semaphore(CORES if job.open_orders > 1 else 1) for job in LENDABLE}

    async def work(job: Job[Any], scope: str, owner: str) -> None:
        if owner != context.node:
            await Helper(context, owner, job, handlers[job]).run(scope, turns[job])
        elif job in turns:
            await TurnTakingWorker(context.bus, job, scope, handlers[job], turns[job]).run()
        else:
            await Worker(context.bus, job, scope, handlers[job]).run()

    running: dict[_Post, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as workers:
        async for libraries in follow_libraries(context):
            wanted = await _lent_posts(context, handlers) | {
                _Post(job, scope, context.node)
                for job in handlers
                for scope in _scopes(job, libraries, context.node)
            }
            await stop_tasks(*map(running.pop, running.keys() - wanted))
            new = wanted - running.keys()
            running |= {post: workers.create_task(work(*post)) for post in new}
            if unwalked := _never_walked(libraries, {post.scope for post in new}):
                workers.create_task(warm_probes(context.bus, handlers, unwalked))


def _never_walked(libraries: Sequence[Library], scopes: Set[str]) -> list[Library]:
    return [
        library
        for library in libraries
        if any(str(it.id) in scopes and not it.last_run for it in library.directories)
    ]


async def _lent_posts(context: Context, handlers: Handlers) -> set[_Post]:
    loans = await read_loans(context.catalog) if context.settings.lent_to else []
    return {
        _Post(job, str(loan.directory_id), loan.owner)
        for loan in loans
        for job in handlers
        if (loan.helper, loan.job) == (context.node, job.name)
        and loan.library_type in job.library_types
    }


def _scopes(job: Job[Any], libraries: Sequence[Library], node: str) -> list[str]:
    if job.scope == "any":
        return [ANY_SCOPE]
    if job.scope == "node":
        return [node_scope(node)]
    return [
        str(directory.id)
        for library in libraries
        if library.type in job.library_types
        for directory in library.directories
        if directory.node == node
    ]
