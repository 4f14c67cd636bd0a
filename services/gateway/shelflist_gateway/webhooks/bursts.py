"""Turning bursts of webhooks into few scans: a folder's first at once, and the rest together."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

import structlog

from shelflist_actions.folder_scans import scan_folders
from shelflist_events.walks import ScanStarted
from shelflist_runtime.context import Context

REST_S = 0.5  # Between two scans of one folder.

_RETRY_S = 5
_Place = tuple[UUID | None, UUID, str]  # Library, directory and folder.

log = structlog.get_logger()


class Bursts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: set[_Place] = set()
        self._resting_until: dict[_Place, float] = {}
        self._starter: asyncio.Task[None] | None = None

    def add(self, scans: Iterable[ScanStarted]) -> None:
        self._waiting.update((scan.library_id, scan.directory_id, scan.folder) for scan in scans)
        if self._starter is None or self._starter.done():
            self._starter = asyncio.create_task(self._start_all())

    async def _start_all(self) -> None:
        while self._waiting:
            now = time.monotonic()
            self._resting_until = {it: end for it, end in self._resting_until.items() if end > now}
            if due := self._waiting - self._resting_until.keys():
                self._waiting -= due
                self._resting_until |= dict.fromkeys(due, now + REST_S)
                await self._start(due)
            else:
                await asyncio.sleep(REST_S / 10)

    async def _start(self, places: set[_Place]) -> None:
        folders = defaultdict[tuple[UUID | None, UUID], set[str]](set)
        for library_id, directory_id, folder in places:
            folders[library_id, directory_id].add(folder)
        try:
            for home, within in folders.items():
                await scan_folders(self._context, *home, within, "webhook")
        except Exception as error:  # The sender has its answer, and will not ask again.
            log.warning("webhook's scan put off", cause=f"{type(error).__name__}: {error}")
            self._waiting |= places
            await asyncio.sleep(_RETRY_S)
