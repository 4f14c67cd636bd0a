"""Watches on the folders that a walk would enter. Any call may hang with its volume."""

import errno
import math
import os
import posixpath
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from inotify_simple import Event, INotify, flags

from shelflist_naming.skipping import skip_reason
from shelflist_scanner.shelves import IGNORE_FILE, is_within, join
from shelflist_scanner.watching import changes

_ARRIVED = flags.CREATE | flags.MOVED_TO
_LEFT = flags.DELETE | flags.MOVED_FROM
_SELF_LEFT = flags.DELETE_SELF | flags.MOVE_SELF
_MASK = _ARRIVED | _LEFT | _SELF_LEFT | flags.MODIFY | flags.ATTRIB | flags.ONLYDIR
_GATHER_MS = 200  # Lets the kernel fold a copy's many writes into one event.


class WatchLostError(Exception):
    """Events were dropped, or the root went away."""


@dataclass(slots=True)
class _Folder:
    watch: int
    ignored: bool = False
    children: set[str] = field(default_factory=set)


class WatchedTree:
    def __init__(self, inotify: INotify, root: str, own_data: str) -> None:
        self._inotify = inotify
        self._root = os.path.realpath(root)
        self._own_data = os.path.realpath(own_data)  # Watching it would never come to rest.
        self._folders: dict[str, _Folder] = {}
        self._paths: dict[int, str] = {}
        self._shrinking, self._last_removal = "", -math.inf

    def establish(self, since: float) -> set[str]:
        """Watch every folder, and return those whose entries changed after that time."""
        return {path for path, changed in self._add("") if since < changed <= time.time()}

    def changed_folders(self, at_most_s: float) -> set[str]:
        """Wait for events, and return the folders that need a scan."""
        changed: set[str] = set()
        shrunk: set[str] = set()
        origins: dict[int, str] = {}
        for event in self._inotify.read(at_most_s * 1000, _GATHER_MS):
            if (folder := self._follow(event)) is None:
                continue
            if event.mask & flags.MOVED_FROM:
                origins[event.cookie] = folder
            elif event.cookie in origins:  # One walk should see both ends of a move.
                changed.add(posixpath.commonpath([origins.pop(event.cookie), folder]))
            else:
                (shrunk if event.mask & flags.DELETE else changed).add(folder)
        if shrunk := shrunk.union(origins.values()):
            changed.add(self._around_removals(shrunk))
        return changed

    def _around_removals(self, folders: set[str]) -> str:
        """One walk must see all of a mass deletion, or its guards would pass it piece by piece."""
        if time.monotonic() - self._last_removal < changes.QUIET_S:
            folders.add(self._shrinking)
        self._shrinking, self._last_removal = posixpath.commonpath(list(folders)), time.monotonic()
        return self._shrinking

    def _follow(self, event: Event) -> str | None:
        """Keep the watches in step with an event, and return the folder that it concerns."""
        folder = self._paths.get(event.wd)
        if event.mask & (flags.Q_OVERFLOW | flags.UNMOUNT) or (
            folder == "" and event.mask & _SELF_LEFT
        ):
            raise WatchLostError
        if folder is None or not event.name:
            return None
        if event.name == IGNORE_FILE:
            self._renew(folder)
            return folder
        path = join(folder, event.name)
        is_folder = bool(event.mask & flags.ISDIR) or path in self._folders
        if event.mask & _ARRIVED and not is_folder:
            is_folder = os.path.isdir(f"{self._root}/{path}")  # A link.
        if self._folders[folder].ignored or _is_skipped(path, is_folder):
            return None
        if is_folder and (event.mask & (_ARRIVED | _LEFT) or path not in self._folders):
            self._renew(path)
        return path if is_folder else folder

    def _renew(self, path: str) -> None:
        self._forget(path)
        for _added in self._add(path):
            pass

    def _add(self, path: str) -> Iterator[tuple[str, float]]:
        """Watch before listing, so that nothing can arrive unseen in between."""
        location = f"{self._root}/{path}".rstrip("/") or "/"
        if path and self._leads_astray(location):
            return
        try:
            watch = self._inotify.add_watch(location, _MASK)
            changed_at = os.stat(location).st_ctime
            with os.scandir(location) as entries:
                names = {it.name: _is_folder(it) for it in entries}
        except OSError as error:
            if error.errno == errno.ENOSPC or not path:
                raise
            return  # Gone again, or unreadable, which is for the walk to report.
        if self._paths.setdefault(watch, path) != path:
            return  # Another way into a folder that is already watched.
        self._folders[path] = folder = _Folder(watch, ignored=IGNORE_FILE in names)
        if path:
            self._folders[posixpath.dirname(path)].children.add(path)
        if not folder.ignored:
            yield path, changed_at
            for child in [join(path, name) for name, is_folder in names.items() if is_folder]:
                if not _is_skipped(child, is_folder=True):
                    yield from self._add(child)

    def _leads_astray(self, location: str) -> bool:
        if not os.path.islink(location):
            return location == self._own_data
        target, here = os.path.realpath(location), os.path.realpath(os.path.dirname(location))
        loops = any(is_within(it, target.rstrip("/")) for it in (self._root, here, self._own_data))
        return loops or (is_within(target, self._root) and "/." not in target[len(self._root) :])

    def _forget(self, path: str) -> None:
        if folder := self._folders.pop(path, None):
            del self._paths[folder.watch]
            if parent := self._folders.get(posixpath.dirname(path)):
                parent.children.discard(path)
            with suppress(OSError):  # The kernel drops a deleted folder's watch by itself.
                self._inotify.rm_watch(folder.watch)
            for child in folder.children:
                self._forget(child)


def _is_skipped(path: str, is_folder: bool) -> bool:
    return skip_reason(posixpath.basename(path), is_folder, path.count("/") + 1) is not None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_dir()
    return False
