"""The threads that touch a volume, so that a slow one is kept busy and a hung one is survived."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from queue import Empty, SimpleQueue
from types import TracebackType
from typing import Self, TypeVar

from shelflist_events.activity import note_step
from shelflist_scanner.floor import holding_the_floor

T = TypeVar("T")

MAX_WORKERS = 8

_SPELL_S = 0.02  # Of work between two reports to the event loop.
_FIRST_SPELL_S = 0.002  # So that the first titles show at once.
# Below this share of a core, the work is waiting for the volume and more threads will help.
_WAITING_SHARE = 0.25
_PATHS_PER_TURN = 4


class StalledError(Exception):
    def __init__(self, path: str) -> None:
        self.path = path


class Crew:
    """One thread while the volume answers at once, because threads slow a local disk; else eight.

    The threads are daemons: one that is stuck in a dead mount is left behind, not waited for.
    """

    def __init__(self, patience_s: float, max_workers: int = MAX_WORKERS) -> None:
        self._patience_s = patience_s
        self._max_workers = max_workers
        self._turns: list[tuple[str, Callable[[], None]]] = []
        self._tickets: SimpleQueue[bool] = SimpleQueue()  # One per turn; False sends a worker home.
        self._doing: dict[int, str] = {}
        self._finished = 0
        self._loop = asyncio.get_running_loop()
        self._news = asyncio.Event()
        self._dismissed = False
        self._failure: Exception | None = None
        self._sample = time.monotonic(), time.process_time()
        self.workers = 0

    def __enter__(self) -> Self:
        self._hire(1)
        return self

    def __exit__(
        self, _kind: type | None, _error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        self._dismissed = True
        for _ in range(self.workers):
            self._tickets.put(False)

    def submit(self, path: str, work: Callable[[], None]) -> None:
        """The latest goes first, so that one folder is finished before the next is begun."""
        self._turns.append((path, work))
        self._tickets.put(True)

    async def until(self, done: Callable[[], object]) -> None:
        """Wait, or raise StalledError once nothing at all has finished for too long."""
        finished, progressed_at = self._finished, time.monotonic()
        while not done():
            quiet_s = time.monotonic() - progressed_at
            with suppress(TimeoutError):
                async with asyncio.timeout(min(max(_SPELL_S, quiet_s / 4), 0.25)):
                    await self._news.wait()
            self._news.clear()
            note_step("reading", min(self._doing.copy().values(), default=""))
            if self._failure:
                raise self._failure
            self._hire_if_waiting()
            if finished != self._finished:
                finished, progressed_at = self._finished, time.monotonic()
            elif quiet_s > self._patience_s:
                raise StalledError(min(self._doing.copy().values(), default=""))
        note_step("comparing")

    async def map(self, function: Callable[[str], T], paths: Sequence[str]) -> dict[str, T]:
        results: dict[str, T] = {}

        def work(some: Sequence[str]) -> None:
            results.update((path, function(path)) for path in some)

        for start in range(0, len(paths), _PATHS_PER_TURN):
            self.submit(paths[start], partial(work, paths[start : start + _PATHS_PER_TURN]))
        count = len(set(paths))
        await self.until(lambda: len(results) == count)
        return results

    def _hire_if_waiting(self) -> None:
        now = time.monotonic(), time.process_time()
        elapsed, computed = now[0] - self._sample[0], now[1] - self._sample[1]
        if elapsed >= _SPELL_S:
            self._sample = now
            if computed < _WAITING_SHARE * elapsed and self._turns:
                self._hire(self._max_workers)

    def _hire(self, workers: int) -> None:
        while self.workers < workers:
            self.workers += 1
            threading.Thread(target=self._work, args=[self.workers], daemon=True).start()

    def _work(self, worker: int) -> None:
        spell_s = _FIRST_SPELL_S
        while not self._dismissed and self._tickets.get():
            with holding_the_floor() if self.workers == 1 else nullcontext():
                self._work_a_spell(worker, time.monotonic() + spell_s)
            spell_s = min(spell_s * 1.5, _SPELL_S)
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._news.set)

    def _work_a_spell(self, worker: int, end: float) -> None:
        """Take the turn that the caller has a ticket for, and more while they are at hand."""
        while not self._dismissed:
            self._doing[worker], work = self._turns.pop()
            try:
                work()
            except Exception as error:
                self._failure = error
            del self._doing[worker]
            self._finished += 1
            try:
                if time.monotonic() > end or not self._tickets.get_nowait():
                    return
            except Empty:
                return
