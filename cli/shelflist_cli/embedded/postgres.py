"""The private PostgreSQL, which holds the catalog."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from shelflist_cli.embedded.account import Account
from shelflist_cli.embedded.errors import ServerError
from shelflist_cli.embedded.programs import POSTGRESQL, version_of
from shelflist_cli.embedded.server import LOOPBACK, Server

# For a small machine, and a catalog that can be replayed from the log.
_SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "60",
    "shared_buffers": "32MB",
    "work_mem": "16MB",
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    # A power cut may lose the last commits, with their checkpoint, but corrupts nothing.
    "synchronous_commit": "off",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "max_logical_replication_workers": "0",
    "min_wal_size": "32MB",
    "max_wal_size": "512MB",
    # Not /dev/shm, which is small in a container and which systemd empties at logout.
    "dynamic_shared_memory_type": "mmap",
    "autovacuum_naptime": "30s",  # Readers get statistics soon after a scan, and then all is quiet.
    "log_checkpoints": "off",
}
# Text sorts by bytes, but pg_trgm and lower() must know the letters beyond ASCII.
_CHARACTER_CLASSES = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


class Postgres(Server):
    program = POSTGRESQL

    @property
    def url(self) -> str:
        address = f"shelflist:{self._password}@{LOOPBACK}:{self.port}"
        # Spelled out so that a PGSSLMODE meant for another database does not apply.
        return f"postgresql://{address}/postgres?sslmode=disable&gssencmode=disable"

    @property
    def cluster(self) -> Path:
        return self.folder / "cluster"

    def _spawn(self, lock: int, log: int) -> subprocess.Popen[bytes]:
        postgres, account = self.program.require(), Account()
        self._set_aside_unless_version(self._major_version(postgres))
        if not self.cluster.exists():
            self._create_cluster(postgres.with_name("initdb"), account, lock, log)
        # The lock proves this stale, while PostgreSQL would be misled by a recycled pid.
        (self.cluster / "postmaster.pid").unlink(missing_ok=True)
        settings = {"cluster_name": self._tag, "port": self.port, **_SETTINGS}
        options = [f"--{name}={value}" for name, value in settings.items()]
        with account.lend(self.cluster) as (path, folder):
            return account.spawn([postgres, "-D", path, *options], log, [lock, folder])

    def _is_ready(self) -> bool:
        """Read the status line of the pid file, as pg_ctl does."""
        try:
            lines = (self.cluster / "postmaster.pid").read_bytes().splitlines()
        except FileNotFoundError:
            return False
        return bool(lines) and lines[-1].strip() == b"ready"

    def _major_version(self, postgres: Path) -> int:
        version = version_of(postgres)
        if version < self.program.floor:
            raise ServerError(
                f"{postgres} is not PostgreSQL {self.program.floor[0]} or newer. "
                "Install a newer one, and put its bin folder first on the PATH."
            )
        return version[0]

    def _set_aside_unless_version(self, major: int) -> None:
        """Make way for a new cluster, which the projector fills from the log."""
        marker = self.cluster / "PG_VERSION"
        if not self.cluster.exists() or (
            marker.exists() and marker.read_bytes() == b"%d\n" % major
        ):
            return
        aside = self.cluster.rename(self.folder / f"cluster.{time.time_ns()}.old")
        print(
            f"PostgreSQL {major} cannot open the catalog, so it is rebuilt from the log. "
            f"The old one can be deleted: {aside}",
            file=sys.stderr,
        )

    def _create_cluster(self, initdb: Path, account: Account, lock: int, log: int) -> None:
        """Build under another name, so that a cluster is either whole or absent."""
        account.check_named()
        draft = self.folder / "cluster.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        with (
            account.lend(draft) as (path, folder),
            tempfile.TemporaryFile(dir=self.folder, buffering=0) as password,
        ):
            password.write(self._password.encode())
            password.seek(0)
            account.give(password.fileno())
            options = [
                f"--pgdata={path}",
                "--username=shelflist",
                "--auth=scram-sha-256",
                f"--pwfile=/dev/fd/{password.fileno()}",
                "--encoding=UTF8",
                "--locale=C",
                f"--lc-ctype={_CHARACTER_CLASSES}",
                "--no-instructions",
            ]
            with account.spawn([initdb, *options], log, [lock, folder, password.fileno()]) as child:
                if child.wait() != 0:
                    raise self._failure("could not create the catalog")
        draft.rename(self.cluster)
