"""A folder that can be made to run out of space."""

import errno
import resource
import subprocess
from contextlib import contextmanager, suppress

import psutil


class SmallDisk:
    def __init__(self, folder):
        self._ballast = folder / "ballast"

    def fill(self, _process):
        with self._ballast.open("ab", buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self, _process):
        self._ballast.unlink()


class SizeLimit:
    """Stands in where nothing can be mounted: a process and its children may write to no file."""

    def fill(self, process):
        self._limit(process, 0)

    def make_room(self, process):
        for _ in range(2):  # A process may be born between the listing and its parent's turn.
            self._limit(process, resource.RLIM_INFINITY)

    def _limit(self, top, size):
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@contextmanager
def fillable(folder, megabytes):
    folder.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        yield SizeLimit()
        return
    try:
        yield SmallDisk(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
