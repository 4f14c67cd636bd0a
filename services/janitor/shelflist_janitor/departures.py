"""Seeing removed libraries out. Each step is read from the catalog, so a restart resumes it."""

import asyncio
import time
from collections.abc import Sequence
from uuid import UUID

from shelflist_actions.queues import drop_departed_queues, untaken_orders, withdraw_orders
from shelflist_catalog.departures import OpenOrder, open_orders, row_ids
from shelflist_catalog.libraries import read_libraries
from shelflist_events.conditions import ConditionChanged
from shelflist_events.departures import DEPARTING, LibraryDeparted, RowsSwept
from shelflist_events.walks import WALK
from shelflist_runtime.conditions import set_condition
from shelflist_runtime.context import Context
from shelflist_runtime.workers import follow_libraries

SWEEP_BATCH = 500
BLOCKED_AFTER_S = 120.0

_LOOK_S = 0.25
_RETRY_REFUSED_S = 3600
_REFUSED = (
    "Blocked: the catalog refused to delete its rows; `shelflist status` shows why. "
    "It is tried again every hour."
)


async def see_off_libraries(context: Context) -> None:
    leaving: dict[UUID, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as departures:
        async for libraries in follow_libraries(context):
            leaving = {library_id: task for library_id, task in leaving.items() if not task.done()}
            for library in libraries:
                if library.state == "departing" and library.id not in leaving:
                    leaving[library.id] = departures.create_task(_depart(context, library.id))


async def _depart(context: Context, library_id: UUID) -> None:
    await _await_workers(context, library_id)
    while await _is_listed(context, library_id):
        await _sweep(context, library_id)
        await context.record(
            ConditionChanged(library_id=library_id, topic=DEPARTING, message="AwaitingEcho"),
            LibraryDeparted(library_id=library_id),
        )
        if await _is_listed(context, library_id):
            await set_condition(context, DEPARTING, _REFUSED, library_id)
            await asyncio.sleep(_RETRY_REFUSED_S)
    await drop_departed_queues(context)


async def _await_workers(context: Context, library_id: UUID) -> None:
    """Withdraw the orders that nobody has begun, and wait for the others."""
    started = time.monotonic()
    while orders := await open_orders(context.catalog, library_id):
        if untaken := await untaken_orders(context, orders):
            await withdraw_orders(context, untaken)
            continue
        blocked = time.monotonic() - started > BLOCKED_AFTER_S
        step = _blocker(orders) if blocked else _running(orders)
        await set_condition(context, DEPARTING, step, library_id)
        await asyncio.sleep(_LOOK_S * (8 if blocked else 1))


def _running(orders: Sequence[OpenOrder]) -> str:
    return "ScanRunning" if any(order.job == WALK.name for order in orders) else "EnrichRunning"


def _blocker(orders: Sequence[OpenOrder]) -> str:
    work = sorted({f"{it.job} on node {it.node}" if it.node else it.job for it in orders})
    return (
        f"Blocked: work that was begun has not ended ({', '.join(work)}). Wait for it, start the "
        "service if it is down, or run `shelflist library remove` with --abandon-work."
    )


async def _sweep(context: Context, library_id: UUID) -> None:
    """Await each batch, so that other libraries' facts never queue behind many."""
    await set_condition(context, DEPARTING, "Sweeping", library_id)
    async with context.catalog.connection() as db:
        async for ids in row_ids(db, library_id):
            for at in range(0, len(ids), SWEEP_BATCH):
                await context.record(
                    RowsSwept(library_id=library_id, ids=ids[at : at + SWEEP_BATCH])
                )


async def _is_listed(context: Context, library_id: UUID) -> bool:
    return any(library.id == library_id for library in await read_libraries(context.catalog))
