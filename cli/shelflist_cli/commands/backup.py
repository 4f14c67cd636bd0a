"""Write the log, the providers' answers and the settings to one file.

The instance may go on running. The file holds secrets, and only its owner can read it.
"""

import argparse
import os
from collections import Counter
from functools import partial
from pathlib import Path

from shelflist_cli.backups.archive import is_backup, writing
from shelflist_cli.backups.taking import parts_of
from shelflist_cli.session import in_session
from shelflist_cli.terminal import counted, say
from shelflist_runtime.context import Context
from shelflist_runtime.errors import ShelflistError, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an earlier backup is replaced")


def run(arguments: argparse.Namespace) -> int:
    path = Path(os.path.realpath(os.path.expanduser(arguments.file)))
    counts = in_session(arguments, [], partial(_back_up, path))
    facts, answers = counted(counts["fact"], "fact"), counted(counts["answer"], "answer")
    say(f"backed up {facts} and {answers} to {path}")
    return 0


async def _back_up(path: Path, context: Context) -> Counter[str]:
    counts = Counter[str]()
    try:
        if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
            raise UsageError(f"{path} exists and is not a backup, so it stays. Name a new file.")
        with writing(path) as add:
            async for part in parts_of(context):
                add(part)
                counts[part.kind] += 1
    except TimeoutError:  # It is an OSError too, but the bus's.
        raise
    except OSError as error:
        raise ShelflistError(
            f"Cannot write {path}: {error.strerror}. No backup was made. Choose another place."
        ) from error
    return counts
