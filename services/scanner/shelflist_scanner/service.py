"""The scanner as a service."""

import asyncio
from collections.abc import AsyncIterator

from shelflist_actions.lost_artifacts import CacheAudit
from shelflist_events.base import Fact
from shelflist_events.walks import WALK, WalkSpec
from shelflist_events.work import Order
from shelflist_runtime.context import Context
from shelflist_runtime.workers import serve_jobs
from shelflist_scanner.runs import walk_directory
from shelflist_scanner.watching.lookouts import Lookouts


async def run(context: Context) -> None:
    lookouts = Lookouts(context) if context.settings.watch else None
    audit = CacheAudit(context)

    async def walk(order: Order[WalkSpec]) -> AsyncIterator[Fact]:
        facts = walk_directory(context, order)
        async for fact in lookouts.overhear(order, facts) if lookouts else facts:
            yield fact
        # The run is still open, so whoever waits for it also waits for what must be made again.
        if not order.tasks[0].spec.folder:
            await audit.run()

    async with asyncio.TaskGroup() as duties:
        duties.create_task(serve_jobs(context, {WALK: walk}))
        if lookouts:
            duties.create_task(lookouts.run())
