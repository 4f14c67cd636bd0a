"""Fill in what is missing, or redo an item or a library.

Redoing covers sidecars, local art, analysis, segments and provider data. Old values stay until
new ones replace them, and edits stay for good.
"""

import argparse
from functools import partial

from shelflist_actions.items import find_item, label
from shelflist_actions.refreshes import fill_gaps, refresh_item, refresh_libraries
from shelflist_actions.scans import choose_libraries, wait_for_stage
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.status import read_status
from shelflist_cli.scan_progress import report_problems, report_undone, showing_progress
from shelflist_cli.session import PIPELINE, in_session
from shelflist_cli.terminal import say
from shelflist_events.work import STAGES
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("item", nargs="?", metavar="ITEM", help="redo this id, path or title")
    parser.add_argument("--library", metavar="NAME", help="only this library")
    parser.add_argument(
        "--force", action="store_true", help="redo the library that --library names"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.force and not (arguments.library or arguments.item):
        raise UsageError("--force redoes all work on a library. Name it with --library.")
    return in_session(arguments, PIPELINE, partial(_refresh, arguments))


async def _refresh(arguments: argparse.Namespace, context: Context) -> int:
    await context.caught_up()
    libraries = choose_libraries(await read_libraries(context.catalog), arguments.library)
    what = ", ".join(library.name for library in libraries) or "nothing"
    if arguments.item:
        item = await find_item(context.catalog, arguments.item)
        libraries = [library for library in libraries if library.id == item.library_id]
        what, run_ids = label(item), await refresh_item(context, item.id)
    elif arguments.force:
        run_ids = await refresh_libraries(context, libraries)
    else:
        run_ids = await fill_gaps(context, libraries)
    library_ids = {library.id for library in libraries}
    async with showing_progress(context, library_ids, STAGES[-1]):
        runs = await wait_for_stage(context, run_ids, STAGES[-1], library_ids)
    status = await read_status(context.catalog, await context.catalog_built())
    report_undone(library for library in status.libraries if library.id in library_ids)
    exit_status = report_problems(runs)
    say(f"refreshed {what}")
    return exit_status
