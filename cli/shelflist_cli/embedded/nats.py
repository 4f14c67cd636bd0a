"""The private nats-server, whose JetStream store holds the log."""

import os
import socket
import subprocess

from shelflist_cli.embedded.files import write_private
from shelflist_cli.embedded.programs import NATS_SERVER
from shelflist_cli.embedded.server import LOOPBACK, Server

# By default the store's limit is fixed at start from the free space, however little that is.
_CONFIG = """
authorization {{ user: shelflist, password: "{password}" }}
jetstream {{ max_file_store: 1024TB }}
"""
# With Go's default of 100, it keeps 25 MB more after a large scan.
_GO_SETTINGS = {"GOGC": "50"}


class Nats(Server):
    program = NATS_SERVER

    @property
    def url(self) -> str:
        return f"nats://shelflist:{self._password}@{LOOPBACK}:{self.port}"

    def _spawn(self, lock: int, log: int) -> subprocess.Popen[bytes]:
        # In a file, since every user can read a command line.
        config = self.folder / "server.conf"
        write_private(config, _CONFIG.format(password=self._password))
        return subprocess.Popen(
            [
                self.program.require(),
                *("--name", self._tag, "--config", config),
                *("--addr", LOOPBACK, "--port", str(self.port)),
                *("--jetstream", "--store_dir", self.folder),
            ],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=self.folder,
            env=_GO_SETTINGS | os.environ,
            pass_fds=[lock],
            start_new_session=True,
        )

    def _is_ready(self) -> bool:
        """It greets clients once JetStream has recovered, and the greeting names the server."""
        try:
            with socket.socket() as connection, connection.makefile("rb") as greeting:
                connection.settimeout(1)
                connection.connect((LOOPBACK, self.port))
                return self._tag.encode() in greeting.readline(4096)
        except OSError:
            return False
