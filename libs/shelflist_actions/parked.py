"""Trying parked work again, or giving it up."""

from collections import defaultdict
from uuid import UUID

from shelflist_catalog.parked import Selection, read_parked
from shelflist_events.dismissals import WorkDismissed
from shelflist_events.registry import JOBS
from shelflist_events.work import WorkRetried
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

_SUBJECTS_PER_FACT = 5000


async def retry_parked(context: Context, selection: Selection) -> int:
    """Order the tasks again, and return how many there were."""
    return await _decide(context, selection, WorkRetried)


async def dismiss_parked(context: Context, selection: Selection) -> int:
    """End the tasks until their input changes, and return how many there were."""
    return await _decide(context, selection, WorkDismissed)


async def _decide(
    context: Context, selection: Selection, decision: type[WorkRetried | WorkDismissed]
) -> int:
    if selection.job is not None and selection.job not in JOBS:
        raise UsageError(f"There is no job {selection.job!r}. The jobs are: {', '.join(JOBS)}.")
    tasks = await read_parked(context.catalog, selection)
    groups = defaultdict[tuple[UUID | None, str], list[UUID]](list)
    for task in tasks:
        groups[task.library_id, task.job].append(task.subject_id)
    await context.record(
        *(
            decision(library_id=library_id, job=job, subject_ids=ids[at : at + _SUBJECTS_PER_FACT])
            for (library_id, job), ids in groups.items()
            for at in range(0, len(ids), _SUBJECTS_PER_FACT)
        )
    )
    return len(tasks)
