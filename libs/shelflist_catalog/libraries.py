"""Libraries, their directories and their runs."""

from collections.abc import Set
from datetime import datetime
from typing import Literal
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import LibraryType
from shelflist_events.libraries import LibraryOptions
from shelflist_events.walks import Trigger, WalkReport

SQL = load_sql(__file__)


class Run(Record, frozen=True):
    id: UUID
    library_id: UUID
    directory_id: UUID
    trigger: Trigger
    folder: str
    started_at: datetime
    finished_at: datetime | None
    report: WalkReport | None


class Directory(Record, frozen=True):
    id: UUID
    node: str
    root: str
    walking: bool
    last_run: Run | None  # The latest that finished.
    last_full_run: Run | None


class Library(Record, frozen=True):
    id: UUID
    name: str
    type: LibraryType
    options: LibraryOptions
    state: Literal["active", "departing"]
    directories: list[Directory]


async def read_libraries(catalog: Queries) -> list[Library]:
    """Return the libraries that have not departed, by name."""
    return await catalog.rows(Library, SQL["libraries"])


async def read_runs(catalog: Queries, run_ids: Set[UUID]) -> list[Run]:
    return await catalog.rows(Run, SQL["runs"], ids=run_ids)


async def read_nodes(catalog: Queries) -> list[str]:
    return await catalog.value(list[str], SQL["nodes"])


async def sample_files(catalog: Queries, directory_id: UUID, count: int) -> list[tuple[str, int]]:
    """Return the paths and sizes of some of a directory's main files."""
    return await catalog.value(list[tuple[str, int]], SQL["sample"], id=directory_id, count=count)
