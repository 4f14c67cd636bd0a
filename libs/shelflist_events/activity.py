"""What a worker is on. It is held in memory, told on request, and never stored."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from shelflist_events.base import Record
from shelflist_events.text import encode_path
from shelflist_events.work import Order


class Doing(Record, frozen=True, kw_only=True):
    job: str
    library_id: UUID | None
    tasks: int
    seconds: float
    step: str
    path: str
    step_seconds: float  # Since the step or the path last changed: a hang shows here.


class Activity:
    def __init__(self, order: Order[Any]) -> None:
        self._order = order
        self._place = ("working", "")
        self._began = self._moved = time.monotonic()

    def move_to(self, step: str, path: str) -> None:
        if self._place != (step, path):
            self._place, self._moved = (step, path), time.monotonic()

    def doing(self) -> Doing:
        order, (step, path), now = self._order, self._place, time.monotonic()
        return Doing(
            job=order.job,
            library_id=order.library_id,
            tasks=len(order.tasks),
            seconds=now - self._began,
            step=step,
            path=encode_path(path),
            step_seconds=now - self._moved,
        )


# A host sets the board for its services, and each order under way is pinned to it.
BOARD: ContextVar[set[Activity]] = ContextVar("board")
_CURRENT: ContextVar[Activity | None] = ContextVar("activity", default=None)


@contextmanager
def working_on(order: Order[Any]) -> Iterator[None]:
    activity, board = Activity(order), BOARD.get(set())
    board.add(activity)
    outer = _CURRENT.set(activity)
    try:
        yield
    finally:
        _CURRENT.reset(outer)
        board.remove(activity)


def note_step(step: str, path: str = "") -> None:
    """Say what the order in hand is at. Outside an order it does nothing."""
    if activity := _CURRENT.get():
        activity.move_to(step, path)
