"""Running a peer, and taking its figures."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

Row = dict[str, Any]
T = TypeVar("T")

TIMEOUT_S = 3600


@dataclass
class Result:
    version: str
    rows: list[Row]  # each has an absolute "path", and export fields where the peer has them
    scan_s: float
    cpu_s: float
    rescan_s: float | None
    peak_rss_mb: float | None
    extra: Row = field(default_factory=dict)


def need(programs: list[str], how: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"{', '.join(missing)} not found. Install with: {how}")


def apt(packages: str) -> str:
    return f"apt-get install --no-install-recommends {packages}"


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL)


def version(*command: str) -> str:
    match = re.search(r"\d+(\.\d+)+", output(*command))
    return match[0] if match else "unknown"


@contextmanager
def daemon(
    work: Path, *command: str | Path, pipe: bool = False
) -> Iterator[subprocess.Popen[bytes]]:
    with (work / "peer.log").open("ab") as log:
        stdout = subprocess.PIPE if pipe else log
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(process: subprocess.Popen[bytes], attempt: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        if (value := attempt()) is not None:
            return value
        time.sleep(0.05)
    raise RuntimeError("the peer did not start")


def connect(port: int) -> socket.socket | None:
    try:
        return socket.create_connection(("127.0.0.1", port), timeout=TIMEOUT_S)
    except ConnectionRefusedError:
        return None


def cpu_seconds(pid: int) -> float:
    """User + system time of a running process and of the children it has reaped."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def peak_rss_mb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def timed(*command: str | Path) -> tuple[float, float, float, bytes]:
    """Run a command; return wall seconds, CPU seconds, peak RSS in MB and its output."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdout
        data = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command[0]} failed: {data[-2000:].decode(errors='replace')}")
    cpu = usage.ru_utime + usage.ru_stime
    return time.perf_counter() - start, cpu, usage.ru_maxrss / 1024, data


def query(database: Path, sql: str, *values: object) -> list[Row]:
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql, values)]
