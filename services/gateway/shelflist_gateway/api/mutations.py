"""The mutations that start work, and those on libraries."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any
from uuid import UUID

import strawberry

from shelflist_actions.controls import cancel_scans, pause_analysis, resume_analysis
from shelflist_actions.items import get_item, label
from shelflist_actions.libraries import add_library, move_directory, remove_library
from shelflist_actions.parked import dismiss_parked, retry_parked
from shelflist_actions.refreshes import fill_gaps, refresh_item, refresh_libraries
from shelflist_actions.registration import Root
from shelflist_actions.scans import plan_scans
from shelflist_catalog.parked import Selection
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_gateway.api.edits import Corrections
from shelflist_gateway.api.enums import LibraryType, RefreshMode, stored
from shelflist_gateway.api.fields import field, from_id, optional_id, to_id
from shelflist_gateway.api.reader import Info
from shelflist_gateway.api.status import Library
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def _refresh(what: str, *types: ItemType) -> Any:
    async def resolve(info: Info, id: strawberry.ID) -> list[strawberry.ID]:  # noqa: A002
        item = await get_item(info.context.context.catalog, from_id(id))
        if types and item.type not in types:
            raise UsageError(f"That id is the {label(item)}. Use `refreshItem` for any type.")
        return _ids(await refresh_item(info.context.context, item.id))

    description = f"Redo sidecars, art, analysis and provider data for {what}. Returns its runs."
    return strawberry.field(resolve, description=description)


def _on_parked(action: Callable[[Context, Selection], Awaitable[int]], description: str) -> Any:
    async def resolve(
        info: Info,
        library_id: strawberry.ID | None = None,
        job: str | None = None,
        subject_ids: list[strawberry.ID] | None = None,
    ) -> int:
        selection = Selection(
            library_id=optional_id(library_id),
            job=job,
            subject_ids=None if subject_ids is None else frozenset(map(from_id, subject_ids)),
        )
        return await action(info.context.context, selection)

    return strawberry.field(resolve, description=description)


async def _dismiss(context: Context, selection: Selection) -> int:
    if selection == Selection():
        raise UsageError("Say which tasks to give up: by libraryId, job or subjectIds.")
    return await dismiss_parked(context, selection)


@strawberry.type(description="For admins. Each returns once the next query sees its effect.")
class Mutation(Corrections):
    @field
    async def scan_libraries(
        self,
        info: Info,
        library_id: strawberry.ID | None = None,
        folder: str | None = None,
        accept_removals: bool = False,
    ) -> list[strawberry.ID]:
        """Start a scan of all libraries, of one, or of one absolute folder. Returns its runs.
        `acceptRemovals` confirms that over half of the files were deleted.
        """
        libraries = await info.context.libraries(library_id)
        scans = plan_scans(libraries, folder=folder, accept_removals=accept_removals)
        await info.context.context.record(*scans)
        return _ids(scan.id for scan in scans)

    @field
    async def cancel_scans(
        self, info: Info, library_id: strawberry.ID | None = None
    ) -> list[strawberry.ID]:
        """End the walks that are running or waiting, and return them. Nothing is removed."""
        ids = {library.id for library in await info.context.libraries(library_id)}
        return _ids(run.id for run in await cancel_scans(info.context.context, library_ids=ids))

    @field
    async def pause_analysis(self, info: Info) -> bool:
        """Stop the heavy work on every node until it is resumed. Returns whether it ran."""
        return await pause_analysis(info.context.context)

    @field
    async def resume_analysis(self, info: Info) -> bool:
        """Let the heavy work go on. Returns whether it was paused."""
        return await resume_analysis(info.context.context)

    @field
    async def refresh_metadata(
        self,
        info: Info,
        mode: RefreshMode = RefreshMode.MISSING,
        library_id: strawberry.ID | None = None,
    ) -> list[strawberry.ID]:
        """Fill gaps, or redo a library. Returns the runs that read the sidecars."""
        libraries = await info.context.libraries(library_id)
        if mode is RefreshMode.MISSING:
            return _ids(await fill_gaps(info.context.context, libraries))
        if library_id is None:
            raise UsageError("FORCE redoes all work on a library. Name it with `libraryId`.")
        return _ids(await refresh_libraries(info.context.context, libraries))

    refresh_item = _refresh("any item and all beneath it")
    refresh_movie = _refresh("a movie", "movie")
    refresh_show = _refresh("a show and its episodes", "show")
    refresh_episode = _refresh("an episode", "episode")
    refresh_person = _refresh("a person and their albums and books", *PERSON_TYPES)
    refresh_album = _refresh("an album and its tracks", "album")
    refresh_track = _refresh("a track", "track")
    refresh_book = _refresh("a book", "book")
    refresh_comic_series = _refresh("a comic series and its volumes", "comic_series")

    @field
    async def add_library(
        self,
        info: Info,
        type: LibraryType,  # noqa: A002
        path: str,
        name: str | None = None,
    ) -> Library:
        """Add a folder on the gateway's node, by its absolute path, and start to scan it."""
        root = Root(stored(type), _absolute(path), name)
        library, _run_ids = await add_library(info.context.context, root)
        return Library.of(library, info.context)

    @field
    async def move_directory(
        self, info: Info, directory_id: strawberry.ID, path: str
    ) -> list[strawberry.ID]:
        """Say where a root's files are now, so that they keep their ids. Returns its run."""
        context = info.context.context
        return _ids([await move_directory(context, from_id(directory_id), _absolute(path))])

    @field
    async def remove_library(self, info: Info, library_id: strawberry.ID) -> bool:
        """Take a library out of the catalog. Its files are not touched."""
        await remove_library(info.context.context, from_id(library_id))
        return True

    retry_parked_work = _on_parked(
        retry_parked, "Order parked tasks again, and return how many there were."
    )
    dismiss_parked_work = _on_parked(
        _dismiss, "Give parked tasks up until their input changes, and return how many there were."
    )


def _ids(ids: Iterable[UUID]) -> list[strawberry.ID]:
    return sorted(map(to_id, ids))


def _absolute(path: str) -> str:
    if not path.startswith("/") or "\0" in path:
        raise UsageError(f"{path[:200]!r} is not an absolute path. Give the folder's full path.")
    return path
