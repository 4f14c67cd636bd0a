"""Keeping the `gaps` table equal to what the jobs' gap queries say."""

import hashlib
from collections.abc import Set
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

from shelflist_catalog.database import Database
from shelflist_catalog.sql import load_sql
from shelflist_events.controls import HEAVY_STAGE
from shelflist_events.registry import JOBS
from shelflist_events.work import Job, Task

SQL = load_sql(__file__)


class Lane(NamedTuple):
    """One job's work for one library in one scope."""

    job: str
    scope: str
    library_id: UUID


@cache
def planning_version() -> str:
    """Changes with any job's version or gap query, which calls for a recount."""
    text = "".join(f"{job.version}{_wants(job)}" for job in JOBS.values())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


async def refresh_gaps(
    db: Database, job: Job[Any], subject_ids: Set[UUID] | None, position: int
) -> set[Lane]:
    """Ask the job what it owes on these subjects, or on all; return the lanes that have work."""
    among = "true" if subject_ids is None else "subject_id = ANY(%(ids)s::uuid[])"
    statement = SQL["refresh"].replace("{owed}", _owed(job)).replace("{among}", among)
    return await db.value(set[Lane], statement, job=job.name, ids=subject_ids, position=position)


async def open_lanes(db: Database) -> set[Lane]:
    await db.execute(SQL["drop_retired_jobs"], jobs=set(JOBS))
    return await db.value(set[Lane], SQL["open_lanes"])


async def next_subjects(db: Database, lane: Lane, busy: Set[UUID], limit: int) -> list[UUID]:
    return await db.value(
        list[UUID], SQL["next_subjects"], busy=busy, limit=limit, **lane._asdict()
    )


async def tasks_for(db: Database, job: Job[Any], subject_ids: Set[UUID]) -> list[Task[msgspec.Raw]]:
    """Return the tasks that are owed on these subjects at this moment."""
    statement = SQL["tasks"].replace("{owed}", _owed(job))
    return await db.rows(Task[msgspec.Raw], statement, job=job.name, ids=subject_ids)


@cache
def _owed(job: Job[Any]) -> str:
    heavy = str(job.stage == HEAVY_STAGE)
    return SQL["owed"].format(version=job.version, heavy=heavy, wants=_wants(job))


def _wants(job: Job[Any]) -> str:
    return (Path(__file__).parents[1] / "gaps" / f"{job.name}.sql").read_text(encoding="utf-8")
