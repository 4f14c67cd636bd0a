"""A first walk with 1 ms of latency on each filesystem call: eight workers against one.

python -m benchmarks.slow_volume FOLDER_OF_SHOWS
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from shelflist_cli.embedded.instance import use_instance
from shelflist_cli.session import PROJECTOR
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.settings import Settings
from shelflist_scanner import contents, listing, runs
from shelflist_scanner.crew import MAX_WORKERS, Crew
from tests.support.instance import Instance

LATENCY_S = 0.001
TARGET = 6


def slow(call):
    def delayed(*arguments):
        time.sleep(LATENCY_S)
        return call(*arguments)

    return delayed


class SlowEntry:
    def __init__(self, entry: os.DirEntry) -> None:
        self.name, self.is_dir, self.is_symlink = entry.name, entry.is_dir, entry.is_symlink
        self.stat = slow(entry.stat)


@contextmanager
def slow_scandir(path: str):
    with slow(os.scandir)(path) as entries:
        yield map(SlowEntry, entries)


def walk_seconds(root: Path, workers: int) -> float:
    async def scan(settings: Settings) -> float:
        async with Instance(settings) as instance:
            instance.services["projector"] = asyncio.create_task(asyncio.Event().wait())
            (run,) = await instance.scan(shows=root)
            return (run.finished_at - run.started_at).total_seconds()

    calls = {name: slow(getattr(os, name)) for name in ("open", "fstat", "read", "close")}
    slow_os = SimpleNamespace(**vars(os) | calls | {"scandir": slow_scandir})
    with (
        tempfile.TemporaryDirectory() as data,
        use_instance(Path(data), None, None, PROJECTOR) as servers,
        patch.object(listing, "os", slow_os),
        patch.object(contents, "os", slow_os),
        patch.object(runs, "Crew", partial(Crew, max_workers=workers)),
    ):
        urls = {"nats_url": servers.nats_url, "database_url": servers.database_url}
        return asyncio.run(scan(Settings(data=Path(data), watch=False, **urls)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    root = parser.parse_args().root
    configure_logs("warning")
    one, eight = walk_seconds(root, 1), walk_seconds(root, MAX_WORKERS)
    print(f"one worker {one:.1f} s, eight {eight:.1f} s: {one / eight:.1f} times (target {TARGET})")
    return int(one / eight < TARGET)


if __name__ == "__main__":
    sys.exit(main())
