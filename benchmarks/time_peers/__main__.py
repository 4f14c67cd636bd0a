"""Time another scanner on a library from make_library, from an empty database.

    python -m benchmarks.time_peers PEER LIBRARY_DIR [--media video|music] [--dump FILE]

    kodi      movies + shows, local NFOs only; start-up is not timed
    minidlna  video and/or music; start-up is timed, because it scans as it starts
    mpd       music; start-up is not timed
    beets     music: import -A -C -W; the rescan is import -i, then update
    ffprobe   one process per media file on two workers; no database, no rescan
    find      size and mtime of every file: the floor for a scan that stats each file

Prints one JSON line. cpu_s is user + system time of the first scan; peak_rss_mb is that
of the largest single process. If LIBRARY_DIR has a truth.jsonl, what the peer catalogued
is compared with it, and the exit status is 1 if a file is missing or a field is wrong.
--dump writes the peer's catalogue as JSON Lines. Kodi lists only videos that have an NFO,
and an episode only if its NFO has the episode number that Kodi read from the file name.
MPD and MiniDLNA lower their scan's priority: on a busy machine, go by cpu_s.

Kodi and MiniDLNA announce themselves by default, and Kodi looks for updates. So every
run happens in new network and PID namespaces with only loopback up, and there is no
way to turn that off. Linux only; needs root or unprivileged user namespaces.
Debian's minidlna and mpd packages start a daemon when installed: prevent that with a
policy-rc.d that exits 101.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks.time_peers.commands import beets, ffprobe, find
from benchmarks.time_peers.daemons import minidlna, mpd
from benchmarks.time_peers.isolation import isolate, use_private_home
from benchmarks.time_peers.kodi import kodi
from benchmarks.time_peers.measuring import Result, Row

LIBRARIES = {"video": ["movies", "shows"], "music": ["music"]}
PEERS: dict[str, tuple[Callable[[list[Path], Path], Result], list[str]]] = {
    "kodi": (kodi, ["video"]),
    "minidlna": (minidlna, ["video", "music"]),
    "mpd": (mpd, ["music"]),
    "beets": (beets, ["music"]),
    "ffprobe": (ffprobe, ["video", "music"]),
    "find": (find, ["video", "music"]),
}


def relative(rows: list[Row], base: Path) -> list[Row]:
    """Split each absolute path into library and path, as in an export row."""
    result = []
    for row in sorted(rows, key=lambda row: row["path"]):
        library, _, path = row["path"].removeprefix(f"{base}/").partition("/")
        result.append({"library": library} | row | {"path": path})
    return result


def compare(rows: list[Row], truth: Path, libraries: list[str]) -> Row:
    """Count the files the peer missed and, per field, the values that differ from the truth."""
    found = {(row["library"], row["path"]): row for row in rows}
    expected = [json.loads(line) for line in truth.read_text(encoding="utf-8").splitlines()]
    expected = [row for row in expected if row["library"] in libraries]
    missing, wrong = 0, defaultdict[str, int](int)
    for want in expected:
        got = found.get((want["library"], want["path"]), {})
        missing += not got
        for key in sorted(got.keys() & want.keys()):
            close = key == "duration_ms" and abs(got[key] - want[key]) <= 100
            if got[key] != want[key] and not close:
                wrong[key] += 1
    return {"expected": len(expected), "missing": missing, "wrong": wrong}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("library", type=Path, help="holds movies/, shows/ or music/")
    parser.add_argument("--media", choices=LIBRARIES, help="default: all that the peer reads")
    parser.add_argument("--dump", type=Path, metavar="FILE")
    args = parser.parse_args()
    run, kinds = PEERS[args.peer]
    if args.media and args.media not in kinds:
        parser.error(f"{args.peer} is timed on {kinds[0]} only")
    base = args.library.resolve()
    names = [name for kind in ([args.media] if args.media else kinds) for name in LIBRARIES[kind]]
    if not (roots := [base / name for name in names if (base / name).is_dir()]):
        parser.error(f"{base} has no folder named {' or '.join(names)}")

    isolate()
    with tempfile.TemporaryDirectory(prefix="time-peers-") as folder:
        work = Path(folder)
        use_private_home(work)
        try:
            result = run(roots, work)
        except (RuntimeError, OSError) as error:
            log = work / "peer.log"
            tail = log.read_text(errors="replace")[-2000:] if log.exists() else ""
            sys.exit(f"{args.peer}: {error}\n{tail}")

    rows = relative(result.rows, base)
    if args.dump:
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        args.dump.write_text("".join(lines), encoding="utf-8")
    libraries = [root.name for root in roots]
    report = {"peer": args.peer, "version": result.version, "libraries": libraries}
    report["items"] = len(rows)
    if (truth := base / "truth.jsonl").exists():
        report |= compare(rows, truth, libraries)
    for name in ("scan_s", "cpu_s", "rescan_s", "peak_rss_mb"):
        value = getattr(result, name)
        report[name] = None if value is None else round(value, 3)
    print(json.dumps(report | result.extra))
    return 1 if report.get("missing") or report.get("wrong") else 0


if __name__ == "__main__":
    sys.exit(main())
