"""Running PostgreSQL, which refuses root, on a folder that only root can reach."""

import os
import pwd
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from shelflist_cli.embedded.errors import ServerError

_OWN_DESCRIPTORS = Path("/proc/self/fd")
# The rest may hold secrets, or settings such as PGPORT that are meant for another database.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "LOCALE_ARCHIVE")


class Account:
    """The user's own account or, for root, an unprivileged one."""

    def __init__(self) -> None:
        self._other = _unprivileged() if os.geteuid() == 0 else None

    @staticmethod
    def check_named() -> None:
        """initdb looks its user up, and a container's user often has a number but no name."""
        try:
            pwd.getpwuid(os.geteuid())
        except KeyError:
            raise ServerError(
                f"PostgreSQL cannot create the catalog as user {os.geteuid()}, who has no name. "
                "Add the user to /etc/passwd, or set SHELFLIST_DATABASE_URL."
            ) from None

    def give(self, descriptor: int) -> None:
        if self._other:
            os.fchown(descriptor, self._other.pw_uid, self._other.pw_gid)

    @contextmanager
    def lend(self, folder: Path) -> Iterator[tuple[str, int]]:
        """Yield a path by which a child reaches the folder, and the descriptor it must inherit.

        A path through an open descriptor skips the folder's parents, so they stay closed to the
        account. That takes no capability or namespace, and so works in a plain container.
        """
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            self._give_tree(descriptor)
            os.fchmod(descriptor, 0o700)
            yield str(_OWN_DESCRIPTORS / str(descriptor) if self._other else folder), descriptor
        finally:
            os.close(descriptor)

    def spawn(
        self, command: Sequence[str | Path], log: int, descriptors: Sequence[int]
    ) -> subprocess.Popen[bytes]:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            env=inherited | {"LC_ALL": "C", "TZ": "UTC"},
            pass_fds=descriptors,
            start_new_session=True,
            user=self._other.pw_uid if self._other else None,
            group=self._other.pw_gid if self._other else None,
            extra_groups=[] if self._other else None,
        )

    def _give_tree(self, folder: int) -> None:
        """Hand over a new or copied folder; the top goes last, to mark the work as done."""
        if self._other is None or os.fstat(folder).st_uid == self._other.pw_uid:
            return
        owner = self._other.pw_uid, self._other.pw_gid
        for _, folders, files, parent in os.fwalk(dir_fd=folder):
            for name in folders + files:
                os.chown(name, *owner, dir_fd=parent, follow_symlinks=False)
        self.give(folder)


def _unprivileged() -> pwd.struct_passwd:
    if _OWN_DESCRIPTORS.is_dir():
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                return pwd.getpwnam(name)
    raise ServerError(
        "PostgreSQL refuses to run as root, and this system has no /proc or no account named "
        "postgres or nobody to run it with. Run shelflist as an ordinary user."
    )
