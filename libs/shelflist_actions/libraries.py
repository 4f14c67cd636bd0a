"""Adding, moving and removing libraries."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from shelflist_actions.registration import Root, configured_roots, register
from shelflist_actions.roots import Owned, absolute_root, check_new_root
from shelflist_actions.scans import choose_libraries
from shelflist_catalog.libraries import Directory, Library, read_libraries, sample_files
from shelflist_events.departures import LibraryRemoved
from shelflist_events.libraries import DirectoryDeclared, DirectoryDropped
from shelflist_events.text import decode_path
from shelflist_events.walks import ScanStarted
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError
from shelflist_runtime.settings import Settings

_SAMPLE_SIZE = 50


def choose_library(libraries: Sequence[Library], name_or_id: str) -> Library:
    library, *others = choose_libraries(libraries, name_or_id)
    if others:
        choices = "; ".join(f"{it.id} holds {it.type}" for it in (library, *others))
        raise UsageError(f"Several libraries are called {name_or_id!r}. Give one id: {choices}.")
    return library


async def add_library(context: Context, root: Root) -> tuple[Library, set[UUID]]:
    """Return the library that has this root, and the first scan of it if that is new."""
    registered = await register(context, [root])
    (directory_id,) = registered.directory_ids
    library, _directory = _holder(await read_libraries(context.catalog), directory_id)
    return library, {run for home, run in registered.first_runs.items() if home == directory_id}


async def move_directory(context: Context, directory_id: UUID, path: str) -> UUID:
    """Give a directory the root where its files now are, and return the run that scans it."""
    await context.caught_up()
    libraries = await read_libraries(context.catalog)
    library, directory = _holder(libraries, directory_id)
    if library.state != "active":
        raise UsageError(f"Library {library.name!r} is being removed. Add the folder anew.")
    if directory.node != context.node:
        raise UsageError(f"{directory.root} is on node {directory.node}. Move it from there.")
    if not path or "\0" in path:
        raise UsageError(f"{path!r} is not a path. Name the folder that now holds the files.")
    root = absolute_root(path)
    others = [
        (holder, it)
        for holder in libraries
        for it in holder.directories
        if it.node == context.node and it.id != directory.id
    ]
    sample = await sample_files(context.catalog, directory.id, _SAMPLE_SIZE)
    files, data = [file for file, _size in sample], context.settings.data
    await asyncio.to_thread(_check_new_place, root, library, others, files, data)
    scan = ScanStarted(library_id=library.id, directory_id=directory.id)
    moved = DirectoryDeclared(
        library_id=library.id, directory_id=directory.id, node=directory.node, root=root
    )
    await context.record(moved, scan)
    return scan.id


async def remove_library(context: Context, library_id: UUID) -> None:
    """Start the library's departure, which the janitor completes."""
    await context.caught_up()
    library = choose_library(await read_libraries(context.catalog), str(library_id))
    if library.state == "active":
        await context.record(LibraryRemoved(library_id=library.id))


async def drop_directory(context: Context, directory_id: UUID) -> None:
    """Take one root out of a library. Files that turn up under another get their ids back."""
    await context.caught_up()
    library, directory = _holder(await read_libraries(context.catalog), directory_id)
    if len(library.directories) == 1:
        raise UsageError(f"{directory.root} is all of {library.name!r}. Remove the library itself.")
    await context.record(DirectoryDropped(library_id=library.id, directory_id=directory.id))


def is_configured(settings: Settings, directory: Directory) -> bool:
    """Say whether the settings name this root, so that the next start would add it again."""
    roots = {absolute_root(root.path) for root in configured_roots(settings)}
    return directory.node == settings.node and directory.root in roots


def _holder(libraries: Sequence[Library], directory_id: UUID) -> Owned:
    for library in libraries:
        for directory in library.directories:
            if directory.id == directory_id:
                return library, directory
    raise UsageError(f"There is no directory {directory_id}. List the libraries for their ids.")


def _check_new_place(
    root: str, library: Library, others: Sequence[Owned], sample: Sequence[str], data: Path
) -> None:
    if taken := check_new_root(root, library.type, others, data):
        raise UsageError(
            f"{root} is already a root of library {taken[0].name!r}. Nothing was moved. "
            "Name another folder, or remove that library first."
        )
    absent = [path for path in sample if not os.path.exists(decode_path(f"{root}/{path}"))]
    if len(absent) * 2 > len(sample):
        raise UsageError(
            f"{root} does not hold the files of library {library.name!r}, such as {absent[0]}. "
            "Nothing was moved. Move or mount them there first."
        )
