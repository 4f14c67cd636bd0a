"""Looking at a folder before it becomes the root of a library."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from shelflist_catalog.database import Queries
from shelflist_catalog.libraries import Directory, Library, sample_files
from shelflist_events.items import LibraryType
from shelflist_events.text import decode_path, encode_path
from shelflist_runtime.data_folder import check_apart
from shelflist_runtime.errors import UsageError

SAMPLE_SIZE = 20
_SAME_SHARE = 0.75
_REMEDIES: dict[type[OSError], str] = {
    PermissionError: "Let Shelflist's user read it.",
    NotADirectoryError: "Name the folder that holds the media.",
}

Owned = tuple[Library, Directory]


def absolute_root(path: str) -> str:
    """Return a path that someone typed as a root is recorded."""
    return encode_path(os.path.abspath(os.path.expanduser(path)))


def check_new_root(
    path: str, library_type: LibraryType, known: Sequence[Owned], data: Path
) -> Owned | None:
    """Refuse an unusable root. Return the known directory that it is another path to, if any."""
    try:
        os.scandir(decode_path(path)).close()
    except OSError as error:
        raise UsageError(
            f"Cannot read the {library_type} folder {path}: {error.strerror}. "
            f"{_REMEDIES.get(type(error), 'Check the path, and that its volume is mounted.')}"
        ) from error
    check_apart(data, decode_path(path))
    real = Path(decode_path(path)).resolve()
    for library, directory in known:
        other = Path(os.path.realpath(decode_path(directory.root)))
        if other == real:
            return library, directory
        if library.type == library_type and (other in real.parents or real in other.parents):
            raise UsageError(
                f"{path} overlaps {directory.root} of library {library.name!r}, so files would be "
                "listed twice. To scan a part of a library, give that folder to a scan."
            )
    return None


async def find_moved_directory(catalog: Queries, path: str, known: Sequence[Owned]) -> Owned | None:
    """Return the directory whose files are no longer at its root, and are at this one."""
    for library, directory in known:
        sample = await sample_files(catalog, directory.id, SAMPLE_SIZE)
        if holds_most(path, sample) and not any(
            _holds(directory.root, file, size) for file, size in sample
        ):
            return library, directory
    return None


def holds_most(root: str, sample: Sequence[tuple[str, int]]) -> bool:
    found = sum(_holds(root, file, size) for file, size in sample)
    return found > 0 and found >= _SAME_SHARE * len(sample)


def _holds(root: str, path: str, size: int) -> bool:
    with suppress(OSError):
        return os.stat(decode_path(f"{root}/{path}")).st_size == size
    return False
