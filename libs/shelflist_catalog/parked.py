"""Work that passing faults kept from finishing."""

from datetime import datetime
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record

SQL = load_sql(__file__)


class Selection(Record, frozen=True, kw_only=True):
    """What is left unset does not narrow the choice."""

    library_id: UUID | None = None
    job: str | None = None
    subject_ids: frozenset[UUID] | None = None
    reasons: tuple[str, ...] = ()  # The task's reason holds one of these.
    node: str | None = None  # The task is this node's, or any node's.


class ParkedTask(Record, frozen=True, rename="camel"):
    subject_id: UUID
    job: str
    library_id: UUID | None
    library: str | None
    subject: str  # A file's path from its root, an item's title, or else the id.
    reason: str
    parked_at: datetime


async def read_parked(
    catalog: Queries, selection: Selection, limit: int | None = None
) -> list[ParkedTask]:
    """Return the parked tasks that are still owed, the latest first."""
    return await catalog.rows(
        ParkedTask,
        SQL["parked"],
        library_id=selection.library_id,
        job=selection.job,
        ids=selection.subject_ids,
        reasons=set(selection.reasons) or None,
        node=selection.node,
        limit=limit,
    )
