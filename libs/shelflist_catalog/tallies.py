"""Counts for the operations page. They pass over whole tables, so ask sparingly."""

from shelflist_catalog.database import Queries
from shelflist_catalog.libraries import Run
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record

SQL = load_sql(__file__)


class Answered(Record, frozen=True):
    done: int = 0
    failed: int = 0


class Tallies(Record, frozen=True):
    answered: dict[str, Answered]  # By job, without swept files or what is owed again.
    files: int
    catalog_bytes: int


async def read_tallies(catalog: Queries) -> Tallies:
    return await catalog.value(Tallies, SQL["tallies"])


async def ended_runs(catalog: Queries, limit: int) -> list[Run]:
    """Return the latest first."""
    return await catalog.rows(Run, SQL["ended_runs"], limit=limit)
