"""The peers that are commands: beets, ffprobe and find."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.time_peers.measuring import Result, Row, apt, need, query, timed, version

MEDIA_SUFFIXES = {".mkv", ".mp4", ".avi", ".mp3", ".flac", ".m4a", ".ogg"}


def beets(roots: list[Path], work: Path) -> Result:
    need(["beet"], f"uv tool install beets (or, older: {apt('beets')})")
    os.environ["BEETSDIR"] = str(work)
    (work / "Music").mkdir()  # stays empty, but update asks a question without it
    (work / "config.yaml").write_text("plugins: []\nimport: {resume: no}\n")
    load = ["beet", "import", "-A", "-C", "-W", "-q", "-i", str(roots[0])]
    scan_s, cpu_s, rss, _ = timed(*load)
    rescan_s = timed(*load)[0] + timed("beet", "update", "-M")[0]
    sql = "SELECT CAST(path AS TEXT) AS path, title, album, year, disc, track FROM items"
    rows = query(work / "library.db", sql)
    return Result(version("beet", "version"), rows, scan_s, cpu_s, rescan_s, rss)


def ffprobe(roots: list[Path], _work: Path) -> Result:
    need(["ffprobe"], apt("ffmpeg"))
    command = "ffprobe -v quiet -of json -show_format -show_streams -show_chapters".split()

    def probe(path: Path) -> tuple[Row, float, float]:
        _, cpu, rss, data = timed(*command, path)
        seconds = float(json.loads(data)["format"]["duration"])
        return {"path": str(path), "duration_ms": round(seconds * 1000)}, cpu, rss

    start = time.perf_counter()
    paths = [path for root in roots for path in root.rglob("*") if path.suffix in MEDIA_SUFFIXES]
    if not paths:
        raise RuntimeError("no media files")
    with ThreadPoolExecutor(2) as pool:
        rows, cpu, rss = zip(*pool.map(probe, paths), strict=True)
    scan_s = time.perf_counter() - start
    return Result(version("ffprobe", "-version"), list(rows), scan_s, sum(cpu), None, max(rss))


def find(roots: list[Path], _work: Path) -> Result:
    need(["find"], apt("findutils"))
    command = ["find", *map(str, roots), "-printf", r"%s %T@ %p\0"]
    scan_s, cpu_s, _, data = timed(*command)
    paths = [os.fsdecode(entry).split(" ", 2)[2] for entry in data.split(b"\0")[:-1]]
    rows = [{"path": path} for path in paths if Path(path).suffix in MEDIA_SUFFIXES]
    rescan_s, extra = timed(*command)[0], {"entries": len(paths)}
    return Result(version("find", "--version"), rows, scan_s, cpu_s, rescan_s, None, extra)
