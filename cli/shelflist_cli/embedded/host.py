"""A child process that runs some of the services."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from shelflist_cli.embedded.forking import Fork, can_fork

HostCommand = Callable[[Sequence[str], Path], Sequence[str]]

# Leads the host's process group, and kills the group when its input closes. So neither a host nor
# its media parsers outlive the supervisor, even one that was killed with SIGKILL.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")
# -P keeps the working directory, which may hold anyone's files, off the import path.
_SHELFLIST = (sys.executable, "-P", "-m", "shelflist_cli")


def host_command(log_level: str, *options: str) -> HostCommand:
    def command(services: Sequence[str], data: Path) -> list[str]:
        supervised = ["--data", str(data), "--supervised", "--log-level", log_level]
        return [*_SHELFLIST, "run", *services, *supervised, *options]

    return command


# A command reports what its services would warn of, and ends too soon to watch folders.
QUIETLY = host_command("error", "--no-watch")


class Host:
    def __init__(self, label: str, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self.label = label
        self._command = command
        self._variables = variables
        self._guard: subprocess.Popen[bytes] | None = None
        self._child: subprocess.Popen[bytes] | Fork | None = None

    @property
    def exit_status(self) -> int | None:
        return self._child.poll() if self._child else None

    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def launch(self) -> None:
        self.kill()
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0)
        self._child = self._start(self._guard.pid)

    def _start(self, group: int) -> subprocess.Popen[bytes] | Fork:
        program, words = self._command[: len(_SHELFLIST)], self._command[len(_SHELFLIST) :]
        if tuple(program) == _SHELFLIST and can_fork():
            return Fork(words, self._variables, group)
        return subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env={**os.environ, **self._variables},
            process_group=group,
        )

    def ask_to_stop(self) -> None:
        if self._child:
            self._child.send_signal(signal.SIGTERM)

    def wait(self, seconds: float) -> None:
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(seconds)

    def kill(self) -> None:
        if self._guard:
            self._guard.communicate()
        if self._child:
            self._child.send_signal(signal.SIGKILL)
            self._child.wait()
        self._guard = self._child = None
