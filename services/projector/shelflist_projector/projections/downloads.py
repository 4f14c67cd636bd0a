"""The providers' pictures that are in a cache."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.enrichment import ASK_AGAIN_AFTER_DAYS, DOWNLOADING_JOBS, Downloaded, Expired
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.provided.deriving import show_downloads
from shelflist_projector.provided.renewals import set_renewals

SQL = load_sql(__file__)

_JOB_OF_RESULT: dict[type, str] = {job.result: job.name for job in DOWNLOADING_JOBS}


@projects(Downloaded)
async def store_downloads(batch: Batch, facts: Sequence[Downloaded]) -> None:
    for fact in facts:
        done = {it.subject_id: it.value for it in fact.outcomes if it.value is not None}
        again = fact.at + timedelta(ASK_AGAIN_AFTER_DAYS)
        due = {id_: None if all(it.artifact for it in got) else again for id_, got in done.items()}
        await batch.db.execute(SQL["store_downloads"], done=done, node=fact.node, at=fact.at)
        await set_renewals(batch, _JOB_OF_RESULT[type(fact)], due)
        await show_downloads(batch, set(done))


@projects(Expired)
async def forget_downloads(batch: Batch, facts: Sequence[Expired]) -> None:
    outcomes = [outcome for fact in facts for outcome in fact.outcomes]
    bereft = await batch.db.value(set[UUID], SQL["forget_downloads"], outcomes=outcomes)
    await show_downloads(batch, bereft)
