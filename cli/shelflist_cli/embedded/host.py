"""A child process that runs some of the services."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

HostCommand = Callable[[Sequence[str], Path], Sequence[str]]

# Leads the host's process group, and kills the group when its input closes. So neither a host nor
# its media parsers outlive the supervisor, even one that was killed with SIGKILL.
_GUARD = ("/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0")


def run_services(names: Sequence[str], data_dir: Path) -> Sequence[str]:
    # -P keeps the working directory, which may hold anyone's files, off the import path.
    return [sys.executable, "-P", "-m", "shelflist_cli", "run", *names, "--data", str(data_dir)]


class Host:
    def __init__(self, label: str, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self.label = label
        self._command = command
        self._variables = variables
        self._guard: subprocess.Popen[bytes] | None = None
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def exit_status(self) -> int | None:
        return self._child.poll() if self._child else None

    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def launch(self) -> None:
        self.kill()
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0)
        self._child = subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env={**os.environ, **self._variables},
            process_group=self._guard.pid,
        )

    def ask_to_stop(self) -> None:
        if self._child:
            self._child.terminate()

    def wait(self, seconds: float) -> None:
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(seconds)

    def kill(self) -> None:
        if self._guard:
            self._guard.communicate()
        if self._child:
            self._child.kill()
            self._child.wait()
        self._guard = self._child = None
