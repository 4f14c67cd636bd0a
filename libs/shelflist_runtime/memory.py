"""Keeping a host small, and giving memory back once a burst of work is over."""

import asyncio
import gc
import time

from shelflist_media.memory import GLIBC, release_memory

_LOOK_EVERY_S = 15
_QUIET_CPU_S = 0.1
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def tune_memory() -> None:
    """Call after the imports, which the collector then never walks again."""
    gc.freeze()
    gc.set_threshold(50_000)  # A batch makes far more objects than the default 700, but no cycles.
    if GLIBC:
        GLIBC.mallopt(_M_ARENA_MAX, 2)  # Or each of a walk's threads keeps a heap of its own.


async def release_when_idle() -> None:
    used, was_busy = time.process_time(), True
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        busy = time.process_time() - used > _QUIET_CPU_S
        if was_busy and not busy:
            release_memory()
        used, was_busy = time.process_time(), busy
