"""What changed since a player last asked."""

from typing import NamedTuple
from uuid import UUID

from shelflist_catalog.cursors import Count, read_cursor, write_cursor
from shelflist_catalog.database import Queries
from shelflist_catalog.sight import Sight
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record

SQL = load_sql(__file__)

_FIRST_ID, _LAST_ID = UUID(int=0), UUID(int=2**128 - 1)


class Changes(NamedTuple):
    reset: bool  # The feed starts over, and whatever it does not name again is gone.
    changed: list[UUID]
    removed: list[UUID]
    cursor: str
    has_more: bool


class _Position(NamedTuple):
    era: UUID  # Ends with a rebuild, and when a library leaves the reader's sight.
    revision: Count
    item_id: UUID


class _Found(Record, frozen=True):
    era: UUID
    latest: int
    entries: list[tuple[int, UUID, bool]]  # The revision, the item, and whether it is live.


async def read_changes(catalog: Queries, sight: Sight, since: str | None, limit: int) -> Changes:
    """A wrong `since` raises `BadCursorError`."""
    start = read_cursor(since, _Position) if since else _Position(_FIRST_ID, 0, _FIRST_ID)
    found = await catalog.value(
        _Found, SQL["changes"], sight=sight, limit=limit + 1, **start._asdict()
    )
    entries, has_more = found.entries[:limit], len(found.entries) > limit
    end = entries[-1][:2] if has_more else (found.latest, _LAST_ID)
    return Changes(
        reset=found.era != start.era,
        changed=[item_id for _revision, item_id, live in entries if live],
        removed=[item_id for _revision, item_id, live in entries if not live],
        cursor=write_cursor(_Position(found.era, *end)),
        has_more=has_more,
    )
