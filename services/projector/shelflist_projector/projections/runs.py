from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.base import Fact
from shelflist_events.walks import WALK, ScanStarted, WalkFact, WalkReport, WalksFinished
from shelflist_events.work import WorkParked
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.projections.results import unpark

SQL = load_sql(__file__)

SomeWalkFact = TypeVar("SomeWalkFact", bound=WalkFact)


@projects(ScanStarted)
async def open_runs(batch: Batch, facts: Sequence[ScanStarted]) -> None:
    runs = [{"position": batch.positions[fact.id], "fact": fact} for fact in facts]
    await batch.db.execute(SQL["open_runs"], runs=runs)
    batch.subjects["run"].update(fact.id for fact in facts)
    for library_id in {fact.library_id for fact in facts if not fact.folder}:
        await unpark(batch, library_id)


@projects(WalksFinished)
async def finish_runs(batch: Batch, facts: Sequence[WalksFinished]) -> None:
    for fact in facts:
        for outcome in fact.outcomes:
            report = outcome.value or WalkReport(problem=outcome.error)
            await finish_run(batch, fact, outcome.subject_id, report)


@projects(WorkParked)
async def fail_runs(batch: Batch, facts: Sequence[WorkParked]) -> None:
    for fact in facts:
        for outcome in fact.outcomes if fact.job == WALK.name else ():
            problem = f"The walk failed: {outcome.error}. Nothing was removed. Scan again."
            await finish_run(batch, fact, outcome.subject_id, WalkReport(problem=problem))


async def finish_run(batch: Batch, fact: Fact, run_id: UUID, report: WalkReport) -> None:
    position = batch.positions[fact.id]
    await batch.db.execute(
        SQL["finish_run"], id=run_id, at=fact.at, position=position, report=report
    )
    batch.subjects["run"].add(run_id)


async def of_open_runs(
    batch: Batch, facts: Sequence[SomeWalkFact]
) -> list[tuple[SomeWalkFact, UUID]]:
    """Return each fact with its directory, leaving out those of a run that has ended."""
    run_ids = {fact.run_id for fact in facts}
    directories = await batch.db.value(dict[UUID, UUID], SQL["open_directories"], ids=run_ids)
    return [(fact, directories[fact.run_id]) for fact in facts if fact.run_id in directories]
