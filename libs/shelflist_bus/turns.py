"""A worker for a job that several nodes share: it holds no order that it cannot start."""

import asyncio
from contextlib import suppress

from nats.aio.msg import Msg
from nats.js import JetStreamContext

from shelflist_bus.connection import BUS_FAULTS, Bus
from shelflist_bus.worker import Handler, Worker
from shelflist_events.work import Job, Spec

_GLANCE_S = 0.25


class TurnTakingWorker(Worker[Spec]):
    """`turns` is how many of the job's orders this process can work on, over all its scopes."""

    def __init__(
        self, bus: Bus, job: Job[Spec], scope: str, handler: Handler[Spec], turns: asyncio.Semaphore
    ) -> None:
        super().__init__(bus, job, scope, handler)
        self._turns = turns
        self._turns_held = 0

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            while self._turns_held:
                self._end_turn()

    async def _next(self, queue: JetStreamContext.PullSubscription) -> Msg:
        """With a backlog, scopes queue for turns. An idle scope waits without holding one."""
        while True:
            await self._take_turn()
            with suppress(*BUS_FAULTS):
                if messages := await queue.fetch(1, _GLANCE_S):
                    return messages[0]
            self._end_turn()
            message = await super()._next(queue)
            with suppress(TimeoutError):
                async with asyncio.timeout(2 * _GLANCE_S):
                    await self._take_turn()
                return message
            with suppress(*BUS_FAULTS):
                await message.nak()

    async def _deliver(self, message: Msg) -> None:
        try:
            await super()._deliver(message)
        finally:
            self._end_turn()

    async def _take_turn(self) -> None:
        await self._turns.acquire()
        self._turns_held += 1

    def _end_turn(self) -> None:
        self._turns_held -= 1
        self._turns.release()
