"""The handler of walk orders."""

import os
import posixpath
from collections.abc import AsyncIterator
from functools import partial
from itertools import takewhile

import structlog
from msgspec.structs import replace

from shelflist_events.base import Fact, Outcome
from shelflist_events.text import decode_path
from shelflist_events.walks import WalkReport, WalksFinished, WalkSpec
from shelflist_events.work import Order
from shelflist_naming.library import needs_its_neighbours
from shelflist_runtime.context import Context
from shelflist_scanner import guards
from shelflist_scanner.crew import Crew, StalledError
from shelflist_scanner.known import read_holdings
from shelflist_scanner.listing import NO_ANSWER
from shelflist_scanner.shelves import LEDGER_FOLDER
from shelflist_scanner.tracking import Tracker
from shelflist_scanner.walk import Walk

log = structlog.get_logger()


async def walk_directory(context: Context, order: Order[WalkSpec]) -> AsyncIterator[Fact]:
    (task,) = order.tasks
    run_id, spec = task.subject_id, task.spec
    read = partial(read_holdings, context.catalog, spec.directory_id, run_id)
    # An earlier attempt may have left facts in the log, or a crash have undone the run's start.
    # A webhook does not wait for the first: a second attempt mints the same ids.
    if not (spec.folder and (held := await read()).run_is_open):
        await context.caught_up()
        held = await read()
    report = WalkReport()
    if held.run_is_open:
        with Crew(context.settings.walk_timeout_s) as crew:
            try:
                spec = replace(spec, folder=await _folder_to_walk(crew, spec))
            except StalledError:
                report = WalkReport(problem=guards.offline(spec.root, NO_ANSWER), offline=True)
            else:
                tracker = Tracker(
                    context.catalog, crew, context.node, order.library_id, run_id, spec
                )
                walk = Walk(context.catalog, crew, tracker, run_id, spec, held)
                async for fact in walk.facts(context.settings.data):
                    yield fact
                report = walk.report
        _log(spec, report)
    yield WalksFinished(outcomes=[Outcome(run_id, task.input_key, report)])


async def _folder_to_walk(crew: Crew, spec: WalkSpec) -> str:
    """Widen a request for a file, or for what only serves other files, to the folder around it."""
    if not (folder := spec.folder):
        return ""
    (is_file,) = (await crew.map(os.path.isfile, [decode_path(f"{spec.root}/{folder}")])).values()
    names = (posixpath.dirname(folder) if is_file else folder).split("/")
    return "/".join(takewhile(_stands_alone, names))


def _stands_alone(name: str) -> bool:
    return name != LEDGER_FOLDER and not needs_its_neighbours(decode_path(name))


def _log(spec: WalkSpec, report: WalkReport) -> None:
    if report.problem:
        log.warning("incomplete walk", library=spec.library, cause=report.problem)
    else:
        counts = {"files": report.files, "changed": report.changed, "removed": report.removed}
        log.info("walk complete", library=spec.library, folder=spec.folder, **counts)
