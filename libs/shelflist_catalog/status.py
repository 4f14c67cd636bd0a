"""The state of the libraries, as `status` and the API report it."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from shelflist_catalog.conditions import read_conditions
from shelflist_catalog.database import Queries
from shelflist_catalog.enrichment import ProviderStatus, read_providers
from shelflist_catalog.libraries import Directory, Library, read_libraries, read_nodes
from shelflist_catalog.parked import Selection, read_parked
from shelflist_catalog.progress import Progress, read_halt
from shelflist_catalog.sql import load_sql
from shelflist_catalog.work import PARKED, FailureCount, GapCount, count_failures, count_gaps
from shelflist_events.base import Record
from shelflist_events.controls import PAUSED
from shelflist_events.items import LibraryType
from shelflist_events.registry import JOBS
from shelflist_events.walks import WalkReport
from shelflist_events.work import Stage

SQL = load_sql(__file__)

_PHASES: dict[Stage, str] = {
    "listed": "Scanning",
    "probed": "Probing",
    "analyzed": "Analyzing",
    "enriched": "Enriching",
}


class _Report(Record, frozen=True, omit_defaults=False, rename="camel"):
    pass


class Blocked(_Report, frozen=True):
    job: str
    count: int
    reason: str


class LibraryStatus(_Report, frozen=True):
    name: str
    id: UUID
    type: LibraryType
    phase: str
    titles: int
    unidentified: int
    waiting: int
    gaps: dict[str, int]  # By job; a job that owes nothing is left out.
    failed: dict[str, int]
    blocked: list[Blocked]
    removed_last_sweep: int
    held_back: int
    problems: list[str]
    conditions: dict[str, str]
    directories: list[Directory]


class SkippedFact(_Report, frozen=True):
    position: int
    subject: str
    reason: str


class LogStatus(_Report, frozen=True):
    facts: int
    bytes: int
    skipped: list[SkippedFact]  # The latest.
    halted: str | None


class Status(_Report, frozen=True):
    libraries: list[LibraryStatus]
    log: LogStatus
    dead: int
    nodes: list[str]
    conditions: dict[str, str]
    providers: list[ProviderStatus]


class _Titles(Record, frozen=True):
    titles: int = 0
    unidentified: int = 0
    waiting: int = 0


async def read_status(catalog: Queries, progress: Progress) -> Status:
    gaps, failures = await count_gaps(catalog), await count_failures(catalog)
    titles = await catalog.value(dict[UUID, _Titles], SQL["titles"])
    libraries = [
        _library_status(
            library,
            titles.get(library.id, _Titles()),
            [gap for gap in gaps if gap.library_id == library.id],
            [failure for failure in failures if failure.library_id == library.id],
            await read_conditions(catalog, library.id),
            [
                Blocked(gap.job, gap.count, await _why_blocked(catalog, gap))
                for gap in gaps
                if gap.library_id == library.id and gap.blocked not in (None, PAUSED)
            ],
        )
        for library in await read_libraries(catalog)
    ]
    skipped = await catalog.rows(SkippedFact, SQL["skipped"])
    log = LogStatus(progress.position, progress.log_bytes, skipped, await read_halt(catalog))
    dead = sum(gap.count for gap in gaps if gap.blocked == PARKED)
    return Status(
        libraries,
        log,
        dead,
        await read_nodes(catalog),
        await read_conditions(catalog, None),
        await read_providers(catalog),
    )


async def _why_blocked(catalog: Queries, gap: GapCount) -> str:
    if gap.blocked != PARKED:
        return gap.blocked or ""
    latest = await read_parked(catalog, Selection(library_id=gap.library_id, job=gap.job), limit=1)
    cause = "".join(f" (latest: {task.reason.rstrip('.')})" for task in latest)
    return f"{PARKED}{cause}. See `shelflist dead list`."


def _library_status(
    library: Library,
    titles: _Titles,
    gaps: Sequence[GapCount],
    failures: Sequence[FailureCount],
    conditions: dict[str, str],
    blocked: list[Blocked],
) -> LibraryStatus:
    latest = [
        it.last_run.report for it in library.directories if it.last_run and it.last_run.report
    ]
    owed = Counter[str]()
    for gap in gaps:
        owed[gap.job] += gap.count
    return LibraryStatus(
        name=library.name,
        id=library.id,
        type=library.type,
        phase=_phase(library, gaps),
        titles=titles.titles,
        unidentified=titles.unidentified,
        waiting=titles.waiting,
        gaps=dict(owed),
        failed={failure.job: failure.count for failure in failures},
        blocked=blocked,
        removed_last_sweep=sum(report.removed for report in latest),
        held_back=sum(report.held_back for report in open_problems(library)),
        problems=list(dict.fromkeys(report.problem or "" for report in open_problems(library))),
        conditions=conditions,
        directories=library.directories,
    )


def open_problems(library: Library) -> list[WalkReport]:
    """A full walk's problem stands until the next full walk, whatever was scanned since."""
    runs = {
        run.id: run for it in library.directories for run in (it.last_full_run, it.last_run) if run
    }
    return [run.report for run in runs.values() if run.report and run.report.problem]


def _phase(library: Library, gaps: Sequence[GapCount]) -> str:
    if library.state == "departing":
        return "Departing"
    if any(directory.walking for directory in library.directories):
        return _PHASES["listed"]
    if problems := open_problems(library):
        return "Offline" if any(report.offline for report in problems) else "Incomplete"
    stages = {JOBS[gap.job].stage for gap in gaps if not gap.blocked and gap.job in JOBS}
    at_rest = "Paused" if any(gap.blocked == PAUSED for gap in gaps) else "Ready"
    return next((phase for stage, phase in _PHASES.items() if stage in stages), at_rest)
