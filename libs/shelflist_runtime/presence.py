"""Which processes are up, and what they are on. They answer when asked, so idling costs nothing."""

import asyncio
import math
import os
import shutil
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec
from nats.aio.msg import Msg

from shelflist_bus.connection import Bus
from shelflist_events.activity import BOARD, Activity, Doing
from shelflist_events.base import Record
from shelflist_events.text import clean_name
from shelflist_runtime.context import Context

ROLL_CALL = "request.presence"
PATIENCE_S = 1.0

_WITH_DISKS = b"disks"
_STRAGGLERS_S = 0.05
_MAX_DOINGS = 100
_CACHE_FRESH_S = 10
_CACHE_REST = 100  # Measuring the cache takes a hundredth of the time at most.


class Disk(Record, frozen=True):
    """The volume of a node's data directory, in bytes."""

    total: int
    free: int
    cache: int | None  # None until it has been measured.


class Presence(Record, frozen=True, kw_only=True):
    node: str
    services: dict[str, str | None]  # Each with why it is down, or None.
    doing: Sequence[Doing]
    disk: Disk | None = None


async def call_roll(
    bus: Bus,
    enough: Callable[[Sequence[Presence]], bool],
    *,
    disks: bool = False,
    grace_s: float = _STRAGGLERS_S,
) -> list[Presence]:
    """Ask every process. Once `enough` have answered, the others get only a moment more."""
    present: list[Presence] = []
    inbox, answers = bus.client.new_inbox(), asyncio.Queue[Msg]()
    async with bus.listening(inbox, answers.put):
        await bus.client.publish(ROLL_CALL, _WITH_DISKS if disks else b"", reply=inbox)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S) as patience:
                while answer := await answers.get():
                    with suppress(msgspec.DecodeError):  # "No responders", or another release.
                        present.append(msgspec.json.decode(answer.data, type=Presence))
                    if enough(present) and not patience.expired():
                        patience.reschedule(asyncio.get_running_loop().time() + grace_s)
    return present


async def nodes_up(bus: Bus, known: Iterable[str]) -> list[str]:
    expected = set(known)
    present = await call_roll(bus, lambda heard: expected <= {it.node for it in heard}, grace_s=0)
    return sorted({it.node for it in present})


class Attendance:
    """One process's answer to the roll call."""

    def __init__(self, context: Context) -> None:
        self.services: dict[str, str | None] = {}
        self._context = context
        self._board: set[Activity] = set()
        self._cache_bytes: int | None = None
        self._cache_stale_at = -math.inf

    @asynccontextmanager
    async def answering(self) -> AsyncIterator[None]:
        """Tasks that start inside the block show their orders."""
        BOARD.set(self._board)
        async with self._context.bus.listening(ROLL_CALL, self._answer):
            yield

    async def _answer(self, call: Msg) -> None:
        doing = sorted((it.doing() for it in self._board), key=lambda it: -it.seconds)
        presence = Presence(
            node=self._context.node,
            services={name: fault and clean_name(fault) for name, fault in self.services.items()},
            doing=doing[:_MAX_DOINGS],
            disk=self._disk() if call.data == _WITH_DISKS else None,
        )
        await self._context.bus.notify(call.reply, msgspec.json.encode(presence))

    def _disk(self) -> Disk | None:
        if "analyzer" in self.services and time.monotonic() > self._cache_stale_at:
            self._cache_stale_at = math.inf
            asyncio.get_running_loop().run_in_executor(None, self._measure_cache)
        try:
            usage = shutil.disk_usage(self._context.settings.data)
        except OSError:
            return None
        return Disk(usage.used + usage.free, usage.free, self._cache_bytes)

    def _measure_cache(self) -> None:
        began = time.monotonic()
        self._cache_bytes = _bytes_under(self._context.settings.cache_folder)
        self._cache_stale_at = began + _CACHE_FRESH_S + (time.monotonic() - began) * _CACHE_REST


def _bytes_under(folder: Path) -> int:
    total = 0
    for parent, _folders, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # Swept a moment ago.
                total += os.lstat(f"{parent}/{name}").st_size
    return total
