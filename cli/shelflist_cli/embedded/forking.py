"""Running a `shelflist` command in a fork of this process.

A fork shares the modules that are already imported, which saves their memory and their time.
"""

import atexit
import contextvars
import os
import runpy
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Mapping, Sequence
from typing import NoReturn

from shelflist_cli.embedded.signals import STOP_SIGNALS


def can_fork() -> bool:
    """Another thread might hold a lock for ever in the child. macOS's own libraries start some."""
    return sys.platform == "linux" and threading.active_count() == 1


class Fork:
    """A child with as much of `subprocess.Popen`'s interface as a host needs."""

    def __init__(self, words: Sequence[str], variables: Mapping[str, str], group: int) -> None:
        self._status: int | None = None
        # Until the child has handlers of its own, a signal would run the parent's clean-up there.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self._pid = os.fork()
            if self._pid == 0:
                contextvars.Context().run(_be_child, words, variables, group)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def poll(self) -> int | None:
        if self._status is None and (ended := os.waitpid(self._pid, os.WNOHANG))[0]:
            self._status = os.waitstatus_to_exitcode(ended[1])
        return self._status

    def wait(self, timeout: float = float("inf")) -> int:
        deadline = time.monotonic() + timeout
        while (status := self.poll()) is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("shelflist", timeout)
            time.sleep(0.003)
        return status

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self._pid, number)


def _be_child(words: Sequence[str], variables: Mapping[str, str], group: int) -> NoReturn:
    """Never return, since the stack below is the parent's."""
    status = 1
    try:
        atexit._clear()
        _leave_parent(group)
        os.environ.update(variables)
        sys.argv = ["shelflist", *words]
        _show_in_process_lists(sys.argv)
        runpy.run_module("shelflist_cli", run_name="__main__")
    except SystemExit as ending:
        status = int(ending.code or 0)
    except Exception:
        traceback.print_exc()
    finally:
        try:
            atexit._run_exitfuncs()  # Telemetry sends what it still holds.
        finally:
            os._exit(status)


def _leave_parent(group: int) -> None:
    """Keep only standard error: the parent's locks and pipes must close when the parent ends."""
    os.setpgid(0, group)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    # Not up to the limit: a container's may be a billion, and an older system tries each in turn.
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


def _show_in_process_lists(words: Sequence[str]) -> None:
    from setproctitle import setproctitle

    setproctitle(" ".join(words))
