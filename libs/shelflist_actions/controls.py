"""Cancelling scans, and pausing and resuming analysis."""

from collections.abc import Set
from uuid import UUID

from shelflist_actions.queues import withdraw_orders
from shelflist_catalog.conditions import read_conditions
from shelflist_catalog.departures import OpenOrder
from shelflist_catalog.libraries import Run, read_runs
from shelflist_catalog.open_work import open_runs, orders_of_jobs
from shelflist_events.controls import (
    HEAVY_STAGE,
    PAUSED,
    AnalysisSwitched,
    ScansCancelled,
    withdrawal_subject,
)
from shelflist_events.registry import JOBS
from shelflist_events.walks import WALK
from shelflist_runtime.context import Context

_RUNS_PER_FACT = 5000


async def cancel_scans(
    context: Context, *, library_ids: Set[UUID] | None = None, run_id: UUID | None = None
) -> list[Run]:
    """End the walks that are running or waiting, or only those named. Return their runs."""
    ids: set[UUID] = set()
    # The first pass does not wait for a busy projector. The second finds what that had not shown.
    for _pass in range(2):
        found = [
            run.id
            for run in await open_runs(context.catalog)
            if run_id in (None, run.id) and (library_ids is None or run.library_id in library_ids)
        ]
        for at in range(0, len(found), _RUNS_PER_FACT):
            await context.bus.append(ScansCancelled(run_ids=found[at : at + _RUNS_PER_FACT]))
        ids.update(found)
        await _withdraw_open_orders(context, {WALK.name}, ids)
        await context.caught_up()
    runs = await read_runs(context.catalog, ids)
    return [run for run in runs if run.report and run.report.cancelled]  # Not one that just ended.


async def pause_analysis(context: Context) -> bool:
    """Stop the heavy stage on every node until it is resumed. Return whether it was running."""
    switched = await _switch(context, paused=True)
    heavy = {name for name, job in JOBS.items() if job.stage == HEAVY_STAGE}
    await _withdraw_open_orders(context, heavy)
    return switched


async def resume_analysis(context: Context) -> bool:
    """Return whether it was paused."""
    return await _switch(context, paused=False)


async def _switch(context: Context, *, paused: bool) -> bool:
    await context.caught_up()
    if (PAUSED in await read_conditions(context.catalog, None)) == paused:
        return False
    await context.record(AnalysisSwitched(paused=paused))
    return True


async def _withdraw_open_orders(
    context: Context, jobs: Set[str], subject_ids: Set[UUID] | None = None
) -> None:
    async def all_sent() -> list[OpenOrder] | None:
        orders = await orders_of_jobs(context.catalog, jobs, subject_ids)
        return orders if all(order.sent_as for order in orders) else None

    orders = await context.until(all_sent)
    for order in orders:  # Workers first, as a busy projector takes seconds to close an order.
        await context.bus.notify(withdrawal_subject(order.job, order.scope), str(order.id).encode())
    await withdraw_orders(context, orders)
