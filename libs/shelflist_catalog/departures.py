"""What a departing library still has."""

from collections.abc import AsyncIterator
from uuid import UUID

from shelflist_catalog.database import Database, Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record

SQL = load_sql(__file__)


class OpenOrder(Record, frozen=True):
    id: UUID
    library_id: UUID
    job: str
    scope: str
    node: str | None  # None if any node may take it.
    sent_as: int | None


class _Row(Record, frozen=True):
    id: UUID


async def open_orders(catalog: Queries, library_id: UUID) -> list[OpenOrder]:
    return await catalog.rows(OpenOrder, SQL["open_orders"], id=library_id)


async def row_ids(db: Database, library_id: UUID) -> AsyncIterator[list[UUID]]:
    """Yield its files, items and runs, each before whatever it refers to."""
    async for rows in db.stream(_Row, SQL["row_ids"], id=library_id):
        yield [row.id for row in rows]
