"""MiniDLNA and MPD."""

import os
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.time_peers.measuring import (
    TIMEOUT_S,
    Result,
    Row,
    apt,
    connect,
    cpu_seconds,
    daemon,
    need,
    peak_rss_mb,
    query,
    version,
    wait_for,
)


def minidlna(roots: list[Path], work: Path) -> Result:
    need(["minidlnad"], apt("minidlna"))
    config, log = work / "minidlna.conf", work / "minidlna.log"
    log.touch()
    config.write_text(
        "".join(f"media_dir={'A' if root.name == 'music' else 'V'},{root}\n" for root in roots)
        + f"db_dir={work}\nlog_dir={work}\nnetwork_interface=lo\ninotify=no\n"
        + "album_art_names=cover.jpg/folder.jpg/poster.jpg\nlog_level=scanner=info\n"
    )

    def scan(done: str, *flags: str) -> tuple[float, float, float]:
        """The server forks a child to scan: wait for its last log line, then for its exit."""
        start, rss, pid_file = time.perf_counter(), 0.0, work / f"{len(flags)}.pid"
        with daemon(work, "minidlnad", "-S", *flags, "-f", config, "-P", pid_file) as process:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            while process.poll() is None and time.perf_counter() - start < TIMEOUT_S:
                if child := children.read_text().split():
                    with suppress(IndexError, OSError):  # it has just exited
                        rss = max(rss, peak_rss_mb(int(child[0])))
                elif os.fsencode(done) in log.read_bytes():
                    return time.perf_counter() - start, cpu_seconds(process.pid), rss
                time.sleep(0.01)
        raise RuntimeError("MiniDLNA did not finish its scan")

    scan_s, cpu_s, rss = scan("Finished parsing playlists")
    rows = query(
        work / "files.db",
        """SELECT PATH AS path, DURATION AS duration, replace(ALBUM, '&amp;amp;', '&') AS album,
           replace(TITLE, '&amp;amp;', '&') AS title,
           TRACK AS track, MIME LIKE 'audio/%' AS audio FROM DETAILS
           WHERE MIME LIKE 'video/%' OR MIME LIKE 'audio/%'""",
    )
    extra = {"with_stream_details": sum(bool(row["duration"]) for row in rows)}
    keys = (["path"], ["path", "title", "album", "track"])
    rows = [{key: row[key] for key in keys[row["audio"]]} for row in rows]
    rescan_s = scan("Rescan completed", "-r")[0]
    return Result(version("minidlnad", "-V"), rows, scan_s, cpu_s, rescan_s, rss, extra)


def mpd(roots: list[Path], work: Path) -> Result:
    need(["mpd"], apt("mpd"))
    (work / "root").mkdir()
    (work / "mpd.conf").write_text(
        f'music_directory "{work}/root"\ndb_file "{work}/db"\nbind_to_address "127.0.0.1"\n'
        'zeroconf_enabled "no"\nmax_output_buffer_size "1048576"\n'
        'audio_output {\ntype "null"\nname "null"\n}\n'
    )
    with daemon(work, "mpd", "--no-daemon", "--stderr", work / "mpd.conf") as process:
        stream = wait_for(process, lambda: connect(6600)).makefile("rw", encoding="utf-8")
        stream.readline()

        def ask(command: str) -> list[tuple[str, str]]:
            print(command, file=stream, flush=True)
            pairs = []
            while (line := stream.readline()) != "OK\n":
                if not line or line.startswith("ACK"):
                    raise RuntimeError(f"MPD answered {line!r}")
                key, _, value = line.rstrip("\n").partition(": ")
                pairs.append((key, value))
            return pairs

        def update() -> float:
            start = time.perf_counter()
            ask("update")
            while "updating_db" in dict(ask("status")):
                ask("idle update")
            return time.perf_counter() - start

        update()  # MPD scans as it starts, so the music is linked in only afterwards
        (work / "root/music").symlink_to(roots[0])
        before = cpu_seconds(process.pid)
        scan_s = update()
        cpu_s = cpu_seconds(process.pid) - before
        rescan_s, rss = update(), peak_rss_mb(process.pid)
        rows: list[Row] = []
        for key, value in ask("listallinfo"):
            if key == "file":
                rows.append({"path": str(roots[0].parent / value)})
            elif key in ("Title", "Album", "Track", "Disc"):
                rows[-1][key.lower()] = int(value) if key in ("Track", "Disc") else value
    return Result(version("mpd", "--version"), rows, scan_s, cpu_s, rescan_s, rss)
