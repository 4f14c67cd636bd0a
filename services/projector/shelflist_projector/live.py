"""The live catalog: each commit holds rows, checkpoint and new orders."""

from typing import Self
from uuid import UUID

from msgspec.structs import replace

from shelflist_bus.connection import Bus
from shelflist_bus.reader import StreamReader
from shelflist_catalog.database import Database
from shelflist_catalog.progress import read_progress
from shelflist_events.subjects import COMMITTED, FACTS, LIBRARIES_CHANGED
from shelflist_projector.planning.gaps import planning_version
from shelflist_projector.planning.planner import Planner
from shelflist_projector.replica import OvertakenError, Replica, Stretch
from shelflist_projector.stranded import StrandedOrders
from shelflist_projector.tracing import continuing_traces
from shelflist_runtime.context import Context


class LiveCatalog:
    def __init__(self, bus: Bus, replica: Replica, planner: Planner, connection: int) -> None:
        self.replica = replica
        self._bus = bus
        self._planner = planner
        self._connection = connection
        self._stranded = StrandedOrders(bus.js)
        self._absent_orders: tuple[set[UUID], int] = (set(), 0)

    @classmethod
    async def load(cls, context: Context, db: Database, connection: int) -> Self:
        """`connection` counts the bus's reconnects up to the last check of the log."""
        bus, planner = context.bus, await Planner.load(db, context.settings)
        live = cls(bus, await Replica.load(db, bus), planner, connection)
        unplanned = live.replica.progress.planned_by != planning_version()
        await live._commit(live.replica.standstill, recount=unplanned)
        await bus.notify(LIBRARIES_CHANGED)
        return live

    async def step(self) -> bool:
        """Make one commit if there is anything to do."""
        stretch = await self.replica.read()
        if self._bus.connections != self._connection:
            raise OvertakenError  # The log may have lost facts, and reused their numbers.
        if stretch:
            await self._commit(stretch)
            await self.replica.keep_statistics_fresh()
        elif self._planner.is_due or self._lost_orders(self.replica.progress.position):
            await self._commit(self.replica.standstill)
        else:
            return False
        return True

    async def check_catalog(self) -> None:
        """Notice, even while nothing is appended, that it was dropped or put back from a dump."""
        if await read_progress(self.replica.db) != self.replica.progress:
            raise OvertakenError

    async def look_for_lost_orders(self) -> None:
        """An order gone from WORK is lost if the log, as it is now, does not close it."""
        await self._bus.ensure_streams()
        await self._stranded.free()
        if absent := await self._planner.outbox.absent_from_work(self._bus):
            self._absent_orders = absent, (await StreamReader(self._bus.js, FACTS).extent()).last

    def _lost_orders(self, position: int) -> set[UUID]:
        absent, closed_by = self._absent_orders
        return absent & self._planner.outbox.orders.keys() if position >= closed_by else set()

    async def _commit(self, stretch: Stretch, *, recount: bool = False) -> None:
        orders = self._planner.outbox.orders.values()
        with continuing_traces(stretch.entries, orders, self._planner.traces):
            async with self.replica.advance(stretch) as batch:
                if recount:
                    batch.recount()
                batch.closed_orders |= self._lost_orders(stretch.position)
                await self._planner.plan(batch, stretch.position)
                planned_by = None if self._planner.has_deferred else planning_version()
                self.replica.progress = replace(self.replica.progress, planned_by=planned_by)
            if batch.libraries_changed:
                await self._bus.notify(LIBRARIES_CHANGED)
            await self._bus.notify(COMMITTED)
            await self._planner.outbox.publish(self._bus)
