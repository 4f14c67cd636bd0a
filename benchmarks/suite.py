"""Shelflist beside its peers, on a generated library, through the command line and GraphQL.

python -m benchmarks.suite [--files 30000] [--seed 1] [--library FOLDER] [--only PART] [--json FILE]

Needs Linux, ffmpeg, minidlna and mpd, and root or unprivileged user namespaces for the peers.
Each figure is the median of --runs, each on an empty data directory with the instance running.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from benchmarks.running import Running, running

Figures = Iterator[tuple[str, float]]

KINDS = ("movies", "shows", "music")
IDLE_AFTER_S = 60
IDLE_SAMPLE_S = 30
SPIN = "import json\nfor _ in range(30): json.loads(json.dumps([{'a': ['b', 1]}] * 20_000))"


def generate(folder: Path, files: int, seed: int) -> None:
    """A thirtieth are movies, 2/15 episodes and a third tracks; their sidecars are the rest."""
    counts = {"--movies": files // 30, "--episodes": files * 2 // 15, "--tracks": files // 3}
    options = [str(word) for pair in counts.items() for word in pair]
    command = [sys.executable, "-m", "benchmarks.make_library", folder, "--seed", str(seed)]
    subprocess.run([*command, *options], check=True, stdout=sys.stderr)


def read_through(library: Path, *kinds: str) -> None:
    """Fill the page cache before each contestant, as a host may reclaim it within seconds."""
    command = ["find", *(library / kind for kind in kinds), "-type", "f", "-exec", "cat", "{}", "+"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def evict(library: Path) -> None:
    """Sizes are compared from disk, because the largest does not fit the page cache."""
    for folder, _folders, names in os.walk(library):
        for name in names:
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def peer(name: str, library: Path, *options: str) -> dict:
    command = [sys.executable, "-m", "benchmarks.time_peers", name, library, *options]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def roots(library: Path, *kinds: str) -> list[object]:
    return [word for kind in kinds for word in (f"--{kind}", library / kind)]


def check_against_truth(instance: Running, library: Path, *kinds: str) -> None:
    rows = map(json.loads, instance.output("export").splitlines())
    exported = {(row["library"], row["path"]): row for row in rows}
    for truth in map(json.loads, (library / "truth.jsonl").read_text().splitlines()):
        if truth["library"] in kinds:
            row = exported[truth["library"], truth["path"]]
            close = abs(row["duration_ms"] - truth.pop("duration_ms")) <= 100
            if not close or {name: row.get(name) for name in truth} != truth:
                sys.exit(f"wrong row: {row}\nexpected: {truth}")


def spin_seconds(processes: int) -> float:
    started = time.perf_counter()
    for process in [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(processes)]:
        process.wait()
    return time.perf_counter() - started


def peers(library: Path) -> Figures:
    # On a shared host, two cores may be threads of one. The peers use one, and Shelflist both.
    yield "two cores' worth, in single cores", 2 * spin_seconds(1) / spin_seconds(2)
    read_through(library, "movies", "shows")
    minidlna = peer("minidlna", library, "--media", "video")
    read_through(library, "music")
    mpd = peer("mpd", library)
    yield "videos, MiniDLNA (s)", minidlna["scan_s"]
    yield "tracks, MPD (s)", mpd["scan_s"]
    yield "rescan, MiniDLNA and MPD (s)", minidlna["rescan_s"] + mpd["rescan_s"]
    yield "rescan, find (s)", peer("find", library)["rescan_s"]


def probed(library: Path) -> Figures:
    for what, kinds in (("videos", ("movies", "shows")), ("tracks", ("music",))):
        with running() as instance:
            yield "start to ready (s)", instance.ready_s
            read_through(library, *kinds)
            seconds = instance.seconds("scan", *roots(library, *kinds), "--until", "probed")
            yield f"{what} to probed (s)", seconds
            check_against_truth(instance, library, *kinds)


def listed(library: Path) -> Figures:
    everything = roots(library, *KINDS)
    read_through(library, *KINDS)
    with running() as instance:
        yield "all to listed (s)", instance.seconds("scan", *everything, "--until", "listed")
    with running() as instance:
        instance.query("{ movies(first: 1) { totalCount } }")
        command = instance.command("scan", *everything, "--until", "listed")
        with subprocess.Popen(command, stdout=subprocess.DEVNULL):
            counts = "{ movies { totalCount } shows { totalCount } albums { totalCount } }"
            while not any(it["totalCount"] for it in instance.query(counts).values()):
                time.sleep(0.02)
            seen = time.time()
        yield "first titles, after the scan's first fact (s)", seen - run_times(instance)[0]


def run_times(instance: Running) -> tuple[float, float]:
    """Return when the latest runs began and ended, by their facts."""
    runs = [it["last_run"] for lib in instance.status()["libraries"] for it in lib["directories"]]
    started = min(datetime.fromisoformat(run["started_at"]) for run in runs)
    finished = max(datetime.fromisoformat(run["finished_at"]) for run in runs)
    return started.timestamp(), finished.timestamp()


def settled(library: Path, stage: str) -> Figures:
    """What a library costs once it is in. Short of `analyzed`, analysis is paused."""
    with running() as instance:
        if stage == "analyzed":
            read_through(library, *KINDS)
        else:
            instance.seconds("pause")
            evict(library)
        everything = roots(library, *KINDS)
        yield f"all to {stage} (s)", instance.seconds("scan", *everything, "--until", stage)
        instance.seconds("scan", "--until", "enriched")
        for _ in range(5):
            yield "rescan, whole command (s)", instance.seconds("scan", "--until", "listed")
            started, finished = run_times(instance)
            yield "rescan, start to finish fact (s)", finished - started
            yield "status (s)", instance.seconds("status")
        yield "export (s)", instance.seconds("export")
        for _ in range(3 if stage == "analyzed" else 1):
            yield f"rebuild, {stage} (s)", instance.seconds("rebuild")
            instance.seconds("scan", "--until", "enriched")
        instance.note_peaks()
        if stage == "analyzed":
            yield from idle(instance)
        yield "departure (s)", sum(instance.seconds("library", "remove", it) for it in KINDS)
        instance.note_peaks()
        yield "largest process (MB)", instance.peak_mb


def idle(instance: Running) -> Figures:
    time.sleep(IDLE_AFTER_S)
    yield "idle memory (MB PSS)", instance.pss_mb()
    before = instance.cpu_seconds()
    time.sleep(IDLE_SAMPLE_S)
    yield "idle CPU (% of a core)", 100 * (instance.cpu_seconds() - before) / IDLE_SAMPLE_S


PARTS: dict[str, Callable[[Path], Figures]] = {
    "peers": peers,
    "probed": probed,
    "listed": listed,
    "settled": lambda library: settled(library, "probed"),
    "analyzed": lambda library: settled(library, "analyzed"),
}
REPEATED = {"peers", "probed", "listed"}  # In turns, so that a busy spell slows all alike.


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--files", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="of peers, probed and listed")
    parser.add_argument("--library", type=Path, help="generated here if missing, and kept")
    parser.add_argument("--only", action="append", choices=PARTS, metavar="PART")
    parser.add_argument("--json", type=Path, help="also write the figures here")
    arguments = parser.parse_args()
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        library = arguments.library or Path(scratch, "library")
        if not library.exists():
            generate(library, arguments.files, arguments.seed)
        chosen = arguments.only or list(PARTS)
        rounds = [part for part in chosen if part in REPEATED] * arguments.runs
        for part in rounds + [part for part in chosen if part not in REPEATED]:
            for name, figure in PARTS[part](library):
                samples[name].append(figure)
    medians = {name: round(statistics.median(figures), 3) for name, figures in samples.items()}
    print(f"{'':50}{'median':>9}{'least':>9}{'most':>9}")
    for name, figures in samples.items():
        print(f"{name:50}{medians[name]:9.2f}{min(figures):9.2f}{max(figures):9.2f}")
    if arguments.json:
        arguments.json.write_text(json.dumps(medians, indent=2) + "\n")


if __name__ == "__main__":
    main()
