"""Scan libraries, and return when a stage is in the catalog.

Without options it scans every library. With options such as --movies PATH, it scans those folders.
"""

import argparse
import os
import time
from collections.abc import Sequence
from functools import partial
from uuid import UUID

from shelflist_actions.cache import drop_withdrawn_pictures
from shelflist_actions.registration import configured_roots, register, roots_in
from shelflist_actions.scans import choose_libraries, locate, plan_scans, wait_for_stage
from shelflist_catalog.libraries import Library, Run, read_libraries
from shelflist_catalog.status import Status, read_status
from shelflist_cli.library_options import add_library_options, check_first_roots
from shelflist_cli.scan_progress import report_problems, report_undone, showing_progress
from shelflist_cli.session import PIPELINE, in_session
from shelflist_cli.terminal import counted, say, warn
from shelflist_events.controls import PAUSED
from shelflist_events.text import decode_path
from shelflist_events.work import STAGES
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    add_library_options(parser)
    parser.add_argument("--library", metavar="NAME", help="scan only this library")
    parser.add_argument("--folder", metavar="PATH", help="scan only this folder of a library")
    parser.add_argument(
        "--until",
        choices=STAGES,
        default=STAGES[-1],
        help="the stage to wait for (default: %(default)s)",
    )
    parser.add_argument(
        "--accept-removals",
        action="store_true",
        help="confirm that over half of the files were deleted",
    )


def run(arguments: argparse.Namespace) -> int:
    check = partial(check_first_roots, roots_in(vars(arguments)))
    return in_session(arguments, PIPELINE, partial(_scan, arguments, time.monotonic()), check)


async def _scan(arguments: argparse.Namespace, started: float, context: Context) -> int:
    run_ids, library_ids = await _start(arguments, context)
    async with showing_progress(context, library_ids, arguments.until):
        runs = await wait_for_stage(context, run_ids, arguments.until)
    await drop_withdrawn_pictures(context)  # Without `up`, no janitor would.
    status = await read_status(context.catalog, await context.catalog_built())
    exit_status = report_problems(runs)
    cancelled = any(run.report and run.report.cancelled for run in runs)
    verdict = "cancelled" if cancelled else "incomplete" if exit_status else "complete"
    _summarize(status, runs, verdict, time.monotonic() - started)
    return exit_status


async def _start(arguments: argparse.Namespace, context: Context) -> tuple[set[UUID], set[UUID]]:
    flagged = roots_in(vars(arguments))
    registered = await register(context, flagged + configured_roots(context.settings))
    libraries = choose_libraries(await read_libraries(context.catalog), arguments.library)
    if not libraries:
        raise UsageError("There is no library yet. Name one, as in `shelflist scan --movies PATH`.")
    folder = arguments.folder and _absolute(arguments.folder, libraries)
    scans = plan_scans(libraries, folder=folder, accept_removals=arguments.accept_removals)
    if flagged and not (arguments.library or folder):
        scans = [it for it in scans if it.directory_id in registered.directory_ids[: len(flagged)]]
    first_runs = {} if arguments.accept_removals else registered.first_runs
    await context.record(*(scan for scan in scans if scan.directory_id not in first_runs))
    run_ids = {first_runs.get(scan.directory_id, scan.id) for scan in scans}
    return run_ids, {scan.library_id for scan in scans if scan.library_id}


def _absolute(folder: str, libraries: Sequence[Library]) -> str:
    """Read a relative path from the working directory, or else from a library's root."""
    roots = [decode_path(it.root) for library in libraries for it in library.directories]
    for path in (os.path.abspath(folder), os.path.realpath(folder)):
        if locate(libraries, path):
            return path
    under_roots = [os.path.join(root, folder) for root in roots]
    only = under_roots[0] if len(roots) == 1 else os.path.abspath(folder)
    return next(filter(os.path.lexists, under_roots), only)


def _summarize(status: Status, runs: Sequence[Run], verdict: str, seconds: float) -> None:
    libraries = [it for it in status.libraries if it.id in {run.library_id for run in runs}]
    reports = [run.report for run in runs if run.report]
    if failed := sum(max(library.failed.values(), default=0) for library in libraries):
        warn(f"{counted(failed, 'file')} could not be read. `shelflist export` gives each `error`.")
    report_undone(libraries)
    if paused := status.conditions.get(PAUSED):
        warn(paused)
    say(
        f"scan {verdict}: {sum(it.titles for it in libraries)} titles"
        f" from {sum(it.folders for it in reports)} folders,"
        f" {sum(it.unidentified for it in libraries)} unidentified,"
        f" {sum(it.removed for it in reports)} removed, in {seconds:.1f} s"
    )
