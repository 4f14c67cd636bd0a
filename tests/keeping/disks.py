"""A data directory that can be made to run out of space."""

import errno
import resource
import subprocess
from contextlib import contextmanager, suppress

import psutil


class SmallDisk:
    def __init__(self, folder):
        self._ballast = folder / "ballast"

    def fill(self, _up):
        with self._ballast.open("ab", buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self, _up):
        self._ballast.unlink()


class SizeLimit:
    """Stands in where nothing can be mounted: the instance's processes may write to no file."""

    def fill(self, up):
        self._limit(up, 0)

    def make_room(self, up):
        for _ in range(
            2
        ):  # A process may be born between the listing and its parent's turn.
            self._limit(up, resource.RLIM_INFINITY)

    def _limit(self, up, size):
        top = psutil.Process(up.process.pid)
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
