import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres

DRIVER = Path(__file__).with_name("driver.py")


class Command(subprocess.Popen):
    def __init__(self, mode, data_dir, hosts=(), user=None, variables=None):
        super().__init__(
            [sys.executable, "-P", DRIVER, mode, data_dir, json.dumps(hosts), str(user or "")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | (variables or {}),
        )

    def ready(self):
        line = self.stdout.readline()
        assert line, self.stderr.read()
        self.urls = self.nats_url, self.database_url = tuple(json.loads(line).values())
        return self

    def finish(self):
        """Return the exit status and the lines of standard error."""
        output, errors = self.communicate()
        assert "not for the command" not in output
        return self.returncode, errors.splitlines()

    def descendants(self):
        return psutil.Process(self.pid).children(recursive=True)

    def child(self, name):
        return next(child for child in psutil.Process(self.pid).children() if child.name() == name)


@pytest.fixture
def private_folder():
    """A folder as `mktemp -d` makes it: closed to every other user."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def data_dir(private_folder):
    return private_folder / "data"


@pytest.fixture
def start(private_folder):
    def stop_servers():
        for lock in private_folder.rglob("running.lock"):
            (Nats if lock.parent.name == "nats" else Postgres)(lock.parent).stop()

    def start_command(*arguments, **options):
        command = cleanup.enter_context(Command(*arguments, **options))
        cleanup.callback(command.terminate)
        return command

    with ExitStack() as cleanup:
        cleanup.callback(stop_servers)
        yield start_command
