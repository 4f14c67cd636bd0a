"""Making the catalog know this node, its libraries and their roots."""

import os
from collections.abc import Mapping, Sequence
from typing import get_args
from uuid import UUID, uuid4

import msgspec

from shelflist_actions.clashes import check_unowned, stamp_of
from shelflist_actions.options import checked_options
from shelflist_actions.roots import absolute_root, check_new_root, find_moved_directory
from shelflist_catalog.libraries import Directory, Library, read_libraries
from shelflist_events.base import Fact
from shelflist_events.items import LibraryType
from shelflist_events.libraries import DirectoryDeclared, LibraryDeclared, LibraryOptions
from shelflist_events.text import clean_name, decode_path
from shelflist_events.walks import ScanStarted
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError
from shelflist_runtime.nodes import claim_name
from shelflist_runtime.settings import Settings

_REGISTRATION_LOCK = 0x5E1F_0002


class Root(msgspec.Struct, frozen=True):
    """A folder that someone names as part of a library."""

    type: LibraryType
    path: str
    name: str | None = None  # By default the folder's name, or the name that it already has.
    options: LibraryOptions | None = None  # By default those that it already has.
    configured: bool = False  # By the settings, which still name a library while it departs.


class Registered(msgspec.Struct, frozen=True):
    directory_ids: list[UUID]  # One for each root given.
    first_runs: dict[UUID, UUID]  # By directory.


def roots_in(paths: Mapping[str, Sequence[str]], *, configured: bool = False) -> list[Root]:
    """Return the roots in flags or settings that are named after library types."""
    return [
        Root(kind, path, configured=configured)
        for kind in get_args(LibraryType)
        for path in paths.get(kind) or ()
    ]


def configured_roots(settings: Settings) -> list[Root]:
    return roots_in(msgspec.structs.asdict(settings), configured=True) + [
        Root(table.type, path, table.name, checked_options(table), configured=True)
        for table in settings.libraries
        for path in table.paths
    ]


async def register(context: Context, roots: Sequence[Root]) -> Registered:
    """Declare what is new, all or nothing, and start a scan of whatever was never scanned."""
    await claim_name(context)
    context.cache.make_folders()
    async with context.catalog.connection() as db, db.connection.transaction():
        await db.execute("SELECT pg_advisory_xact_lock(%(lock)s)", lock=_REGISTRATION_LOCK)
        await context.caught_up()
        draft = _Draft(context, await read_libraries(context.catalog))
        directory_ids = [await draft.add(root) for root in roots]
        scans = draft.first_scans()
        await context.record(*draft.facts, *scans)
    return Registered(directory_ids, {scan.directory_id: scan.id for scan in scans})


class _Draft:
    """The libraries as they will be once the facts are appended."""

    def __init__(self, context: Context, libraries: Sequence[Library]) -> None:
        self.facts: list[Fact] = []
        self._context = context
        self._libraries = {library.id: library for library in libraries}

    async def add(self, root: Root) -> UUID:
        if not root.path:
            raise UsageError(f"A {root.type} library has an empty path. Name its folder.")
        path = absolute_root(root.path)
        library, directory = self._at(path) or await self._adopt(root, path)
        if library.state == "departing":
            if root.configured:
                return directory.id
            raise UsageError(
                f"Library {library.name!r} is being removed. Add it again once it is gone."
            )
        if library.type != root.type:
            raise UsageError(
                f"{path} is already the {library.type} library {library.name!r}. "
                f"To read it as {root.type}, first remove that library."
            )
        name, options = clean_name(root.name or library.name), root.options or library.options
        if (name, options) != (library.name, library.options):
            self._declare(msgspec.structs.replace(library, name=name, options=options))
        return directory.id

    def first_scans(self) -> list[ScanStarted]:
        return [
            ScanStarted(library_id=library.id, directory_id=directory.id, trigger="first")
            for library, directory in self._own_directories()
            if library.state == "active" and not (directory.walking or directory.last_run)
        ]

    def _own_directories(self) -> list[tuple[Library, Directory]]:
        return [
            (library, directory)
            for library in self._libraries.values()
            for directory in library.directories
            if directory.node == self._context.node
        ]

    def _at(self, path: str) -> tuple[Library, Directory] | None:
        return next((pair for pair in self._own_directories() if pair[1].root == path), None)

    async def _adopt(self, root: Root, path: str) -> tuple[Library, Directory]:
        """Take a path that is not on record: another way to a known root, its new place, or new."""
        own = self._own_directories()
        if same := check_new_root(path, root.type, own, self._context.settings.data):
            return same
        await check_unowned(self._context, path, root.type)
        of_type = [pair for pair in own if pair[0].type == root.type]
        if moved := await find_moved_directory(self._context.catalog, path, of_type):
            library, directory = moved
            library.directories.remove(directory)
            directory = msgspec.structs.replace(directory, root=path, last_run=None)
        else:
            library = self._library_for(root, path)
            directory = Directory(uuid4(), self._context.node, path, False, None, None)
        library.directories.append(directory)
        self.facts.append(
            DirectoryDeclared(
                library_id=library.id,
                directory_id=directory.id,
                node=directory.node,
                root=path,
                stamp=stamp_of(path),
            )
        )
        return library, directory

    def _library_for(self, root: Root, path: str) -> Library:
        name = clean_name(root.name or os.path.basename(decode_path(path))) or root.type
        for library in self._libraries.values():
            if (library.name, library.type) == (name, root.type):
                return library
        options = root.options or LibraryOptions()
        return self._declare(Library(uuid4(), name, root.type, options, "active", []))

    def _declare(self, library: Library) -> Library:
        self._libraries[library.id] = library
        self.facts.append(
            LibraryDeclared(
                library_id=library.id, name=library.name, type=library.type, options=library.options
            )
        )
        return library
