from collections.abc import Sequence

from shelflist_events.conditions import ConditionChanged
from shelflist_events.controls import HEAVY_STAGE, PAUSED, AnalysisSwitched, ScansCancelled
from shelflist_events.registry import JOBS
from shelflist_events.walks import WalkReport
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.projections.conditions import change_conditions
from shelflist_projector.projections.runs import finish_run

_CANCELLED = WalkReport(
    cancelled=True,
    problem="The scan was cancelled. What it had listed stays in the catalog. Scan again to go on.",
)
_WHILE_PAUSED = "Analysis waits for `shelflist resume`. Listing, probing and enrichment go on."


@projects(ScansCancelled)
async def cancel_runs(batch: Batch, facts: Sequence[ScansCancelled]) -> None:
    for fact in facts:
        for run_id in fact.run_ids:
            await finish_run(batch, fact, run_id, _CANCELLED)


@projects(AnalysisSwitched)
async def switch_analysis(batch: Batch, facts: Sequence[AnalysisSwitched]) -> None:
    message = _WHILE_PAUSED if facts[-1].paused else None
    await change_conditions(batch, [ConditionChanged(topic=PAUSED, message=message)])
    batch.recount(job for job in JOBS.values() if job.stage == HEAVY_STAGE)
