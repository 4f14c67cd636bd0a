"""One directory's lookout: it hears of changes and walks, and starts the scans that are missing."""

import asyncio
import math
import posixpath
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from uuid import UUID

from shelflist_actions.folder_scans import scan_folders
from shelflist_catalog.work import stage_reached
from shelflist_events.text import decode_path, encode_path
from shelflist_events.walks import ListedFile
from shelflist_runtime.conditions import set_condition
from shelflist_runtime.context import Context
from shelflist_scanner.crew import Crew, StalledError
from shelflist_scanner.watching import fresh_files
from shelflist_scanner.watching.changes import Changes

_YIELD_TO_FIRST_SCAN_S = 60


class Lookout:
    def __init__(self, context: Context, library_id: UUID | None, directory_id: UUID) -> None:
        self._context = context
        self._library_id = library_id
        self._directory_id = directory_id
        self._changes = Changes()
        self._fresh = fresh_files.FreshFiles()
        self._changed = asyncio.Event()
        self._listed = asyncio.Event()
        self._known_until = time.time()  # Earlier changes are the business of a full walk.

    def walk_begins(self, folder: str) -> None:
        self._changes.cover(decode_path(folder))
        if not folder:
            self._known_until = time.time()

    def walk_lists(self, files: Iterable[ListedFile]) -> None:
        self._fresh.note(files, time.time(), time.monotonic())
        self._listed.set()

    async def run(self, root: str, *, watch: bool) -> None:
        async with asyncio.TaskGroup() as duties:
            duties.create_task(self._scan_what_is_quiet())
            duties.create_task(self._recheck_fresh_files(decode_path(root)))
            duties.create_task(self._watch(root) if watch else self._tell(None))

    def _note(self, folders: Iterable[str]) -> None:
        for folder in folders:
            self._changes.note(folder, time.monotonic())
            self._changed.set()

    async def _scan_what_is_quiet(self) -> None:
        while True:
            if (due_at := self._changes.next_due) == math.inf:
                self._changed.clear()
                await self._changed.wait()
                continue
            await asyncio.sleep(max(0.25, due_at - time.monotonic()))
            if folders := set(map(encode_path, self._changes.take_due(time.monotonic()))):
                home = self._library_id, self._directory_id
                await scan_folders(self._context, *home, folders, "watch")

    async def _recheck_fresh_files(self, root: str) -> None:
        while True:
            if not self._fresh:
                self._listed.clear()
                await self._listed.wait()
            await asyncio.sleep(fresh_files.PAUSES_S[0])
            if not (paths := self._fresh.due(time.monotonic())):
                continue
            try:
                with Crew(self._context.settings.walk_timeout_s) as crew:
                    stamps = await crew.map(partial(fresh_files.stamp_of, root), paths)
            except StalledError:  # Asking again would only strand more threads.
                self._fresh = fresh_files.FreshFiles()
            else:
                self._note(map(posixpath.dirname, self._fresh.settled(stamps, time.monotonic())))

    async def _watch(self, root: str) -> None:
        if sys.platform != "linux":
            return await self._tell(f"{root}: Watching needs Linux.")
        from shelflist_scanner.watching.vigil import Vigil

        await self._yield_to_first_scan()
        loop, reports = asyncio.get_running_loop(), asyncio.Queue[tuple[set[str], str | None]]()

        def report(folders: set[str], problem: str | None) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(reports.put_nowait, (folders, problem))

        vigil = Vigil(
            decode_path(root), str(self._context.settings.data), self._known_until, report
        )
        told: object = NotImplemented
        try:
            while True:
                folders, problem = await reports.get()
                self._note(folders)
                if problem != told:
                    await self._tell(problem and f"{root}: {problem}")
                    told = problem
        finally:
            vigil.stop()

    async def _yield_to_first_scan(self) -> None:
        """What changes meanwhile is found by its folder's time."""
        libraries = set(filter(None, [self._library_id]))
        for _second in range(_YIELD_TO_FIRST_SCAN_S):
            await asyncio.sleep(1)
            if await stage_reached(self._context.catalog, set(), libraries, "probed"):
                return

    async def _tell(self, problem: str | None) -> None:
        message = problem and f"{problem} Scheduled scans and webhooks go on."
        topic = f"watch {self._directory_id.hex[:8]}"
        await set_condition(self._context, topic, message, self._library_id)
