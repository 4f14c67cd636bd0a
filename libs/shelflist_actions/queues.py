"""Taking a departing library's work out of WORK."""

from collections.abc import Sequence
from contextlib import suppress

from nats.js.api import ConsumerInfo
from nats.js.errors import APIError, NotFoundError

from shelflist_catalog.departures import OpenOrder
from shelflist_catalog.libraries import read_libraries
from shelflist_events.departures import OrderWithdrawn
from shelflist_events.subjects import WORK, work_subject
from shelflist_events.work import ANY_SCOPE, node_scope
from shelflist_runtime.context import Context


async def untaken_orders(context: Context, orders: Sequence[OpenOrder]) -> list[OpenOrder]:
    """Return those that no worker has begun."""
    delivered = {
        it.config.filter_subject: it.delivered.stream_seq
        for it in await _durables(context)
        if it.delivered
    }
    return [
        order
        for order in orders
        if order.sent_as and order.sent_as > delivered.get(work_subject(order.job, order.scope), 0)
    ]


async def withdraw_orders(context: Context, orders: Sequence[OpenOrder]) -> None:
    for position in filter(None, (order.sent_as for order in orders)):
        with suppress(APIError):  # A worker has just finished it.
            await context.bus.js.delete_msg(WORK, position)
    await context.record(
        *(OrderWithdrawn(library_id=order.library_id, closes=order.id) for order in orders)
    )


async def drop_departed_queues(context: Context) -> None:
    """Delete the durables, and any orders, of directories that the catalog no longer has."""
    durables = await _durables(context)  # First, so that a new directory's are not among them.
    libraries = await read_libraries(context.catalog)
    scopes = {ANY_SCOPE, *(str(it.id) for library in libraries for it in library.directories)}
    for durable in durables:
        subject = durable.config.filter_subject or ""
        scope = subject.rpartition(".")[2]
        if subject and scope not in scopes and not scope.startswith(node_scope("")):
            await context.bus.js.purge_stream(WORK, subject=subject)
            with suppress(NotFoundError):
                await context.bus.js.delete_consumer(WORK, durable.name)


async def _durables(context: Context) -> list[ConsumerInfo]:
    durables: list[ConsumerInfo] = []
    while True:
        # The server lists a durable that is being deleted as null, which the client trips over.
        with suppress(AttributeError):
            if not (page := await context.bus.js.consumers_info(WORK, offset=len(durables))):
                return durables
            durables += page
