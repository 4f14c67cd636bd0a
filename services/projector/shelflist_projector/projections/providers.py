"""Which providers are on or paused, and what the passing of time has them asked again."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.answers import DROP_AFTER_DAYS
from shelflist_events.base import Fact
from shelflist_events.edits import GapsRecounted, RefreshForced
from shelflist_events.enrichment import (
    DOWNLOADING_JOBS,
    MATCHING_JOBS,
    ProviderPaused,
    ProvidersOffered,
)
from shelflist_events.registry import JOBS
from shelflist_events.walks import ScanStarted
from shelflist_events.work import WorkParked, WorkRetried
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)

_PROBING = {job.name for job in JOBS.values() if job.stage == "probed"}


@projects(ProvidersOffered)
async def offer(batch: Batch, facts: Sequence[ProvidersOffered]) -> None:
    for fact in facts:
        types = {name: JOBS[name].about for name in fact.jobs}
        await batch.db.execute(SQL["withdraw"], node=fact.node)
        await batch.db.execute(
            SQL["offer"],
            node=fact.node,
            types=types,
            languages=",".join(fact.languages),
            probing=_PROBING,
        )
    batch.recount([*MATCHING_JOBS, *DOWNLOADING_JOBS])


@projects(ProviderPaused)
async def pause(batch: Batch, facts: Sequence[ProviderPaused]) -> None:
    for fact in facts:
        if await batch.db.execute(SQL["pause"], job=fact.job, reason=fact.reason):
            batch.recounts.add(fact.job)


@projects(WorkRetried)
async def resume_on_retry(batch: Batch, facts: Sequence[WorkRetried]) -> None:
    for fact in facts:
        await _resume(batch, fact.job)


@projects(ScanStarted)
async def catch_up_on_scan(batch: Batch, facts: Sequence[ScanStarted]) -> None:
    for fact in facts:
        if not fact.folder:
            await _catch_up(batch, fact)


@projects(GapsRecounted)
async def catch_up_on_recount(batch: Batch, facts: Sequence[GapsRecounted]) -> None:
    for fact in facts:
        await _catch_up(batch, fact)


@projects(RefreshForced)
async def want_biography(batch: Batch, facts: Sequence[RefreshForced]) -> None:
    await batch.db.execute(SQL["single_out"], ids={it.item_id for it in facts if it.item_id})
    await _resume(batch, None)


@projects(WorkParked)
async def go_on_without_probe(batch: Batch, facts: Sequence[WorkParked]) -> None:
    """An item waits for its files to be read, but not for one that cannot be."""
    parked = (it for fact in facts if fact.job in _PROBING for it in fact.outcomes)
    batch.changed_files.update(outcome.subject_id for outcome in parked)


async def _resume(batch: Batch, job: str | None) -> None:
    batch.recounts |= await batch.db.value(set[str], SQL["resume"], job=job)


async def _catch_up(batch: Batch, fact: Fact) -> None:
    """Reopen what has fallen due by the time of this fact, which is the only clock there is."""
    await _resume(batch, None)
    for job, subject_id in await batch.db.value(list[tuple[str, UUID]], SQL["reopen"], now=fact.at):
        batch.answered[job].add(subject_id)
    limit = fact.at - timedelta(DROP_AFTER_DAYS)
    batch.subjects["expiry"] |= await batch.db.value(set[UUID], SQL["mark_overdue"], limit=limit)
