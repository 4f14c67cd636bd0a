"""The folders of a directory that changed, until each has been quiet for long enough."""

import math

from shelflist_scanner.shelves import folders_above, is_within

QUIET_S = 3.0
PATIENCE_S = 300.0  # A download that never pauses does not hide its neighbours for longer.


class Changes:
    def __init__(self) -> None:
        self._times: dict[str, tuple[float, float]] = {}  # Of each folder's first and last change.

    def note(self, folder: str, now: float) -> None:
        """A change also keeps the folders above it waiting, as their scans would include it."""
        self._times.setdefault(folder, (now, now))
        for waiting in self._times.keys() & {folder, *folders_above(folder)}:
            self._times[waiting] = self._times[waiting][0], now

    def cover(self, walked: str) -> None:
        """Forget what a walk that begins now will see."""
        self._times = {it: times for it, times in self._times.items() if not is_within(it, walked)}

    @property
    def next_due(self) -> float:
        return min((_due(*times) for times in self._times.values()), default=math.inf)

    def take_due(self, now: float) -> set[str]:
        """Leave out a folder that the scan of another, now or later, will include."""
        due = {folder for folder, times in self._times.items() if _due(*times) <= now}
        outermost = {it for it in due if self._times.keys().isdisjoint(folders_above(it))}
        for folder in due:
            del self._times[folder]
        return outermost


def _due(first: float, last: float) -> float:
    return min(last + QUIET_S, first + PATIENCE_S)
