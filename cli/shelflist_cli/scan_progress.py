"""A scan's progress, as bars on a terminal and plain lines otherwise, and its problems."""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence, Set
from contextlib import asynccontextmanager
from uuid import UUID

from shelflist_catalog.libraries import Run
from shelflist_catalog.status import LibraryStatus
from shelflist_catalog.work import PARKED, count_gaps
from shelflist_cli.terminal import counted, say, warn
from shelflist_events.registry import jobs_through
from shelflist_events.work import Stage
from shelflist_runtime.context import Context
from shelflist_runtime.errors import IncompleteWalkError
from shelflist_runtime.tasks import stop_tasks

_WHY_PARKED = "parked until the next scan. `shelflist dead list` says why."


def report_problems(runs: Sequence[Run]) -> int:
    """Say why any walk was incomplete, and return the exit status."""
    problems = [run.report.problem for run in runs if run.report and run.report.problem]
    for problem in dict.fromkeys(problems):
        warn(problem)
    return IncompleteWalkError.exit_status if problems else 0


def report_undone(libraries: Iterable[LibraryStatus]) -> None:
    """Say what is held up, once for each job and reason."""
    undone = Counter[tuple[str, str]]()
    for blocked in (blocked for library in libraries for blocked in library.blocked):
        reason = _WHY_PARKED if blocked.reason == PARKED else blocked.reason
        undone[blocked.job, reason] += blocked.count
    for (job, reason), count in undone.items():
        warn(f"{counted(count, f'{job} task')} left undone: {reason}")


@asynccontextmanager
async def showing_progress(
    context: Context, library_ids: Set[UUID], stage: Stage
) -> AsyncIterator[None]:
    show = _bars if sys.stdout.isatty() else _lines
    showing = asyncio.create_task(show(context, library_ids, stage))
    try:
        yield
    finally:
        await stop_tasks(showing)


async def _left(context: Context, library_ids: Set[UUID], stage: Stage) -> Counter[str]:
    gaps = await count_gaps(context.catalog)
    owed = [gap for gap in gaps if gap.library_id in library_ids and not gap.blocked]
    return +Counter(
        {job: sum(it.count for it in owed if it.job == job) for job in jobs_through(stage)}
    )


async def _lines(context: Context, library_ids: Set[UUID], stage: Stage) -> None:
    shown, pause_s = Counter[str](), 1.0
    say(f"scanning until {stage}")
    while True:
        await asyncio.sleep(pause_s)
        pause_s = min(pause_s * 2, 10)
        if (left := await _left(context, library_ids, stage)) and left != shown:
            say("left to do: " + ", ".join(f"{job} {count}" for job, count in left.items()))
            shown = left


async def _bars(context: Context, library_ids: Set[UUID], stage: Stage) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    before, done = Counter[str](), Counter[str]()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, transient=True, auto_refresh=False) as bars:
        rows = {job: bars.add_task(job, visible=False) for job in jobs_through(stage)}
        while True:
            left = await _left(context, library_ids, stage)
            done += before - left
            for job in left | done:
                bars.update(
                    rows[job], completed=done[job], total=done[job] + left[job], visible=True
                )
            bars.refresh()
            before = left
            await asyncio.sleep(0.25)
