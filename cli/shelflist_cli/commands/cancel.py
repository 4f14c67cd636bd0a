"""Cancel the scans that are walking or waiting to walk.

Nothing is removed from the catalog. Files that are already listed are still probed and analyzed.
"""

import argparse
from functools import partial

from shelflist_actions.controls import cancel_scans
from shelflist_actions.scans import choose_libraries
from shelflist_catalog.libraries import read_libraries
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import counted, say
from shelflist_runtime.context import Context


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", metavar="NAME", help="cancel only this library's scans")


def run(arguments: argparse.Namespace) -> int:
    if count := in_session(arguments, PROJECTOR, partial(_cancel, arguments.library)):
        say(f"cancelled {counted(count, 'scan')}")
    else:
        say("No scan is walking. To hold the analysis of listed files, run `shelflist pause`.")
    return 0


async def _cancel(name: str | None, context: Context) -> int:
    libraries = choose_libraries(await read_libraries(context.catalog), name)
    return len(await cancel_scans(context, library_ids={library.id for library in libraries}))
