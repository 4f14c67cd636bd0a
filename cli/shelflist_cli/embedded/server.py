"""What the two private servers share: a folder, a loopback port, a password and a log.

A server outlives the command that started it when another command still needs it, so nothing
here rests on being its parent, nor on a pid file. It inherits a lock, which tells whether it
runs, and its command line carries a tag made from its folder's inode, which tells which it is.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import ClassVar

from shelflist_cli.embedded.errors import ServerError
from shelflist_cli.embedded.files import Lock, make_private_folder, open_private, write_private
from shelflist_cli.embedded.programs import Program

LOOPBACK = "127.0.0.1"
LOG_LIMIT_BYTES = 1 << 20
# Below the range lent to outgoing connections, one of which could take a restarting server's port.
_PORTS = range(15_000, 32_000)
_START_SECONDS = 600  # Recovery after a power cut is slow on a NAS.
_STOP_SECONDS = 30


class Server(ABC):
    program: ClassVar[Program]

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder.absolute()
        make_private_folder(self.folder)
        self.port = port or _free_port()
        self.log = self.folder / "server.log"
        self._password = _password_in(self.folder / "password")
        identity = self.folder.stat()
        self._tag = f"shelflist-{identity.st_dev:x}-{identity.st_ino:x}-server"
        self._lock_path = self.folder / "running.lock"
        self._child: subprocess.Popen[bytes] | None = None

    @property
    @abstractmethod
    def url(self) -> str:
        """The address with its credentials; known before the server starts."""

    @abstractmethod
    def _spawn(self, lock: int, log: int) -> subprocess.Popen[bytes]:
        """Start the process, which inherits `lock` and writes to `log`."""

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def label(self) -> str:
        return self.program.name

    @property
    def pid(self) -> int | None:
        """The server's process, if this object started it."""
        return self._child.pid if self._child else None

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def launch(self) -> None:
        """Clear away what is left of an earlier run, and start without waiting."""
        self.stop()
        self.trim_log()
        with closing(Lock(self._lock_path)) as lock, self._open_log() as log:
            lock.acquire()
            self._child = self._spawn(lock.descriptor, log)

    def wait_until_ready(self) -> None:
        _poll(lambda: not self.is_running() or self._is_ready(), _START_SECONDS)
        if not (self.is_running() and self._is_ready()):
            raise self._failure("did not start")

    def is_running(self) -> bool:
        return self._child.poll() is None if self._child else self._has_processes()

    def stop(self) -> None:
        """Stop the server, whoever started it. Both servers take SIGINT as a fast, clean stop."""
        if not (self._end(signal.SIGINT) or self._end(signal.SIGKILL)):
            raise ServerError(
                f"{self.label} still runs in {self.folder} and cannot be stopped from here. "
                "Stop it in the container or account that started it."
            )

    def kill(self) -> None:
        """End the server as a crash would."""
        self._end(signal.SIGKILL)

    def trim_log(self) -> None:
        """Keep one earlier log. It is copied, not renamed, since the server holds the file open."""
        with suppress(OSError):
            if self.log.stat().st_size > LOG_LIMIT_BYTES:
                shutil.copy(self.log, self.log.with_suffix(".log.1"))
                os.truncate(self.log, 0)

    def _end(self, how: signal.Signals) -> bool:
        if self._child and self._child.poll() is None and how != signal.SIGKILL:
            self._child.send_signal(how)
        elif self._has_processes():
            self._signal_tagged(how)
        if not _poll(lambda: not self._has_processes(), _STOP_SECONDS):
            return False
        if self._child:
            self._child.wait()
            self._child = None
        return True

    def _has_processes(self) -> bool:
        try:
            with closing(Lock(self._lock_path)) as lock:
                return not lock.try_acquire()
        except FileNotFoundError:  # The data directory was deleted meanwhile.
            return False

    def _signal_tagged(self, how: signal.Signals) -> None:
        import psutil  # Only needed after a crash or a hand-over.

        for process in psutil.process_iter():
            with suppress(psutil.Error):
                named = process.name().startswith(self.program.executable)
                if named and self._tag in " ".join(process.cmdline()):
                    process.send_signal(how)

    @contextmanager
    def _open_log(self) -> Iterator[int]:
        with open(open_private(self.log, os.O_WRONLY | os.O_APPEND), "ab") as log:
            yield log.fileno()

    def _failure(self, what: str) -> ServerError:
        lines = self.log.read_text(errors="replace").strip().splitlines()[-4:] or ["no message"]
        causes = [line for line in lines if any(w in line for w in ("FATAL", "PANIC", "error:"))]
        return ServerError(f"{self.label} {what}: {(causes or lines)[-1].strip()} (see {self.log})")


def _poll(condition: Callable[[], bool], seconds: float) -> bool:
    started = time.monotonic()
    while not condition():
        waited = time.monotonic() - started
        if waited > seconds:
            return False
        time.sleep(0.003 if waited < 1 else 0.05)
    return True


def _free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind((LOOPBACK, port))
            return port
    raise ServerError(f"No port is free on {LOOPBACK}. Check that the loopback interface is up.")


def _password_in(path: Path) -> str:
    if not path.exists():
        write_private(path, os.urandom(24).hex(), durable=True)
    return path.read_text(encoding="utf-8").strip()
