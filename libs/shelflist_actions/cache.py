"""Clearing this node's cache. No link is followed, so nothing outside it can be touched."""

import asyncio
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from shelflist_catalog.artifacts import wanted_artifacts, withdrawn_artifacts
from shelflist_media.cache import Cache, rendition_stem
from shelflist_runtime.conditions import set_condition
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError

SPARE_YOUNG_S = 24 * 3600  # Its fact may not be in the log yet.
SPARE_SWEPT = timedelta(days=30)
SPARE_SCRATCH_S = 3600
CATCH_UP_PATIENCE_S = 30.0


class Freed(NamedTuple):
    files: int
    size: int

    def __str__(self) -> str:
        return f"{self.size / 1e6:,.1f} MB in {self.files:,} file{'' if self.files == 1 else 's'}"


async def sweep_cache(context: Context, *, delete: bool) -> Freed:
    """Delete or only count the artifacts that nothing refers to, and tell `status`."""
    older_than = time.time() - SPARE_YOUNG_S
    await _require_current_catalog(context)
    wanted = await wanted_artifacts(context.catalog, datetime.now(UTC) - SPARE_SWEPT)
    freed = await asyncio.to_thread(
        _clear, context.cache.artifacts, older_than, lambda name: name not in wanted, delete=delete
    )
    advice = (
        f"A sweep would free {freed} that nothing refers to. "
        "Run `shelflist cache sweep --delete`, or set cache_sweep_deletes = true."
    )
    left_behind = freed.files and not delete
    await set_condition(context, f"cache on {context.node}", advice if left_behind else None)
    return freed


async def tidy_cache(context: Context) -> None:
    """Delete what has had its time: scratch files, resized images and withdrawn pictures."""
    cache, now = context.cache, time.time()
    await asyncio.to_thread(_clear_scratch, cache.scratch, now - SPARE_SCRATCH_S)
    await asyncio.to_thread(_clear, cache.resized, now)  # Their times say how long to keep them.
    await _require_current_catalog(context)
    await drop_withdrawn_pictures(context)


async def drop_withdrawn_pictures(context: Context) -> None:
    """Delete the pictures that a provider no longer lets us keep, and their resized copies."""
    if withdrawn := await withdrawn_artifacts(context.catalog):
        await asyncio.to_thread(_clear_withdrawn, context.cache, withdrawn)


def _clear_withdrawn(cache: Cache, withdrawn: set[str]) -> None:
    # A young one has just been downloaded again, by right.
    _clear(cache.artifacts, time.time() - SPARE_SCRATCH_S, withdrawn.__contains__)
    stems = set(map(rendition_stem, withdrawn))
    _clear(cache.resized, math.inf, lambda name: name.partition("-")[0] in stems)


async def _require_current_catalog(context: Context) -> None:
    try:
        async with asyncio.timeout(CATCH_UP_PATIENCE_S):
            await context.caught_up()
    except TimeoutError:
        raise ShelflistError(
            "The catalog is behind the log, so it cannot say which cached files are unused. "
            "None was deleted. Check `shelflist status`, and that a projector runs."
        ) from None


def _clear(
    folder: Path,
    older_than: float,
    is_unwanted: Callable[[str], bool] = lambda _name: True,
    *,
    delete: bool = True,
) -> Freed:
    files = size = 0
    with suppress(FileNotFoundError):
        for _path, _folders, names, descriptor in os.fwalk(folder):
            for name in filter(is_unwanted, names):
                with suppress(FileNotFoundError):
                    found = os.stat(name, dir_fd=descriptor, follow_symlinks=False)
                    if found.st_mtime < older_than:
                        if delete:
                            os.unlink(name, dir_fd=descriptor)
                        files, size = files + 1, size + found.st_size
    return Freed(files, size)


def _clear_scratch(scratch: Path, older_than: float) -> None:
    """Delete old files, and the folders that have stood empty for as long."""
    with suppress(FileNotFoundError):
        for _path, folders, _names, descriptor in os.fwalk(scratch, topdown=False):
            for name in folders:
                with suppress(OSError):  # It is not empty.
                    if os.stat(name, dir_fd=descriptor).st_mtime < older_than:
                        os.rmdir(name, dir_fd=descriptor)
    _clear(scratch, older_than)
