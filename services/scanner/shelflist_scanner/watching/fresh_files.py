"""Files that may still be being copied. A stat shows that even where no watch does."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shelflist_events.text import decode_path
from shelflist_events.walks import ListedFile
from shelflist_scanner.known import PRIMARY_KINDS

FRESH_S = 300  # Either way, as the volume may have a clock of its own.
PAUSES_S: tuple[float, ...] = (5, 10, 20, 40, 80, 160)  # After these, a file is taken as whole.

Stamp = tuple[int, int]  # Size and modification time.


@dataclass(slots=True)
class _Suspect:
    seen: Stamp
    due: float
    looks: int = 0
    has_changed: bool = False


class FreshFiles:
    def __init__(self) -> None:
        self._suspects: dict[str, _Suspect] = {}

    def __bool__(self) -> bool:
        return bool(self._suspects)

    def note(self, files: Iterable[ListedFile], wall_time: float, now: float) -> None:
        for file in files:
            if file.kind in PRIMARY_KINDS and abs(file.mtime_ns / 1e9 - wall_time) < FRESH_S:
                suspect = _Suspect((file.size, file.mtime_ns), now + PAUSES_S[0])
                self._suspects[decode_path(file.path)] = suspect

    def due(self, now: float) -> list[str]:
        return [path for path, suspect in self._suspects.items() if suspect.due <= now]

    def settled(self, stamps: Mapping[str, Stamp | None], now: float) -> list[str]:
        """Return the files that changed after their walk, and have now stopped changing."""
        settled = []
        for path, stamp in stamps.items():
            suspect = self._suspects.pop(path)
            if stamp is None or (stamp == suspect.seen and suspect.has_changed):
                settled.append(path)  # One that is gone may have got its final name.
            elif stamp != suspect.seen:
                self._suspects[path] = _Suspect(stamp, now + PAUSES_S[0], has_changed=True)
            elif (looks := suspect.looks + 1) < len(PAUSES_S):
                self._suspects[path] = _Suspect(stamp, now + PAUSES_S[looks], looks)
        return settled


def stamp_of(root: str, path: str) -> Stamp | None:
    try:
        found = os.stat(f"{root}/{path}")
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
