"""Which providers are on or paused, and what the passing of time has them asked again."""

from collections.abc import Sequence

from shelflist_catalog.sql import load_sql
from shelflist_events.artwork import COVER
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
from shelflist_projector.provided.renewals import reopen_what_is_due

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
        paused = await batch.db.value(set[str], SQL["pause"], job=fact.job, reason=fact.reason)
        batch.recounts |= paused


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
async def stop_waiting(batch: Batch, facts: Sequence[WorkParked]) -> None:
    """An item waits for its files' tags and cover, but not for those that cannot be read."""
    for fact in facts:
        parked = {outcome.subject_id for outcome in fact.outcomes}
        if fact.job in _PROBING:
            batch.changed_files |= parked
        elif fact.job == COVER.name:
            batch.changed_items |= parked


async def _resume(batch: Batch, job: str | None) -> None:
    batch.recounts |= await batch.db.value(set[str], SQL["resume"], job=job)


async def _catch_up(batch: Batch, fact: Fact) -> None:
    await _resume(batch, None)
    await reopen_what_is_due(batch, fact.at)
