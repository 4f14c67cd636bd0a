"""Intro and outro detection: its accuracy, its CPU and memory, and how they grow.

python -m benchmarks.segments SEASONS --scorer score_segments.py [--longest 200]

SEASONS is a folder that make_seasons.py wrote. Accuracy is scored on what `shelflist scan` and
`shelflist export` give. Cost is that of the two jobs' functions, run here in one process until
a season is done, so that other analysis stays out of it. Growth is measured on synthetic seasons.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from uuid import uuid4

from msgspec.structs import replace

from shelflist_events.segments import FINGERPRINT, FingerprintSpec
from shelflist_events.video import Chapter
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_segments.inventory import EpisodeFile, Inventory, Track
from shelflist_segments.listening import fingerprint_file
from shelflist_segments.reading import read_season
from tests.segments.sounds import usual_episode, write_episode

LEAST_WITHIN_1S, MOST_EDGE_MS, MOST_CPU_S, MOST_MB, MOST_GROWTH = 0.98, 150, 0.5, 300, 1.5


def score(seasons, scorer, folder):
    def shelflist(*arguments):
        command = [sys.executable, "-m", "shelflist_cli", *arguments, "--data", folder / "data"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    shelflist("scan", "--shows", seasons / "shows", "--until", "analyzed")
    (folder / "export.jsonl").write_bytes(shelflist("export"))
    command = [
        sys.executable,
        scorer,
        seasons / "truth.jsonl",
        folder / "export.jsonl",
        "--verbose",
    ]
    *table, figures = subprocess.check_output(command, text=True).splitlines()
    print("\n".join(table))
    return json.loads(figures)


def chapter(entry):
    tick_ms = entry["time_base"] * 1000
    return Chapter(start_ms=int(entry["start"] * tick_ms), end_ms=int(entry["end"] * tick_ms))


def described(path, episodes):
    with open_container(str(path)) as container:
        return EpisodeFile(
            id=uuid4(),
            episodes=tuple(episodes),
            duration_ms=container.duration // 1000,
            tracks=tuple(Track(stream.index) for stream in container.streams.audio),
            chapters=tuple(map(chapter, container.chapters())),
        )


def cpu_seconds_for(season, cache):
    """Run one season's chain. `season` maps each file to the episodes that it holds."""
    by_path = {path: described(path, episodes) for path, episodes in season.items()}
    paths = {file.id: path for path, file in by_path.items()}
    files = {file.id: file for file in by_path.values()}
    started = time.process_time()
    while requests := read_season(
        "", Inventory(files=tuple(files.values())), cache
    ).report.requests:
        for request in requests:
            file = files[request.file_id]
            spec = FingerprintSpec(
                node="",
                location="",
                request=request,
                earlier_key=file.fingerprint_key,
                earlier=file.excerpts,
            )
            files[file.id] = replace(
                file,
                excerpts=tuple(fingerprint_file(str(paths[file.id]), spec, cache)),
                fingerprint_key=f"{FINGERPRINT.version}:{request.audio}:",
            )
    return time.process_time() - started


def cost(seasons, cache):
    by_kind = defaultdict(lambda: defaultdict(list))
    rows = list(map(json.loads, (seasons / "truth.jsonl").read_text().splitlines()))
    for row in rows:
        by_kind[row["kind"]][seasons / "shows" / row["path"]].append(row["episode"])
    seconds = sum(cpu_seconds_for(season, cache) for season in by_kind.values()) / len(rows)
    kilobytes = sum(it.stat().st_size for it in cache.artifacts.glob("*/*")) / 1000 / len(rows)
    print(f"{seconds:.3f} CPU s and {kilobytes:.0f} kB of fingerprints per episode")
    return seconds


def growth(longest, folder, cache):
    """Return the cost per episode in the longest season, over that in the shortest."""
    paths = []
    for number in range(longest):
        episode = usual_episode(number, cold_open=6 + number * 7.31 % 100, length=420)
        paths.append(write_episode(folder / f"{number}.mkv", episode.pcm))
    each = []
    for count in (longest // 8, longest // 4, longest // 2, longest):
        season = {path: [number] for number, path in enumerate(paths[:count])}
        each.append(cpu_seconds_for(season, cache) / count)
        print(f"season of {count}: {each[-1]:.3f} CPU s per episode")
    return each[-1] / each[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("seasons", type=Path, metavar="SEASONS")
    parser.add_argument("--scorer", type=Path, required=True, help="the path of score_segments.py")
    parser.add_argument("--longest", type=int, default=200, help="episodes; 0 leaves growth out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, cache = Path(name), Cache(Path(name, "cache"))
        figures = score(arguments.seasons, arguments.scorer, folder)
        seconds = cost(arguments.seasons, cache)
        ratio = growth(arguments.longest, folder, cache) if arguments.longest else 1
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{megabytes:.0f} MB at most")
    is_exact = figures["within_1s"] >= LEAST_WITHIN_1S and figures["edge_p95_ms"] <= MOST_EDGE_MS
    is_cheap = seconds <= MOST_CPU_S and megabytes < MOST_MB and ratio <= MOST_GROWTH
    return 0 if is_exact and is_cheap and not figures["false"] else 1


if __name__ == "__main__":
    sys.exit(main())
