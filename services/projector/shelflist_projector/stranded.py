"""Freeing orders that WORK holds but will never deliver.

A durable keeps its position apart from the stream. After a power cut it can stand past orders that
reuse lost numbers, and on a full disk the orders that it has finished can stay in the stream.
"""

from contextlib import suppress

import structlog
from nats.js import JetStreamContext
from nats.js.api import ConsumerInfo
from nats.js.errors import NotFoundError

from shelflist_events.subjects import WORK

log = structlog.get_logger()


class StrandedOrders:
    def __init__(self, js: JetStreamContext) -> None:
        self._js = js
        self._suspects: set[tuple[str, int]] = set()

    async def free(self) -> None:
        """Renew each durable that passes over its orders, as it did at the last look."""
        suspects = set()
        for durable in await self._idle_beside_orders():
            sighting = durable.name, durable.delivered.consumer_seq if durable.delivered else 0
            if sighting in self._suspects:
                await self._renew(durable)
            else:
                suspects.add(sighting)  # It may only just have finished.
        self._suspects = suspects

    async def _idle_beside_orders(self) -> list[ConsumerInfo]:
        idle = []
        for subject in (await self._js.stream_info(WORK, "work.>")).state.subjects or ():
            _work, job, scope = subject.split(".")
            with suppress(NotFoundError):  # No worker has come for them yet.
                durable = await self._js.consumer_info(WORK, f"{job}_{scope}")
                if not (durable.num_pending or durable.num_ack_pending):
                    idle.append(durable)
        return idle

    async def _renew(self, durable: ConsumerInfo) -> None:
        log.warning("stranded orders are delivered again", queue=durable.name)
        with suppress(NotFoundError):
            await self._js.delete_consumer(WORK, durable.name)
        await self._js.add_consumer(WORK, durable.config)
