"""List, retry or dismiss parked work.

Work is parked when a passing fault, such as an I/O error, outlasts its retries. Dismissed work
counts as failed until its file changes or is refreshed.
"""

import argparse
import json
from functools import partial
from uuid import UUID

import msgspec

from shelflist_actions.libraries import choose_library
from shelflist_actions.parked import dismiss_parked, retry_parked
from shelflist_actions.scans import wait_for_stage
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.parked import Selection, read_parked
from shelflist_cli.session import PIPELINE, PROJECTOR, in_session
from shelflist_cli.terminal import counted, say, say_table
from shelflist_events.registry import JOBS
from shelflist_events.work import STAGES
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="show each parked task with its reason")
    listing.add_argument("--json", action="store_true", help="print one JSON list")
    listing.set_defaults(work=_list, hosts=PROJECTOR)
    retry = actions.add_parser("retry", help="try again, and wait for the outcome")
    retry.set_defaults(work=_retry, hosts=PIPELINE)
    dismiss = actions.add_parser("dismiss", help="give up until the input changes")
    dismiss.add_argument("--all", action="store_true", help="dismiss all parked work")
    dismiss.set_defaults(work=_dismiss, hosts=PROJECTOR)
    for action in (listing, retry, dismiss):
        action.add_argument("ids", nargs="*", type=UUID, metavar="ID", help="from `dead list`")
        action.add_argument("--library", metavar="NAME", help="only this library")
        action.add_argument("--job", choices=list(JOBS), metavar="JOB", help="only this job")


def run(arguments: argparse.Namespace) -> int:
    in_session(arguments, arguments.hosts, partial(_act, arguments))
    return 0


async def _act(arguments: argparse.Namespace, context: Context) -> None:
    await context.caught_up(patience_s=1)
    libraries = await read_libraries(context.catalog)
    selection = Selection(
        library_id=choose_library(libraries, arguments.library).id if arguments.library else None,
        job=arguments.job,
        subject_ids=frozenset(arguments.ids) or None,
    )
    await arguments.work(arguments, context, selection)


async def _list(arguments: argparse.Namespace, context: Context, selection: Selection) -> None:
    tasks = await read_parked(context.catalog, selection)
    rows = [(it.subject_id, it.job, it.library or "", it.subject, it.reason) for it in tasks]
    if arguments.json:
        say(json.dumps(msgspec.to_builtins(tasks)))
    elif rows:
        say_table([("ID", "JOB", "LIBRARY", "SUBJECT", "REASON"), *rows])
    else:
        say("No work is parked.")


async def _retry(_arguments: argparse.Namespace, context: Context, selection: Selection) -> None:
    tasks = await read_parked(context.catalog, selection)
    say(f"retrying {counted(await retry_parked(context, selection), 'task')}")
    if tasks:
        stage = max((JOBS[task.job].stage for task in tasks), key=STAGES.index)
        await wait_for_stage(
            context, set(), stage, {it.library_id for it in tasks if it.library_id}
        )
        say(f"{len(await read_parked(context.catalog, selection))} parked again")


async def _dismiss(arguments: argparse.Namespace, context: Context, selection: Selection) -> None:
    if selection == Selection() and not arguments.all:
        raise UsageError("Say what to dismiss: ids, --library, --job or --all.")
    say(f"dismissed {counted(await dismiss_parked(context, selection), 'task')}")
