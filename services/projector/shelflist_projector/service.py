"""The projector as a service: lead, follow the log, and rebuild when asked."""

import asyncio
import time
from contextlib import suppress

from shelflist_bus.connection import Notices
from shelflist_catalog.database import Database
from shelflist_events.subjects import APPENDED, COMMITTED, rebuild_subject
from shelflist_projector.live import LiveCatalog
from shelflist_projector.rebuilding import drop_retired, replayed, swap_in
from shelflist_projector.recovery import ensure_catalog, lead, record_halt, refuse_half_a_log
from shelflist_projector.replica import OvertakenError
from shelflist_runtime.context import Context
from shelflist_runtime.errors import HaltError
from shelflist_runtime.tasks import stop_tasks

AUDIT_EVERY_S = 5.0

_IDLE_LOOK_S = 2.5


async def run(context: Context) -> None:
    async with Database.open(context.database_url) as db, context.bus.notices(APPENDED) as appends:
        await lead(db)
        try:
            while True:
                with suppress(OvertakenError):
                    await _lead_one_generation(context, db, appends)
        except HaltError as halt:
            await record_halt(db, str(halt))
            raise


async def _lead_one_generation(context: Context, db: Database, appends: Notices) -> None:
    """Project until the catalog is swapped, or a reconnect calls for a new check of the log."""
    connection = context.bus.connections
    await context.bus.ensure_streams()
    await refuse_half_a_log(context.bus)
    await ensure_catalog(context, db)
    live = await LiveCatalog.load(context, db, connection)
    turn = asyncio.Lock()
    tasks = [
        asyncio.create_task(_follow(live, appends, turn)),
        asyncio.create_task(_rebuild_on_request(context, live, turn)),
    ]
    try:
        done, _running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        await stop_tasks(*tasks)


async def _follow(live: LiveCatalog, appends: Notices, turn: asyncio.Lock) -> None:
    audited = 0.0
    while True:
        async with turn:
            if time.monotonic() - audited > AUDIT_EVERY_S:
                await live.check_catalog()
                await live.look_for_lost_orders()
                await drop_retired(live.replica.db)
                audited = time.monotonic()
            busy = await live.step()
        if not busy:
            await appends.wait(_IDLE_LOOK_S)


async def _rebuild_on_request(context: Context, live: LiveCatalog, turn: asyncio.Lock) -> None:
    async with context.bus.notices(rebuild_subject(live.replica.progress.generation)) as requests:
        while not await requests.wait(3600):
            pass
    async with replayed(context) as replica:
        await turn.acquire()  # For good: the old catalog takes no further commit.
        await swap_in(replica, live.replica.db)
        await context.bus.notify(COMMITTED)
