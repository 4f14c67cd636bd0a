"""What the catalog already holds, as a walk needs it. Paths are encoded."""

from collections.abc import Iterable, Set
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import ItemType

SQL = load_sql(__file__)

PRIMARY_KINDS = frozenset({"video", "audio", "document"})


class KnownFile(Record, frozen=True):
    id: UUID
    directory_id: UUID
    path: str
    size: int
    mtime_ns: int
    inode: int
    reading: int
    kind: str
    live: bool
    key_id: UUID | None  # Its item's.


class Candidate(KnownFile, frozen=True):
    """A file that may have moved, with the place of its directory."""

    node: str
    root: str


class Holdings(Record, frozen=True):
    """A directory at the start of a run."""

    run_is_open: bool
    files: int
    digests: dict[str, str | None]  # By tree.


class Ancestor(Record, frozen=True):
    """An item that a file belongs to, directly or through its item's parents."""

    file_id: UUID
    id: UUID
    key_id: UUID
    type: ItemType
    ordinal: int  # Which episode of the file; 0 for all others.


async def read_holdings(catalog: Queries, directory_id: UUID, run_id: UUID) -> Holdings:
    (holdings,) = await catalog.rows(Holdings, SQL["holdings"], id=directory_id, run_id=run_id)
    return holdings


async def files_in(catalog: Queries, directory_id: UUID, trees: Set[str]) -> list[KnownFile]:
    return (
        await catalog.rows(KnownFile, SQL["in_trees"], id=directory_id, trees=trees)
        if trees
        else []
    )


async def primary_marks(catalog: Queries, library_id: UUID | None) -> set[int]:
    """Return what a moved file would be recognised by, for all of a library's main files."""
    rows = await catalog.value(list[tuple[int, int, str]], SQL["marks"], id=library_id)
    return {mark for size, mtime_ns, name in rows for mark in marks_of(size, mtime_ns, name)}


def marks_of(size: int, mtime_ns: int, name: str) -> tuple[int, int]:
    return hash((size, mtime_ns)), hash((size, name))


async def lookalikes(
    catalog: Queries, library_id: UUID | None, files: Iterable[tuple[int, int, str]]
) -> list[Candidate]:
    """Return the library's files that share a size, and a time or a name, with one of these."""
    wanted = [{"size": size, "mtime_ns": mtime, "name": name} for size, mtime, name in set(files)]
    return await catalog.rows(Candidate, SQL["lookalikes"], id=library_id, wanted=wanted)


async def ancestors_of(catalog: Queries, file_ids: Set[UUID]) -> list[Ancestor]:
    return await catalog.rows(Ancestor, SQL["ancestors"], ids=file_ids)


async def files_beneath(catalog: Queries, item_ids: Set[UUID]) -> dict[UUID, set[UUID]]:
    return await catalog.value(dict[UUID, set[UUID]], SQL["beneath"], ids=item_ids)
