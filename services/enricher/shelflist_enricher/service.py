"""The enricher as a service."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from shelflist_actions.providers import jobs_turned_on, offer_providers
from shelflist_bus.faults import PassingFaultError
from shelflist_bus.worker import Handler
from shelflist_catalog.enrichment import read_provider_jobs
from shelflist_enricher.expiry import expire
from shelflist_events.base import Outcome
from shelflist_events.enrichment import EXPIRY
from shelflist_events.registry import JOBS
from shelflist_events.work import Job, Order, Results
from shelflist_runtime.context import Context
from shelflist_runtime.workers import serve_jobs


async def run(context: Context) -> None:
    await offer_providers(context)
    known = await read_provider_jobs(context.catalog)
    handlers: dict[Job[Any], Handler[Any]] = {EXPIRY: partial(expire, context.bus.js)}
    # Orders from before this node turned a provider off would otherwise stay open for ever.
    once_mine = [JOBS[name] for name, it in known.items() if it.node == context.node]
    handlers |= dict.fromkeys(once_mine, partial(_hand_back, context))
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as tasks:
        if turned_on := jobs_turned_on(context.settings):
            # Here, so that a node without providers skips their imports.
            from shelflist_enricher.handlers import provider_handlers

            offered = await stack.enter_async_context(provider_handlers(context, tasks))
            handlers |= {job: handler for job, handler in offered.items() if job.name in turned_on}
        await serve_jobs(context, handlers)


async def _hand_back(context: Context, order: Order[Any]) -> AsyncIterator[Results]:
    if (await read_provider_jobs(context.catalog))[order.job].is_on:
        raise PassingFaultError(f"its provider is off on node {context.node}, but on elsewhere")
    yield JOBS[order.job].result(outcomes=[Outcome(task.subject_id, "") for task in order.tasks])
