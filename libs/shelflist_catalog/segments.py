"""Episodes' files with their segments, and how a show is searched for them."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.segments import SegmentSource, SegmentType

SQL = load_sql(__file__)


class Segment(Record, frozen=True):
    type: SegmentType
    start_ms: int
    end_ms: int
    source: SegmentSource


class HeldEpisode(Record, frozen=True):
    """One episode in one file."""

    library_id: UUID
    file_id: UUID
    path: str
    ordinal: int
    number: float | None
    duration_ms: int | None
    segments: tuple[Segment, ...]


class Search(Record, frozen=True):
    intro_within_seconds: int | None = None
    language: str | None = None


async def episodes_under(catalog: Queries, item_id: UUID) -> list[HeldEpisode]:
    """Return an episode's versions, or those of all the episodes of a season or a show."""
    return await catalog.rows(
        HeldEpisode, SQL["episodes"], item_id=item_id, directory_id=None, path=""
    )


async def episodes_at(catalog: Queries, directory_id: UUID, path: str) -> list[HeldEpisode]:
    return await catalog.rows(
        HeldEpisode, SQL["episodes"], item_id=None, directory_id=directory_id, path=path
    )


async def read_search(catalog: Queries, show_id: UUID) -> Search:
    return await catalog.row(Search, SQL["search"], show_id=show_id) or Search()


async def audio_languages(catalog: Queries, show_id: UUID) -> list[str]:
    return await catalog.value(list[str], SQL["languages"], show_id=show_id)
