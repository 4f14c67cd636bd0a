"""Starting scans, and waiting for a stage."""

import os
from collections.abc import Sequence, Set
from pathlib import PurePosixPath
from uuid import UUID

from shelflist_catalog.libraries import Directory, Library, Run, read_runs
from shelflist_catalog.work import stage_reached
from shelflist_events.text import encode_path
from shelflist_events.walks import ScanStarted, Trigger
from shelflist_events.work import Stage
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def choose_libraries(libraries: Sequence[Library], name_or_id: str | None) -> list[Library]:
    """Return the libraries of that name or id, or all of them."""
    if name_or_id is None:
        return list(libraries)
    chosen = [it for it in libraries if name_or_id in (it.name, str(it.id))] or [
        it for it in libraries if it.name.casefold() == name_or_id.casefold()
    ]
    if not chosen:
        names = ", ".join(repr(library.name) for library in libraries) or "none"
        raise UsageError(f"There is no library {name_or_id!r}. The libraries are: {names}.")
    return chosen


def locate(libraries: Sequence[Library], path: str) -> list[tuple[Library, Directory, str]]:
    """Return each directory that holds an absolute path, with the encoded path from its root."""
    wanted = PurePosixPath(encode_path(os.path.normpath(path)))
    return [
        (library, directory, "/".join(wanted.relative_to(directory.root).parts))
        for library in libraries
        for directory in library.directories
        if wanted.is_relative_to(directory.root)
    ]


def plan_scans(
    libraries: Sequence[Library],
    *,
    folder: str | None = None,
    accept_removals: bool = False,
    trigger: Trigger = "request",
) -> list[ScanStarted]:
    """Return the facts that start a walk of these libraries, or of one absolute folder."""
    active = [library for library in libraries if library.state == "active"]
    places = [(library, directory, "") for library in active for directory in library.directories]
    if folder is not None and ("\0" in folder or not (places := locate(active, folder))):
        raise UsageError(
            f"The folder {folder!r} is outside the library. Name a folder under its root."
        )
    return [
        ScanStarted(
            library_id=library.id,
            directory_id=directory.id,
            trigger=trigger,
            folder=relative,
            accept_removals=accept_removals,
        )
        for library, directory, relative in places
    ]


async def wait_for_stage(
    context: Context, run_ids: Set[UUID], stage: Stage, library_ids: Set[UUID] = frozenset()
) -> list[Run]:
    """Return the runs once they have ended, and neither their libraries nor these owe a stage."""

    async def reached() -> list[Run] | None:
        if not await stage_reached(context.catalog, run_ids, library_ids, stage):
            return None
        await context.caught_up()  # A crash of PostgreSQL may have taken back the runs' start.
        runs = await read_runs(context.catalog, run_ids)
        still = await stage_reached(context.catalog, run_ids, library_ids, stage)
        return runs if still and all(run.report for run in runs) else None

    return await context.until(reached)
