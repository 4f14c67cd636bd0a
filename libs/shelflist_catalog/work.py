"""What the jobs still owe, and what they gave up on."""

from collections.abc import Set
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.registry import jobs_through
from shelflist_events.walks import WALK
from shelflist_events.work import EARLY_STAGES, Stage

SQL = load_sql(__file__)

PARKED = "parked"
NO_LIBRARY = UUID(int=0)  # Stands in for null among gaps and orders.


class GapCount(Record, frozen=True):
    library_id: UUID
    job: str
    blocked: str | None
    count: int


class FailureCount(Record, frozen=True):
    library_id: UUID
    job: str
    count: int


async def count_gaps(catalog: Queries) -> list[GapCount]:
    return await catalog.rows(GapCount, SQL["gap_counts"])


async def count_failures(catalog: Queries) -> list[FailureCount]:
    """Count the files that a job found to be bad."""
    return await catalog.rows(FailureCount, SQL["failure_counts"])


async def stage_reached(
    catalog: Queries, run_ids: Set[UUID], library_ids: Set[UUID], stage: Stage
) -> bool:
    jobs = set(jobs_through(stage)) - {WALK.name}
    early = stage in EARLY_STAGES
    return await catalog.value(
        bool,
        SQL["stage_reached"],
        ids=run_ids,
        libraries={*library_ids, NO_LIBRARY},
        jobs=jobs,
        early=early,
    )
