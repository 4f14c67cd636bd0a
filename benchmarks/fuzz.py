"""A seeded fuzzer for the parsers written here: names, NFO repair, `.liken` and webhooks.

python -m benchmarks.fuzz [--seed 1] [--seconds 30]

Each input must give a storable record or a refusal, within 2 CPU seconds and 1 GB.
"""

import argparse
import os
import random
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from shelflist_events.text import encode_path
from shelflist_gateway.webhooks.paths import local_folder
from shelflist_gateway.webhooks.payloads import folders_to_rescan
from shelflist_media.errors import BadMediaError
from shelflist_naming.library import place_files
from shelflist_runtime.errors import UsageError
from tests.naming.tables import CASES, volumes
from tests.naming.trees import tree
from tests.sidecars.test_damage import READERS, SPLINTERS, damaged
from tests.webhooks.test_payloads import ARTIST, MAPPINGS, SERIES, event, moved

CPU_LIMIT_S = 2
MEMORY_LIMIT = 1 << 30
INT32 = 2**31

VOLUMES = [(table.stem, list(it)) for table in sorted(CASES.glob("*.txt")) for it in volumes(table)]
WEBHOOKS = [
    b'{"path": "/tv/Lab/Season 01/"}',
    event("Download", ARTIST, deletedFiles=[{"path": "D:\\Music\\a.mp3"}]),
    event("Rename", SERIES, renamedEpisodeFiles=moved("/tv/Old/a.mkv", "/tv/Lab/a.mkv")),
]


def mutated(contents: bytes, dice: random.Random, longest: int) -> bytes:
    """Damage it, or repeat a piece until the whole is as large as anyone may send."""
    if dice.random() < 0.97:
        return damaged(contents, dice)[:longest]
    start = dice.randrange(len(contents) + 1)
    piece = contents[start : start + dice.randint(1, 12)] or dice.choice(SPLINTERS)
    times = dice.choice([10, 1000, longest]) // len(piece)
    return contents[:start] + (piece * times)[: max(longest - len(contents), 0)] + contents[start:]


def names(dice: random.Random) -> Callable[[], object]:
    def name(text: str) -> str:
        raw = mutated(text.encode(), dice, 255) if dice.random() < 0.4 else text.encode()
        return os.fsdecode(raw.replace(b"/", b"").replace(b"\0", b"")) or "x"

    kind, paths = dice.choice(VOLUMES)
    some = dice.sample(paths, min(len(paths), 6))
    paths = sorted({"/".join(map(name, path.split("/"))) for path in some})

    def place() -> object:
        placed = place_files(kind, tree(paths))
        about = [it.item.description for it in placed if it.item]
        numbers = [n for it in placed for n in (it.part, it.disc, it.track)]
        numbers += [n for it in about for n in (it.year, it.disc)]
        assert all(abs(number or 0) < INT32 for number in numbers)
        return [(encode_path(it.path), it.item, it.edition, it.language) for it in placed]

    place.given = paths
    return place


def sidecars(dice: random.Random) -> Callable[[], object]:
    text, reader = dice.choice(list(READERS.values()))

    def read() -> object:
        return reader(read.given)

    read.given = mutated(text.encode(), dice, 2 << 20)
    return read


def webhooks(dice: random.Random) -> Callable[[], object]:
    def read() -> object:
        folders = folders_to_rescan(read.given)
        return [encode_path(str(local_folder(folder, MAPPINGS))) for folder in folders]

    read.given = mutated(dice.choice(WEBHOOKS), dice, 1_000_000)
    return read


def too_slow(_signal: int, _frame: object) -> None:
    raise KeyboardInterrupt(f"over {CPU_LIMIT_S} CPU seconds")  # No parser catches this one.


def fuzz(target: Callable, seed: int, seconds: float) -> int:
    deadline, count, failures = time.process_time() + seconds, 0, 0
    while time.process_time() < deadline:
        count += 1
        parse = target(random.Random(f"{seed} {count}"))
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_LIMIT_S)
        try:
            with suppress(BadMediaError, UsageError):
                assert b"\\u0000" not in msgspec.json.encode(parse()).replace(b"\\\\", b"")
        except (Exception, KeyboardInterrupt) as error:
            failures += 1
            print(f"{target.__name__} {count}: {error!r:.200}\n    {parse.given!r:.600}")
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{target.__name__}: {count} inputs, {failures} failed")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=30, help="of CPU, for each parser")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    signal.signal(signal.SIGVTALRM, too_slow)
    failures = [fuzz(it, arguments.seed, arguments.seconds) for it in (names, sidecars, webhooks)]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
