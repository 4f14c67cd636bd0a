"""A running instance on an empty data directory, for benchmarks to time commands against."""

import json
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

COMMAND = [str(Path(sys.executable).with_name("shelflist"))]


class Running:
    def __init__(self, data: Path, process: subprocess.Popen, address: str, ready_s: float) -> None:
        self.data = data
        self.ready_s = ready_s
        self.peak_mb = 0.0  # Of the largest process.
        self._process = psutil.Process(process.pid)
        token = (data / "admin-token").read_text().strip()
        origin = httpx.URL(address).copy_with(query=None)
        self._api = httpx.Client(base_url=origin, headers={"Authorization": f"Bearer {token}"})

    def seconds(self, *words: object) -> float:
        started = time.perf_counter()
        subprocess.run(self.command(*words), check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    def output(self, *words: object) -> bytes:
        return subprocess.run(self.command(*words), check=True, stdout=subprocess.PIPE).stdout

    def status(self) -> dict:
        return json.loads(self.output("status", "--json"))

    def command(self, *words: object) -> list[str]:
        return [*COMMAND, *map(str, words), "--data", str(self.data)]

    def query(self, text: str) -> dict:
        return self._api.post("/graphql", json={"query": text}).raise_for_status().json()["data"]

    def processes(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self.processes())

    def pss_mb(self) -> float:
        return sum(process.memory_full_info().pss for process in self.processes()) / 1e6

    def note_peaks(self) -> None:
        for process in self.processes():
            with suppress(psutil.Error, OSError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_mb = int(status.split("VmHWM:")[1].split()[0]) / 1000
                self.peak_mb = max(self.peak_mb, peak_mb)


@contextmanager
def running(*options: object) -> Iterator[Running]:
    with tempfile.TemporaryDirectory(prefix="shelflist-") as folder:
        data, started = Path(folder), time.perf_counter()
        command = [*COMMAND, "up", "--listen", "127.0.0.1:0", "--data", folder, *map(str, options)]
        with (
            (data / "up.log").open("w") as log,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
        ):
            try:
                address = next(it for it in process.stdout if it.startswith("ready:")).split()[1]
                instance = Running(data, process, address, time.perf_counter() - started)
                threading.Thread(target=process.stdout.read, daemon=True).start()
                time.sleep(1)
                yield instance
            finally:
                process.send_signal(signal.SIGINT)
                process.wait()
