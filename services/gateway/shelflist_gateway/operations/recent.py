"""A reading that many callers share, so that their number does not add to the servers' load."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, read: Callable[[], Awaitable[T]], fresh_s: float, rest: float = 0) -> None:
        """A reading stays fresh for `fresh_s`, or for `rest` times as long as it took."""
        self._read = read
        self._fresh_s = fresh_s
        self._rest = rest
        self._turn = asyncio.Lock()
        self._stale_at = -math.inf
        self._value: T

    async def get(self) -> T:
        async with self._turn:
            if (began := time.monotonic()) >= self._stale_at:
                self._value = await self._read()
                took = (now := time.monotonic()) - began
                self._stale_at = now + max(self._fresh_s, took * self._rest)
            return self._value

    async def forget(self) -> None:
        async with self._turn:
            self._stale_at = -math.inf
