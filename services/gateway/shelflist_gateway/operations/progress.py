"""How far each job and stage has got, and how long the rest should take."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from shelflist_catalog.libraries import Library
from shelflist_catalog.tallies import Answered
from shelflist_catalog.work import GapCount
from shelflist_events.registry import JOBS
from shelflist_events.walks import WALK
from shelflist_events.work import STAGES, Stage

KEPT_S = 600
PACE_OVER_S = 180
UNWATCHED_S = 90  # After a hole this long, what came before says nothing of the pace.


class Count(NamedTuple):
    done: int = 0
    failed: int = 0
    waiting: int = 0
    held: int = 0  # Parked, paused or blocked.

    @property
    def ended(self) -> int:
        return self.done + self.failed


class Sample(NamedTuple):
    at: float
    jobs: Mapping[str, Count]
    lag_facts: int

    def of_stage(self, stage: Stage) -> Count:
        counts = [count for name, count in self.jobs.items() if JOBS[name].stage == stage]
        return Count(*map(sum, zip(*counts, strict=True)))


class Line(NamedTuple):
    """A stage, or one of its jobs."""

    name: str
    tasks: Count
    seconds_left: float | None
    jobs: Sequence["Line"] = ()

    @property
    def is_underestimate(self) -> bool:
        return any(job.tasks.waiting and job.seconds_left is None for job in self.jobs)


def count_jobs(
    answered: Mapping[str, Answered], gaps: Sequence[GapCount], libraries: Sequence[Library]
) -> dict[str, Count]:
    def count(job: str) -> Count:
        own, ended = [gap for gap in gaps if gap.job == job], answered.get(job, Answered())
        waiting = sum(gap.count for gap in own if not gap.blocked)
        return Count(ended.done, ended.failed, waiting, sum(gap.count for gap in own) - waiting)

    return {job: count(job) for job in JOBS} | {WALK.name: _count_directories(libraries)}


def _count_directories(libraries: Sequence[Library]) -> Count:
    directories = [it for library in libraries for it in library.directories]
    reports = [it.last_run.report for it in directories if it.last_run and not it.walking]
    failed = sum(bool(report and report.problem) for report in reports)
    return Count(len(reports) - failed, failed, sum(it.walking for it in directories))


class History:
    """The samples taken while somebody has been watching."""

    def __init__(self) -> None:
        self.samples = deque[Sample]()

    def add(self, sample: Sample) -> None:
        if self.samples and sample.at - self.samples[-1].at > UNWATCHED_S:
            self.samples.clear()
        self.samples.append(sample)
        while sample.at - self.samples[0].at > KEPT_S:
            self.samples.popleft()

    def stages(self) -> list[Line]:
        return list(map(self._stage, STAGES))

    def _stage(self, stage: Stage) -> Line:
        now = self.samples[-1]
        jobs = [
            Line(name, count, self._seconds_left(name))
            for name, count in now.jobs.items()
            if JOBS[name].stage == stage and any(count)
        ]
        longest = max(filter(None, (job.seconds_left for job in jobs)), default=None)
        return Line(stage, now.of_stage(stage), longest, jobs)

    def _seconds_left(self, job: str) -> float | None:
        """Go by the pace since the job last stood still. Walks differ too much in size for that."""
        now = self.samples[-1]
        recent = [it for it in self.samples if now.at - it.at <= PACE_OVER_S]
        least = min(it.jobs[job].ended for it in recent)
        moving = list(takewhile(lambda it: it.jobs[job].ended > least, reversed(recent)))
        if job == WALK.name or not (moving and now.jobs[job].waiting):
            return None
        elapsed = now.at - recent[-len(moving) - 1].at
        return now.jobs[job].waiting * elapsed / (now.jobs[job].ended - least)
