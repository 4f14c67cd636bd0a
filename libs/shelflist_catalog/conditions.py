"""What services want operators to know."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_events.base import Record


class _Condition(Record, frozen=True):
    topic: str
    message: str


async def read_conditions(catalog: Queries, library_id: UUID | None) -> dict[str, str]:
    """Return a library's messages by topic, or with None those about no one library."""
    query = "SELECT * FROM conditions WHERE library_id IS NOT DISTINCT FROM %(id)s ORDER BY topic"
    return {it.topic: it.message for it in await catalog.rows(_Condition, query, id=library_id)}
