"""Giving memory back once a burst of work is over."""

import asyncio
import ctypes
import gc
import time

_LOOK_EVERY_S = 15
_QUIET_CPU_S = 0.1


def tune_collector() -> None:
    """Call after the imports, which the collector then never walks again."""
    gc.freeze()
    gc.set_threshold(50_000)  # A batch makes far more objects than the default 700, but no cycles.


async def release_when_idle() -> None:
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # Only glibc needs asking.
    used, was_busy = time.process_time(), True
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        busy = time.process_time() - used > _QUIET_CPU_S
        if was_busy and not busy:
            gc.collect()
            if trim:
                trim(0)
        used, was_busy = time.process_time(), busy
