"""One command's share in keeping an instance running.

The servers and each service have a lock, and whoever holds it looks after them. Every command
keeps trying for the locks of what it needs, and so takes over from one that leaves or is killed.
"""

import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from shelflist_cli.embedded.errors import ServerError, ServiceRefusedError
from shelflist_cli.embedded.files import Lock
from shelflist_cli.embedded.host import Host
from shelflist_cli.embedded.restarts import Backoff
from shelflist_cli.embedded.server import Server
from shelflist_cli.embedded.signals import interrupt_main_thread
from shelflist_runtime.errors import ShelflistError

_ROUND_SECONDS = 0.2
_CALM_ROUND_SECONDS = 0.5  # With nothing to take over or restart. Each costs idle CPU.
_HOST_STOP_SECONDS = 5.0
# A host's statuses for "wrong settings" and "do not restart", and the command's own in turn.
_REFUSALS = {2: 2, 78: 1}


@dataclass(frozen=True)
class Servers:
    nats_url: str
    database_url: str


class Supervisor:
    def __init__(
        self,
        servers: Servers,
        private: Sequence[Server],
        hosts: Sequence[Sequence[str]],
        make_host: Callable[[Sequence[str]], Host],
        lock_folder: Path,
        crash_limit: int | None,
    ) -> None:
        self.servers = servers
        self.failure: ShelflistError | None = None
        self._private = private
        self._make_host = make_host
        self._crash_limit = crash_limit
        self._server_lock = Lock(lock_folder / "servers.lock")
        self._service_locks = {
            name: Lock(lock_folder / f"service-{name}.lock") for names in hosts for name in names
        }
        self._unclaimed = [list(names) for names in hosts]
        self._keeps_servers = False
        self._kept: dict[Host | Server, Backoff] = {}
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="supervisor", daemon=True)

    def start(self) -> None:
        """Start what nobody else looks after: hosts first, so their imports overlap the rest."""
        self._claim_services()
        if self._claim_servers():
            for server in self._private:
                if not server.is_running():
                    server.launch()
            for server in self._private:
                server.wait_until_ready()
        self._thread.start()

    def wait(self) -> None:
        """Block until SIGINT, SIGTERM or SIGHUP, or until the instance fails."""
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)

    def stop(self) -> None:
        """Stop this command's hosts and give up its locks. The servers go on."""
        self._leaving.set()
        if self._thread.is_alive():
            self._thread.join()
        hosts = [part for part in self._kept if isinstance(part, Host)]
        for host in hosts:
            host.ask_to_stop()
        deadline = time.monotonic() + _HOST_STOP_SECONDS
        for host in hosts:
            host.wait(max(0, deadline - time.monotonic()))
            host.kill()
        for lock in (self._server_lock, *self._service_locks.values()):
            lock.close()

    def _claim_servers(self) -> bool:
        if not self._keeps_servers and self._server_lock.try_acquire():
            self._keeps_servers = True
            self._kept.update({server: Backoff(time.monotonic()) for server in self._private})
        return self._keeps_servers

    def _claim_services(self) -> None:
        for names in self._unclaimed:
            if claimed := [name for name in names if self._service_locks[name].try_acquire()]:
                names[:] = [name for name in names if name not in claimed]
                host = self._make_host(claimed)
                self._kept[host] = Backoff(time.monotonic())
                host.launch()

    def _watch(self) -> None:
        try:
            while not self._leaving.wait(self._round_seconds()):
                self._claim_services()
                if self._claim_servers():
                    for server in self._private:
                        server.trim_log()
                for part, backoff in self._kept.items():
                    self._tend(part, backoff)
        except ShelflistError as error:
            self._fail(error)
        except OSError as error:
            self._fail(ShelflistError(f"Cannot keep the instance running: {error}"))

    def _round_seconds(self) -> float:
        steady = all(backoff.restart_at is None for backoff in self._kept.values())
        calm = steady and self._keeps_servers and not any(self._unclaimed)
        return _CALM_ROUND_SECONDS if calm else _ROUND_SECONDS

    def _tend(self, part: Host | Server, backoff: Backoff) -> None:
        now = time.monotonic()
        if backoff.restart_at is None:
            if not part.is_running():
                backoff.crashed(now)
                self._check_restartable(part, backoff)
                _say(f"{part.label} stopped unexpectedly and is being restarted.")
        elif now >= backoff.restart_at:
            try:
                part.launch()
            except (OSError, ServerError) as error:  # A full disk, say. It counts as a crash.
                _say(f"{part.label} cannot start yet: {error}")
            backoff.restarted(time.monotonic())

    def _check_restartable(self, part: Host | Server, backoff: Backoff) -> None:
        if isinstance(part, Host) and part.exit_status in _REFUSALS:
            raise ServiceRefusedError(part.label, _REFUSALS[part.exit_status])
        if backoff.crashes == self._crash_limit:
            where = part.log if isinstance(part, Server) else "the messages above"
            raise ShelflistError(
                f"{part.label} stopped {backoff.crashes} times in a row: see {where}."
            )

    def _fail(self, error: ShelflistError) -> None:
        self.failure = error
        interrupt_main_thread()


def _say(line: str) -> None:
    with suppress(OSError):  # A closed terminal is no reason to stop supervising.
        print(line, file=sys.stderr)
