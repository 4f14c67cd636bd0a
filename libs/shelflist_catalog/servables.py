"""Where the bytes behind an id are: on a volume, or in a node's cache."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import FileKind

SQL = load_sql(__file__)


class StoredFile(Record, frozen=True):
    library_id: UUID
    directory_id: UUID
    node: str
    location: str
    revision: str
    kind: FileKind
    language: str | None


class Artifact(Record, frozen=True):
    library_id: UUID | None  # None for the picture of a person whom only a provider knows.
    node: str
    name: str


async def find_file(catalog: Queries, file_id: UUID) -> StoredFile | None:
    return await catalog.row(StoredFile, SQL["file"], id=file_id)


async def find_artwork(catalog: Queries, image_id: UUID) -> list[Artifact]:
    """Return every use of a cached picture: libraries and nodes can share one."""
    return await catalog.rows(Artifact, SQL["artwork"], id=image_id)


async def find_extracted_subtitle(catalog: Queries, file_id: UUID, stream: int) -> list[Artifact]:
    return await catalog.rows(Artifact, SQL["extracted_subtitle"], id=file_id, stream=stream)


async def frame_rate_for(catalog: Queries, subtitle_id: UUID) -> float | None:
    """Return the frame rate of the video that a sidecar belongs to."""
    return await catalog.value(float | None, SQL["frame_rate"], id=subtitle_id)  # type: ignore[arg-type]
