"""What the passing of time has asked again or dropped. Facts' times are the only clock."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.answers import DROP_AFTER_DAYS
from shelflist_projector.batch import Batch

SQL = load_sql(__file__)


async def set_renewals(batch: Batch, job: str, due: Mapping[UUID, datetime | None]) -> None:
    """Note when the job is to be asked again about each subject. None is never."""
    await batch.db.execute(SQL["set_renewals"], job=job, due=due)


async def reopen_what_is_due(batch: Batch, now: datetime) -> None:
    for job, subject_id in await batch.db.value(list[tuple[str, UUID]], SQL["reopen"], now=now):
        batch.answered[job].add(subject_id)
    limit = now - timedelta(DROP_AFTER_DAYS)
    batch.subjects["expiry"] |= await batch.db.value(set[UUID], SQL["mark_overdue"], limit=limit)
