"""The options that name libraries, and the checks that come before anything is written."""

import argparse
from collections.abc import Sequence
from typing import get_args

from shelflist_actions.registration import Root
from shelflist_actions.roots import absolute_root, check_new_root
from shelflist_events.items import LibraryType
from shelflist_runtime.nodes import is_new_node
from shelflist_runtime.settings import Settings


def add_library_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("libraries (each may be repeated, and is remembered)")
    for kind in get_args(LibraryType):
        group.add_argument(f"--{kind}", action="append", metavar="PATH", help=f"a folder of {kind}")


def check_first_roots(roots: Sequence[Root], settings: Settings) -> None:
    """Once a data directory is in use, a root may be known and merely unmounted."""
    for root in roots if is_new_node(settings) else ():
        if root.path:
            check_new_root(absolute_root(root.path), root.type, [], settings.data)
