"""Keeping two nodes from owning the same files, under whatever paths they have mounted them."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from shelflist_actions.roots import SAMPLE_SIZE, holds_most
from shelflist_catalog.libraries import sample_files
from shelflist_catalog.nodes import ForeignDirectory, read_foreign_directories
from shelflist_events.items import LibraryType
from shelflist_events.text import decode_path
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def stamp_of(root: str) -> str | None:
    """Return what tells a folder from any other, for as long as its entries stay the same."""
    with suppress(OSError):
        status, names = os.stat(decode_path(root)), sorted(os.listdir(decode_path(root)))
        marks = ascii((status.st_ino, status.st_mtime_ns, names))
        return hashlib.sha256(marks.encode()).hexdigest()[:32] if names else None
    return None


async def check_unowned(context: Context, root: str, library_type: LibraryType) -> None:
    """Refuse a root that is another node's directory, lies within one, or holds one."""
    for other in await read_foreign_directories(context.catalog, context.node, library_type):
        sample = await sample_files(context.catalog, other.id, SAMPLE_SIZE)
        if any(_is_at(place, other, sample) for place in _places(root, other)):
            raise UsageError(
                f"{root} holds files that node {other.node} already has in library "
                f"{other.library!r}, at {other.root}, so they would be listed twice. Nothing was "
                "added. Leave the folder to that node; to share its work, set `lent_to`."
            )


def _places(root: str, other: ForeignDirectory) -> list[str]:
    """Return where the other directory could be on this node, if it overlaps the root."""
    path = PurePosixPath(root)
    within = [other.root] if path in PurePosixPath(other.root).parents else []
    return [root, *map(str, path.parents), *within]


def _is_at(place: str, other: ForeignDirectory, sample: Sequence[tuple[str, int]]) -> bool:
    # Equal paths prove nothing: each container may have its own volume at /media.
    return holds_most(place, sample) or bool(other.stamp and stamp_of(place) == other.stamp)
