"""Stopping the handler of an order that was withdrawn while it ran."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any
from uuid import UUID

from nats.aio.msg import Msg

from shelflist_bus.connection import Bus
from shelflist_events.controls import withdrawal_subject

_INSIST_S = 0.5
_REMEMBERED = 64  # A notice can overtake its order between the socket and the handler.


class Withdrawals:
    def __init__(self, bus: Bus, job: str, scope: str) -> None:
        self._bus = bus
        self._subject = withdrawal_subject(job, scope)
        self._withdrawn = deque[bytes](maxlen=_REMEMBERED)
        self._working: dict[asyncio.Task[Any], bytes] = {}

    def listening(self) -> AbstractAsyncContextManager[None]:
        return self._bus.listening(self._subject, self._hear)

    @asynccontextmanager
    async def stopping(self, order_id: UUID) -> AsyncIterator[None]:
        """Leave the block quietly if the order is withdrawn."""
        task = asyncio.current_task()
        assert task
        self._working[task] = name = str(order_id).encode()
        self._interrupt(task)
        try:
            yield
        except asyncio.CancelledError:
            if name not in self._withdrawn:
                raise
        finally:
            del self._working[task]

    async def _hear(self, notice: Msg) -> None:
        self._withdrawn.append(notice.data)
        for task, name in self._working.items():
            if name == notice.data:
                self._interrupt(task)

    def _interrupt(self, task: asyncio.Task[Any]) -> None:
        """Cancel until it takes: Python 3.11's `wait_for` can drop a cancellation."""
        if self._working.get(task) in self._withdrawn:
            task.cancel()
            asyncio.get_running_loop().call_later(_INSIST_S, self._interrupt, task)
