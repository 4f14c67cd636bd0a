"""The stamps that every job leaves, and parked work."""

from collections.abc import Sequence
from typing import get_args
from uuid import UUID

from shelflist_catalog.columns import table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.items import FileKind, ItemType
from shelflist_events.registry import JOBS
from shelflist_events.work import ArtifactsLost, Results, WorkParked, WorkRetried
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)

_JOB_OF_RESULT = {job.result: job for job in JOBS.values()}


@projects(Results)
async def store_results(batch: Batch, facts: Sequence[Results]) -> None:
    job = _JOB_OF_RESULT[type(facts[0])]
    latest = {it.subject_id: (fact.node, it) for fact in facts for it in fact.outcomes}
    for node in {node for node, _outcome in latest.values()}:
        outcomes = [outcome for holder, outcome in latest.values() if holder == node]
        await batch.db.insert(SQL["upsert_results"], table_of(outcomes), job=job.name, node=node)
    batch.answered[job.name].update(latest)
    if job.about[0] in get_args(FileKind):
        batch.changed_files.update(latest)
    elif job.about[0] in get_args(ItemType):
        batch.changed_items.update(latest)


@projects(WorkParked)
async def park(batch: Batch, facts: Sequence[WorkParked]) -> None:
    for fact in facts:
        await batch.db.execute(
            SQL["park"],
            job=fact.job,
            library_id=fact.library_id,
            at=fact.at,
            outcomes=list(fact.outcomes),
        )
        batch.answered[fact.job].update(outcome.subject_id for outcome in fact.outcomes)


@projects(WorkRetried)
async def retry(batch: Batch, facts: Sequence[WorkRetried]) -> None:
    for fact in facts:
        await unpark(batch, fact.library_id, fact.job, fact.subject_ids)


@projects(ArtifactsLost)
async def forget_results(batch: Batch, facts: Sequence[ArtifactsLost]) -> None:
    for fact in facts:
        reopened = await batch.db.value(
            list[tuple[str, UUID]], SQL["forget"], node=fact.node, artifacts=set(fact.artifacts)
        )
        _reopen(batch, reopened)


async def unpark(
    batch: Batch,
    library_id: UUID | None,
    job: str | None = None,
    subject_ids: Sequence[UUID] | None = None,
) -> None:
    ids = None if subject_ids is None else set(subject_ids)
    released = await batch.db.value(
        list[tuple[str, UUID]], SQL["unpark"], library_id=library_id, job=job, ids=ids
    )
    _reopen(batch, released)


def _reopen(batch: Batch, subjects: Sequence[tuple[str, UUID]]) -> None:
    for job, subject_id in subjects:
        batch.answered[job].add(subject_id)
