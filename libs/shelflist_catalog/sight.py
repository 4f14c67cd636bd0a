"""Which items a reader may see. Every query for players takes its condition from here."""

from collections.abc import Set
from uuid import UUID

from shelflist_catalog.sql import load_sql

SQL = load_sql(__file__)

# The libraries that a reader sees, or None for all. No one sees a library that is departing.
Sight = frozenset[UUID] | None

# A condition on a row of `items`, with the reader's sight as the parameter `sight`.
VISIBLE = SQL["visible"]
# The same for live items that have a library, as all but people do. An index alone can tell.
IN_SIGHT = SQL["in_sight"]


def narrowed(sight: Sight, library_ids: Set[UUID] | None) -> Sight:
    if library_ids is None:
        return sight
    return frozenset(library_ids) if sight is None else sight & library_ids
