"""The janitor as a service."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

import structlog

from shelflist_actions.cache import sweep_cache, tidy_cache
from shelflist_actions.lost_artifacts import CacheAudit
from shelflist_actions.queues import drop_departed_queues
from shelflist_actions.room import retry_once_there_is_room, waits_for_room
from shelflist_events.subjects import COMMITTED
from shelflist_janitor.departures import see_off_libraries
from shelflist_janitor.renewals import recount_if_overdue
from shelflist_janitor.schedule import keep_schedules
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError

FIRST_CHORES_AFTER_S = 3.0
LOOK_FOR_ROOM_EVERY_S = 15.0

_QUARTER_HOUR_S = 15 * 60
_DAY_S = 24 * 3600

log = structlog.get_logger()


async def run(context: Context) -> None:
    await context.catalog_built()
    chores: list[tuple[float, Callable[[], Awaitable[None]]]] = [
        (_QUARTER_HOUR_S, lambda: tidy_cache(context)),
        (_QUARTER_HOUR_S, lambda: drop_departed_queues(context)),
        (_DAY_S / 4, lambda: recount_if_overdue(context, datetime.now(UTC))),
        (_DAY_S, lambda: CacheAudit(context).run()),
        (_DAY_S, lambda: _sweep(context)),
    ]
    async with asyncio.TaskGroup() as duties:
        duties.create_task(keep_schedules(context))
        duties.create_task(see_off_libraries(context))
        duties.create_task(_look_for_room(context))
        for period_s, chore in chores:
            duties.create_task(_every(period_s, chore))


async def _sweep(context: Context) -> None:
    delete = context.settings.cache_sweep_deletes
    freed = await sweep_cache(context, delete=delete)
    if freed.files:
        log.info("cache swept", dry_run=not delete, files=freed.files, bytes=freed.size)


async def _look_for_room(context: Context) -> None:
    """Retries that keep failing come ever more seldom: the full disk may not be the cache's."""
    pause_s = LOOK_FOR_ROOM_EVERY_S
    async with context.bus.notices(COMMITTED) as commits:
        while True:
            await asyncio.sleep(pause_s)
            if not (waits := await waits_for_room(context)):
                await commits.wait(_QUARTER_HOUR_S)  # An idle node keeps no connection this way.
            retried = waits and await retry_once_there_is_room(context)
            pause_s = min(pause_s * 2, _DAY_S) if retried else LOOK_FOR_ROOM_EVERY_S


async def _every(period_s: float, chore: Callable[[], Awaitable[None]]) -> None:
    pause_s = FIRST_CHORES_AFTER_S
    while True:
        await asyncio.sleep(pause_s)
        try:
            await chore()
            pause_s = period_s
        except (ShelflistError, OSError) as error:
            log.warning("chore put off", cause=str(error))
            pause_s = _QUARTER_HOUR_S
