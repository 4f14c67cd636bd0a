"""Find the files in this node's cache that nothing refers to."""

import argparse
from functools import partial

from shelflist_actions.cache import sweep_cache
from shelflist_cli.session import PROJECTOR, in_session
from shelflist_cli.terminal import say
from shelflist_runtime.errors import ShelflistError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", required=True, metavar="ACTION")
    sweep = actions.add_parser("sweep", help="say what deleting them would free")
    sweep.add_argument("--delete", action="store_true", help="really delete them")


def run(arguments: argparse.Namespace) -> int:
    try:
        freed = in_session(arguments, PROJECTOR, partial(sweep_cache, delete=arguments.delete))
    except PermissionError as error:
        raise ShelflistError(
            f"Cannot delete {error.filename} from the cache: {error.strerror}. "
            "Run this as the user who owns the data directory."
        ) from error
    say(f"freed {freed}" if arguments.delete else f"dry run: --delete would free {freed}")
    return 0
