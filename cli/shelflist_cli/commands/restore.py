"""Bring a backup back into an empty instance, with the same ids and edits.

It reads no media. If the media is now at other paths, go on with `shelflist library move`.
"""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import BinaryIO

from shelflist_cli.backups.archive import is_backup, read_parts
from shelflist_cli.backups.restoring import examine, restore
from shelflist_cli.session import in_session
from shelflist_cli.terminal import counted, say, warn
from shelflist_runtime.errors import ShelflistError, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="what `shelflist backup` wrote")


def run(arguments: argparse.Namespace) -> int:
    path = Path(os.path.expanduser(arguments.file))
    with _open(path) as file:
        contents = examine(read_parts(file, path), path)
        advice = in_session(arguments, [], partial(restore, contents, read_parts(file, path)))
    facts, answers = (counted(contents.counts[kind], kind) for kind in ("fact", "answer"))
    say(f"restored {facts} and {answers}, as of {contents.origin.taken_at:%Y-%m-%d %H:%M} UTC")
    for line in advice:
        warn(line)
    return 0


def _open(path: Path) -> BinaryIO:
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a regular file. Name what `shelflist backup` wrote.")
        if not is_backup(path):
            raise ShelflistError(
                f"{path} is damaged, or is not a Shelflist backup. Name what `shelflist backup` "
                "wrote, without unpacking it."
            )
        return path.open("rb")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
