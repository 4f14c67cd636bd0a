"""Open orders: written with the commit that plans them, and published after it."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Self
from uuid import UUID, uuid4

import msgspec
from opentelemetry import propagate
from opentelemetry.trace import SpanKind

from shelflist_bus.connection import Bus
from shelflist_bus.reader import StreamReader
from shelflist_catalog.database import Database
from shelflist_catalog.sql import load_sql
from shelflist_catalog.work import NO_LIBRARY
from shelflist_events.registry import JOBS
from shelflist_events.subjects import WORK
from shelflist_events.work import Order, Task
from shelflist_projector.planning.gaps import Lane
from shelflist_runtime.telemetry import tracer

SQL = load_sql(__file__)


@dataclass
class OpenOrder:
    id: UUID
    job: str
    scope: str
    library_id: UUID
    subject_ids: list[UUID]
    body: str
    trace: dict[str, str] = field(default_factory=dict)
    sent_as: int | None = None

    @property
    def lane(self) -> Lane:
        return Lane(self.job, self.scope, self.library_id)


class Outbox:
    """Mirrors the `orders` table. After a failed transaction, load it anew."""

    def __init__(self, db: Database, orders: Iterable[OpenOrder]) -> None:
        self._db = db
        self.orders = {order.id: order for order in orders}

    @classmethod
    async def load(cls, db: Database) -> Self:
        await db.execute(SQL["drop_retired_jobs"], jobs=set(JOBS))
        return cls(db, await db.rows(OpenOrder, SQL["open_orders"]))

    async def add(
        self, lane: Lane, tasks: Sequence[Task[msgspec.Raw]], trace: Mapping[str, str]
    ) -> None:
        library_id = None if lane.library_id == NO_LIBRARY else lane.library_id
        message = Order(uuid4(), lane.job, lane.scope, library_id, tasks)
        subject_ids = [task.subject_id for task in tasks]
        body = msgspec.json.encode(message).decode()
        order = OpenOrder(message.id, *lane, subject_ids, body, dict(trace))
        await self._db.execute(SQL["add"], **vars(order) | {"subject_ids": set(subject_ids)})
        self.orders[order.id] = order

    async def close(self, order_ids: Set[UUID]) -> None:
        if known := order_ids & self.orders.keys():
            await self._db.execute(SQL["close"], ids=set(known))
            for order_id in known:
                del self.orders[order_id]

    async def publish(self, bus: Bus) -> None:
        """Send what is unsent. WORK drops the repeat of an order that was sent before a crash."""
        if unsent := [order for order in self.orders.values() if order.sent_as is None]:
            positions = await asyncio.gather(*(_send(bus, order) for order in unsent))
            for order, position in zip(unsent, positions, strict=True):
                order.sent_as = position
            await self._db.execute(SQL["mark_sent"], sent={it.id: it.sent_as for it in unsent})

    async def absent_from_work(self, bus: Bus) -> set[UUID]:
        """Return the orders that WORK no longer holds: either just done, or lost."""
        work = StreamReader(bus.js, WORK)
        sent = {order.id: order.sent_as for order in self.orders.values() if order.sent_as}
        found = await asyncio.gather(*map(work.at, sent.values()))
        held = {message.headers.get("Nats-Msg-Id") for message in found if message}
        return {order_id for order_id in sent if str(order_id) not in held}


async def _send(bus: Bus, order: OpenOrder) -> int:
    cause = propagate.extract(order.trace)
    with tracer.start_as_current_span(f"order {order.job}", cause, SpanKind.PRODUCER):
        headers: dict[str, str] = {}
        propagate.inject(headers)
        return await bus.send_order(order.id, order.job, order.scope, order.body.encode(), headers)
