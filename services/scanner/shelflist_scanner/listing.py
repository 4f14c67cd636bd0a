"""Listing a directory, shelf by shelf. Each file costs one stat, and none is opened."""

import errno
import os
import threading
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial
from pathlib import Path
from stat import S_ISDIR

from shelflist_events.items import LibraryType
from shelflist_naming.library import serves_loose_files
from shelflist_naming.skipping import skip_reason
from shelflist_scanner.crew import Crew, StalledError
from shelflist_scanner.shelves import (
    CONTRIBUTORS,
    IGNORE_FILE,
    IGNORED,
    LEDGER_FOLDER,
    Entry,
    Shelf,
    is_ledger_folder,
    is_within,
    join,
)

NO_ANSWER = "the volume stopped answering"
EMPTY = "it is empty"

_STATS_PER_TURN = 128
_DEAD_LINK = (errno.ENOENT, errno.ELOOP, errno.ENOTDIR)
_INT63 = (1 << 63) - 1

_Entries = list[os.DirEntry[str]]
_Links = tuple[str, ...]  # The real folders in which links were followed to get here.


class Lister:
    """Lists the root, or only one folder with the files of the folders above it."""

    def __init__(
        self, crew: Crew, root: str, library_type: LibraryType, folder: str, own_data: Path
    ) -> None:
        self.root_problem: str | None = None
        self._crew = crew
        self._root = root
        self._real_root = root
        self._library_type = library_type
        self._folder = folder
        self._own_data = own_data
        self._own_place: str | None = None  # Of the data directory, from the root.
        self._lock = threading.Lock()
        self._turns_left = Counter[Shelf]()
        self._finished = deque[Shelf]()

    async def shelves(self) -> AsyncIterator[Shelf]:
        """Yield each shelf once all of it is listed, or once the volume stops answering."""
        loose = Shelf([""])
        self._later(loose, "", partial(self._list_root, loose))
        try:
            while self._turns_left or self._finished:
                await self._crew.until(lambda: self._finished)
                while self._finished:
                    yield self._finished.popleft()
        except StalledError as stall:
            with self._lock:
                unfinished = list(self._turns_left)
            if loose in unfinished:
                self.root_problem = NO_ANSWER
            for shelf in unfinished:
                stuck = (
                    stall.path if stall.path.partition("/")[0] in shelf.trees else shelf.trees[0]
                )
                yield Shelf(
                    shelf.trees, unreadable=[(it, NO_ANSWER) for it in (stuck, *shelf.trees)]
                )

    def _later(self, shelf: Shelf, path: str, work: Callable[[], None]) -> None:
        def turn() -> None:
            work()
            with self._lock:
                self._turns_left[shelf] -= 1
                if not self._turns_left[shelf]:
                    self._finished.append(shelf)
                    del self._turns_left[shelf]

        with self._lock:
            self._turns_left[shelf] += 1
        self._crew.submit(path, turn)

    def _list_root(self, loose: Shelf) -> None:
        self._real_root = os.path.realpath(self._root)
        self._own_place = os.path.relpath(os.path.realpath(self._own_data), self._real_root)
        files, folders = self._read(loose, "")
        if loose.unreadable:
            self.root_problem = loose.unreadable[0][1]
        elif not files and not folders:
            self.root_problem = f"it {IGNORED}" if ("", IGNORED) in loose.skipped else EMPTY
        names = [file.name for file in files]
        if not self._folder:
            self._stat_all(loose, "", files)
        for entry in sorted(folders, key=lambda entry: entry.name, reverse=True):
            if entry.name == LEDGER_FOLDER:
                self._enter(loose, entry.name, entry, ())
            elif serves_loose_files(self._library_type, entry.name, names):
                loose.trees.append(entry.name)
                self._enter(loose, entry.name, entry, ())
            else:
                self._enter(Shelf([entry.name]), entry.name, entry, ())

    def _enter(self, shelf: Shelf, path: str, entry: os.DirEntry[str], links: _Links) -> None:
        leads_there = is_within(path, self._folder) or is_within(self._folder, path)
        if leads_there or (is_ledger_folder(path) and path != LEDGER_FOLDER):
            self._later(shelf, path, partial(self._list, shelf, path, entry.is_symlink(), links))

    def _list(self, shelf: Shelf, path: str, is_link: bool, links: _Links) -> None:
        if path == self._own_place:
            shelf.skipped.append((path, "Shelflist's own data directory"))
            return
        if is_link:
            links = (*links, os.path.realpath(os.path.dirname(f"{self._root}/{path}")))
            if reason := self._pointless_link(os.path.realpath(f"{self._root}/{path}"), links):
                shelf.skipped.append((path, reason))
                return
        files, folders = self._read(shelf, path)
        for entry in folders if not is_ledger_folder(path) else ():
            self._enter(shelf, f"{path}/{entry.name}", entry, links)
        self._stat_all(shelf, path, files)

    def _pointless_link(self, target: str, links: _Links) -> str | None:
        if any(is_within(folder, target.rstrip("/")) for folder in (self._real_root, *links)):
            return "link that loops back to a folder above it"
        if is_within(target, self._real_root) and "/." not in target.removeprefix(self._real_root):
            return "link to a folder that is scanned in its own place"
        return None

    def _read(self, shelf: Shelf, path: str) -> tuple[_Entries, _Entries]:
        """Return a folder's files and folders, less those that are skipped."""
        try:
            with os.scandir(f"{self._root}/{path}") as listing:
                entries = list(listing)
        except OSError as error:
            shelf.unreadable.append((path, error.strerror or str(error)))
            return [], []
        files: _Entries = []
        folders: _Entries = []
        skipped = []
        depth = path.count("/") + 2 if path else 1
        for entry in entries:
            name = entry.name
            try:
                is_folder = entry.is_dir()
            except OSError:
                is_folder = False  # Its stat will say what is wrong.
            if not (reason := skip_reason(name, is_folder, depth)):
                (folders if is_folder else files).append(entry)
            elif name == IGNORE_FILE and not is_folder:
                shelf.skipped.append((path, IGNORED))
                return [], []
            elif is_folder and (name == LEDGER_FOLDER or (name == CONTRIBUTORS and not path)):
                folders.append(entry)
            else:
                skipped.append((join(path, name), reason))
        shelf.skipped += skipped
        shelf.folders[path] = []
        return files, folders

    def _stat_all(self, shelf: Shelf, path: str, files: _Entries) -> None:
        for start in range(_STATS_PER_TURN, len(files), _STATS_PER_TURN):
            some = files[start : start + _STATS_PER_TURN]
            self._later(shelf, path, partial(self._stat, shelf, path, some))
        self._stat(shelf, path, files[:_STATS_PER_TURN])

    def _stat(self, shelf: Shelf, path: str, files: Sequence[os.DirEntry[str]]) -> None:
        entries = shelf.folders[path] if files else []
        for file in files:
            try:
                found = file.stat()
            except OSError as error:
                if error.errno in _DEAD_LINK and file.is_symlink():
                    shelf.skipped.append((join(path, file.name), "link to nothing"))
                elif error.errno != errno.ENOENT:  # Else it was deleted a moment ago.
                    shelf.unreadable.append((join(path, file.name), error.strerror or str(error)))
                continue
            if S_ISDIR(found.st_mode):  # It could not be told from a file a moment ago.
                shelf.unreadable.append((join(path, file.name), "it changed while it was read"))
                continue
            if abs(mtime_ns := found.st_mtime_ns) > _INT63:
                mtime_ns = max(-_INT63, min(mtime_ns, _INT63))
            entries.append(
                Entry(file.name, found.st_size, mtime_ns, found.st_ctime_ns, found.st_ino & _INT63)
            )
