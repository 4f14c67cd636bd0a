from collections.abc import Sequence

from shelflist_catalog.sql import load_sql
from shelflist_events.dismissals import WorkDismissed
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(WorkDismissed)
async def dismiss(batch: Batch, facts: Sequence[WorkDismissed]) -> None:
    for fact in facts:
        await batch.db.execute(SQL["dismiss"], job=fact.job, ids=set(fact.subject_ids))
        batch.answered[fact.job].update(fact.subject_ids)
        batch.changed_files.update(fact.subject_ids)
