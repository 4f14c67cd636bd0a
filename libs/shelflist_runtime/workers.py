"""Binding a service's handlers to the scopes that this node serves."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from shelflist_bus.worker import Handler, Worker
from shelflist_catalog.libraries import Library, read_libraries
from shelflist_events.subjects import LIBRARIES_CHANGED
from shelflist_events.work import ANY_SCOPE, Job, node_scope
from shelflist_runtime.context import Context
from shelflist_runtime.tasks import stop_tasks

Handlers = dict[Job[Any], Handler[Any]]


async def follow_libraries(context: Context) -> AsyncIterator[list[Library]]:
    """Yield the libraries now, and again whenever they may have changed."""
    await context.catalog_built()
    async with context.bus.notices(LIBRARIES_CHANGED) as changes:
        while True:
            yield await read_libraries(context.catalog)
            await changes.wait(15)


async def serve_jobs(context: Context, handlers: Handlers) -> None:
    """Run a worker for each job and scope, as directories come and go."""
    running: dict[tuple[Job[Any], str], asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as workers:
        async for libraries in follow_libraries(context):
            wanted = {
                (job, scope) for job in handlers for scope in _scopes(job, libraries, context.node)
            }
            await stop_tasks(*map(running.pop, running.keys() - wanted))
            for job, scope in wanted - running.keys():
                worker = Worker(context.bus, job, scope, handlers[job])
                running[job, scope] = workers.create_task(worker.run())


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
