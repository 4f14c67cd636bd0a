"""List, add, move or remove libraries."""

import argparse
import json
from collections.abc import Set
from functools import partial
from typing import get_args
from uuid import UUID

import msgspec

from shelflist_actions.libraries import (
    add_library,
    choose_library,
    drop_directory,
    is_configured,
    move_directory,
    remove_library,
)
from shelflist_actions.queues import drop_departed_queues, withdraw_orders
from shelflist_actions.registration import Root
from shelflist_actions.roots import absolute_root
from shelflist_actions.scans import wait_for_stage
from shelflist_catalog.conditions import read_conditions
from shelflist_catalog.departures import open_orders
from shelflist_catalog.libraries import Directory, Library, read_libraries
from shelflist_cli.library_options import check_first_roots
from shelflist_cli.scan_progress import report_problems
from shelflist_cli.session import PIPELINE, PROJECTOR, in_session
from shelflist_cli.terminal import counted, say, say_table, warn
from shelflist_events.departures import DEPARTING
from shelflist_events.items import LibraryType
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

_SCANNER = [*PROJECTOR, ["scanner"]]


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="show each library's roots and schedule")
    listing.add_argument("--json", action="store_true", help="print one JSON list")
    listing.set_defaults(work=_list, hosts=PROJECTOR)

    add = actions.add_parser("add", help="add a folder, and list its files")
    add.add_argument("type", choices=get_args(LibraryType))
    add.add_argument("path", metavar="PATH")
    add.add_argument("--name", help="default: the folder's; an existing library gains a root")
    add.set_defaults(work=_add, hosts=_SCANNER)

    move = actions.add_parser("move", help="say where a library's files are now; ids stay")
    move.add_argument("library", metavar="LIBRARY", help="its name or id")
    move.add_argument("path", metavar="PATH", help="the new root")
    move.add_argument("--from", dest="former", metavar="PATH", help="which root, if it has several")
    move.set_defaults(work=_move, hosts=_SCANNER)

    remove = actions.add_parser("remove", help="delete a library from the catalog; media stays")
    remove.add_argument("library", metavar="LIBRARY", help="its name or id")
    remove.add_argument(
        "--abandon-work", action="store_true", help="do not wait for work that was begun"
    )
    remove.add_argument("--root", metavar="PATH", help="take out only this one of its roots")
    remove.set_defaults(work=_remove, hosts=[*PIPELINE, ["janitor"]])


def run(arguments: argparse.Namespace) -> int:
    roots = [Root(arguments.type, arguments.path)] if arguments.work is _add else []
    check = partial(check_first_roots, roots)
    status: int = in_session(arguments, arguments.hosts, partial(arguments.work, arguments), check)
    return status


async def _list(arguments: argparse.Namespace, context: Context) -> int:
    await context.caught_up(patience_s=1)
    libraries = await read_libraries(context.catalog)
    rows = [
        (it.name, it.type, it.state, it.options.schedule or "never", home.node, home.root, it.id)
        for it in libraries
        for home in it.directories
    ]
    if arguments.json:
        say(json.dumps(msgspec.to_builtins(libraries)))
    elif rows:
        say_table([("LIBRARY", "TYPE", "STATE", "SCHEDULE", "NODE", "ROOT", "ID"), *rows])
    else:
        say("There is no library yet. Add one, as in `shelflist library add movies PATH`.")
    return 0


async def _add(arguments: argparse.Namespace, context: Context) -> int:
    library, run_ids = await add_library(
        context, Root(arguments.type, arguments.path, arguments.name)
    )
    say(f"{'added to' if run_ids else 'already in'} library {library.name} ({library.id})")
    return await _await_listing(context, run_ids)


async def _move(arguments: argparse.Namespace, context: Context) -> int:
    library = await _chosen(arguments, context)
    directory = _directory(library, arguments.former, context.node)
    run_id = await move_directory(context, directory.id, arguments.path)
    say(f"moved {library.name} from {directory.root}")
    if is_configured(context.settings, directory):
        warn(f"The settings still name {directory.root}. Put the new path in shelflist.toml.")
    return await _await_listing(context, {run_id})


async def _remove(arguments: argparse.Namespace, context: Context) -> int:
    library = await _chosen(arguments, context)
    removed, what = library.directories, library.name
    if arguments.root:
        removed = [_directory(library, arguments.root, context.node)]
        what = removed[0].root
        await drop_directory(context, removed[0].id)
    else:
        await _see_off(context, library, abandon_work=arguments.abandon_work)
    await drop_departed_queues(context)  # A janitor that this command started ends with it.
    say(f"removed {what} from the catalog; its media is untouched")
    for directory in removed:
        if is_configured(context.settings, directory):
            warn(
                f"The settings still name {directory.root}, so the next `up` or `scan` adds it "
                "again. Take it out of shelflist.toml or the SHELFLIST_ variables."
            )
    return 0


async def _see_off(context: Context, library: Library, *, abandon_work: bool) -> None:
    await remove_library(context, library.id)
    if abandon_work:
        await withdraw_orders(context, await open_orders(context.catalog, library.id))
    shown = None

    async def departed() -> bool | None:
        nonlocal shown
        step = (await read_conditions(context.catalog, library.id)).get(DEPARTING)
        if step and step != shown:
            say(f"departing: {(shown := step)}")
        return all(it.id != library.id for it in await read_libraries(context.catalog)) or None

    await context.until(departed)


async def _chosen(arguments: argparse.Namespace, context: Context) -> Library:
    await context.caught_up()
    return choose_library(await read_libraries(context.catalog), arguments.library)


def _directory(library: Library, former: str | None, node: str) -> Directory:
    own = [it for it in library.directories if it.node == node] or library.directories
    fitting = [it for it in own if not former or it.root == absolute_root(former)]
    if len(fitting) != 1:
        roots = ", ".join(it.root for it in own)
        raise UsageError(f"Name one root of {library.name!r}, with --from or --root: {roots}.")
    return fitting[0]


async def _await_listing(context: Context, run_ids: Set[UUID]) -> int:
    runs = await wait_for_stage(context, run_ids, "listed")
    for report in filter(None, (run.report for run in runs)):
        say(f"listed {counted(report.files, 'file')}; `up` or `scan` does the rest")
    return report_problems(runs)
