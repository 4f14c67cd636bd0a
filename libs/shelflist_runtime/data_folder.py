"""Keeping the data directory, which is written, apart from the media, which never is."""

import os
from contextlib import suppress
from pathlib import Path

from shelflist_runtime.errors import UsageError

# Shelflist deletes files in these, and changes their owners and permissions.
_OWN_FOLDERS = ("cache", "nats", "postgres", "run")


def check_apart(data: Path, root: str) -> None:
    """Refuse a root that would be written. One that holds the data directory is walked round it."""
    real = Path(os.path.realpath(os.path.expanduser(root)))
    if _is_same(data, real):
        raise UsageError(
            f"The library {root} is also the data directory, but Shelflist never writes among "
            "media. Choose another directory with --data."
        )
    for own in (data / name for name in _OWN_FOLDERS):
        if any(_is_same(own, folder) for folder in (real, *real.parents)):
            raise UsageError(
                f"The library {root} lies in {own}, where Shelflist writes and deletes files of "
                "its own. Choose another directory with --data."
            )


def _is_same(path: Path, real: Path) -> bool:
    with suppress(OSError):  # Sees through bind mounts, and file systems that ignore case.
        return path.samefile(real)
    return Path(os.path.realpath(path)) == real
