"""Who uses a data directory, and which servers they share. The last to leave stops them."""

import json
import os
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from shelflist_cli.embedded.errors import AlreadyUpError, DataDirectoryError
from shelflist_cli.embedded.files import Lock, make_private_folder, write_private
from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_cli.embedded.server import Server
from shelflist_cli.embedded.supervisor import Servers
from shelflist_runtime.errors import UsageError

_KINDS: dict[str, type[Server]] = {"nats": Nats, "postgres": Postgres}
_OWNER_LOCK = "up.lock"


def check_owner(data_dir: Path) -> None:
    """Keep root from leaving files in a user's instance that the user could not open."""
    folder = data_dir / "run"
    if os.geteuid() == 0 and folder.exists() and (owner := folder.stat().st_uid) != 0:
        raise DataDirectoryError(
            data_dir, f"it belongs to user {owner}, so run shelflist as that user, not as root"
        )


def check_not_up(data_dir: Path) -> None:
    with suppress(OSError), closing(Lock(data_dir / "run" / _OWNER_LOCK, create=False)) as lock:
        if not lock.try_acquire():
            raise AlreadyUpError(data_dir)


class Directory:
    def __init__(self, data_dir: Path) -> None:
        check_owner(data_dir)
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path = data_dir
        self.run_folder = data_dir / "run"
        make_private_folder(self.run_folder)
        self.private: list[Server] = []
        self._record = self.run_folder / "servers.json"
        self._door = Lock(self.run_folder / "door.lock")  # Held while arriving and leaving.
        self._users = Lock(self.run_folder / "users.lock")  # Shared by all who are inside.
        self._owner = Lock(self.run_folder / _OWNER_LOCK)

    def own(self) -> None:
        """Become the one `up` of this directory, and wait until no command uses it."""
        if not self._owner.try_acquire():
            raise AlreadyUpError(self.path)
        if not self._arrive_alone():
            print(f"Waiting for another command to finish with {self.path}", file=sys.stderr)
            self._door.release()
            while not self._arrive_alone():
                self._door.release()
                time.sleep(0.02)

    def enter(self, nats_url: str | None, database_url: str | None) -> Servers:
        """Settle which servers are used. Later arrivals wait until `admit_others`."""
        outside = {"nats": nats_url, "postgres": database_url}
        urls = self._choose_servers(outside) if self._arrive_alone() else self._share(outside)
        self._users.acquire(shared=True)
        return Servers(nats_url=urls["nats"], database_url=urls["postgres"])

    def admit_others(self) -> None:
        self._door.release()

    def leave(self) -> None:
        try:
            if self._arrive_alone():
                for server in self.private:
                    server.stop()
                self._record.unlink(missing_ok=True)
        finally:
            for lock in (self._users, self._owner, self._door):
                lock.close()

    def _arrive_alone(self) -> bool:
        self._door.acquire()
        return self._users.try_acquire()

    def _choose_servers(self, outside: dict[str, str | None]) -> dict[str, str]:
        for name, kind in _KINDS.items():
            if (self.path / name).is_dir():
                kind(self.path / name).stop()  # In case a killed supervisor left it running.
            if not outside[name]:
                kind.program.require()
        private = {name: _KINDS[name](self.path / name) for name in _KINDS if not outside[name]}
        urls = {name: url or private[name].url for name, url in outside.items()}
        ports = {name: server.port for name, server in private.items()}
        write_private(self._record, json.dumps({"urls": urls, "ports": ports}))
        self.private = list(private.values())
        return urls

    def _share(self, outside: dict[str, str | None]) -> dict[str, str]:
        record = json.loads(self._record.read_bytes())
        urls: dict[str, str] = record["urls"]
        if any(url and url != urls[name] for name, url in outside.items()):
            raise UsageError(
                f"The instance that runs on {self.path} uses other servers than the ones given. "
                "Stop it, or unset SHELFLIST_NATS_URL and SHELFLIST_DATABASE_URL."
            )
        self.private = [_KINDS[name](self.path / name, n) for name, n in record["ports"].items()]
        return urls
