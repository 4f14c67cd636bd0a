"""Keeping one root watched as volumes come and go. It has a thread, which a dead mount may keep."""

import errno
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path

from inotify_simple import INotify

from shelflist_scanner.shelves import is_within
from shelflist_scanner.watching.tree import WatchedTree, WatchLostError

LOOK_S = 10.0
MOUNT_TABLE = Path("/proc/self/mountinfo")

_LIMITS = {errno.ENOSPC: "max_user_watches", errno.EMFILE: "max_user_instances"}

Report = Callable[[set[str], str | None], None]  # Changed folders, and why there is no watch.


class Vigil:
    def __init__(self, root: str, own_data: str, since: float, report: Report) -> None:
        self._root = root
        self._own_data = own_data
        self._since = since
        self._report = report
        self._stopped = threading.Event()
        self._was_interrupted = False
        threading.Thread(target=self._keep_watching, name="watch", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _keep_watching(self) -> None:
        while not self._stopped.is_set():
            try:
                with INotify() as inotify:
                    self._watch(WatchedTree(inotify, self._root, self._own_data))
            except WatchLostError:
                self._stopped.wait(LOOK_S / 10)
            except OSError as error:
                if limit := _LIMITS.get(error.errno or 0):  # Leaves the watches to other programs.
                    remedy = f"Raise fs.inotify.{limit} with sysctl, and restart."
                    self._report(set(), f"Watch limit reached. {remedy}")
                    return
                self._report(set(), f"It cannot be watched until it is back: {error.strerror}.")
                self._stopped.wait(LOOK_S)
            self._was_interrupted = True

    def _watch(self, tree: WatchedTree) -> None:
        """Return when a volume is mounted or unmounted here. The volume itself is never polled."""
        real_root = os.path.realpath(self._root)
        mounts = _mounts_around(real_root)
        missed = tree.establish(self._since)
        self._report({""} if self._was_interrupted else missed, None)
        while not self._stopped.is_set() and mounts == _mounts_around(real_root):
            if changed := tree.changed_folders(LOOK_S):
                self._report(changed, None)


def _mounts_around(root: str) -> set[tuple[bytes, bytes]]:
    """Return the ids and devices of the mounts above and beneath a folder."""
    mounts = set()
    for line in MOUNT_TABLE.read_bytes().splitlines():
        mount_id, _parent, device, _source, escaped = line.split(b" ")[:5]
        point = re.sub(rb"\\([0-7]{3})", lambda it: bytes([int(it[1], 8)]), escaped)
        place = os.fsdecode(point).rstrip("/")
        if is_within(root, place) or is_within(place, root):
            mounts.add((mount_id, device))
    return mounts
