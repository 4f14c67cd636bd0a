"""All that the catalog holds about a path. Paths are encoded, and from the root."""

from datetime import datetime
from typing import Any
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import FileKind, ItemType, Role
from shelflist_events.walks import Skip

SQL = load_sql(__file__)


class JobState(Record, frozen=True, omit_defaults=False):
    job: str
    state: str  # done, failed, waiting, blocked or parked.
    reason: str | None
    value: Any  # The latest, which may be of an earlier version of the file.


class Value(Record, frozen=True):
    field: str
    value: Any
    source: str  # edit, nfo, liken, tags, a provider's name, or name.


class ExplainedItem(Record, frozen=True, omit_defaults=False):
    id: UUID
    type: ItemType
    title: str
    year: int | None
    unidentified: bool
    values: list[Value]
    sidecars: list[str]  # The files that describe it.
    jobs: list[JobState]


class ExplainedFile(Record, frozen=True, omit_defaults=False):
    id: UUID
    kind: FileKind
    role: Role | None
    rule: str
    size: int
    added_at: datetime
    missing_since: datetime | None
    error: str | None
    details: dict[str, Any]  # What else its name says: part, edition, language.
    jobs: list[JobState]


class FolderContents(Record, frozen=True, omit_defaults=False):
    files: dict[str, int]  # By kind.
    rules: dict[str, int]
    swept: int


async def file_at(catalog: Queries, directory_id: UUID, path: str) -> ExplainedFile | None:
    """Return the file that is there or, failing that, the last that was."""
    query = SQL["file"].replace("{jobs}", SQL["jobs"])
    return await catalog.row(ExplainedFile, query, id=directory_id, tree=_top(path), path=path)


async def folder_at(catalog: Queries, directory_id: UUID, path: str) -> FolderContents:
    (contents,) = await catalog.rows(
        FolderContents, SQL["folder"], id=directory_id, tree=_top(path), path=path
    )
    return contents


async def lineage(catalog: Queries, ids: set[UUID]) -> list[ExplainedItem]:
    """Return these items, or the items of these files, and then their ancestors."""
    return await catalog.rows(ExplainedItem, SQL["lineage"].replace("{jobs}", SQL["jobs"]), ids=ids)


async def skips_near(catalog: Queries, directory_id: UUID, path: str) -> list[Skip]:
    """Return what walks left out at, above or beneath a path."""
    return await catalog.rows(Skip, SQL["skips"], id=directory_id, tree=_top(path), path=path)


def _top(path: str) -> str:
    return path.partition("/")[0]
