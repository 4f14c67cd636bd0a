"""One busy thread at a time.

Threads that make quick system calls hand Python's lock back and forth at each one, which doubles
their cost. So walks take turns.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_S = 0.1  # A holder may be stuck in a dead mount.


class _Floor:
    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._given_up = threading.Event()
        self._given_up.set()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._queue:
            self._given_up.wait(_PATIENCE_S)
            self._given_up = mine = threading.Event()
        try:
            yield
        finally:
            mine.set()


holding_the_floor = _Floor().held


async def compute(function: Callable[[], T]) -> T:
    """Run a long computation in its turn, and keep the event loop free."""
    return await asyncio.to_thread(holding_the_floor()(function))
