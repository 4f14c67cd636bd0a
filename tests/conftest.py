"""Real servers for every test that needs them: one PostgreSQL per run, and a NATS per test.

With TEST_SERVERS=containers they come from Docker, unless a test asks for `nats_server` itself.
"""

import gc
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import psycopg
import pytest
from hypothesis import settings
from psycopg.conninfo import make_conninfo

from shelflist_bus import worker
from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_runtime.logs import configure_logs
from shelflist_runtime.settings import Settings
from tests.support.instance import Instance

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


IN_CONTAINERS = os.environ.get("TEST_SERVERS") == "containers"
MEMORY = "/dev/shm"


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk every module of every service.


@contextmanager
def private_postgres():
    """Each test makes and drops a database and its tables, which is much cheaper in memory."""
    has_room = os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > 4 << 30
    with tempfile.TemporaryDirectory(dir=MEMORY if has_room else None) as folder:
        server = Postgres(Path(folder, "server"))
        server.start()
        yield server
        server.stop()


@contextmanager
def contained_postgres():
    from testcontainers.community.postgres import PostgresContainer

    container = PostgresContainer("postgres:17", password=uuid4().hex, driver=None)
    with container.with_env("POSTGRES_INITDB_ARGS", "--locale=C --lc-ctype=C.UTF-8"):
        port = container.get_exposed_port(container.port)
        yield SimpleNamespace(url=container.get_connection_url(), port=port)


@pytest.fixture(scope="session")
def postgres_server():
    start = contained_postgres if IN_CONTAINERS else private_postgres
    with start() as server:
        with psycopg.connect(server.url, autocommit=True) as admin:
            admin.execute("ALTER SYSTEM SET fsync = off")
            admin.execute("SELECT pg_reload_conf()")
        yield server


@pytest.fixture
def new_database(postgres_server):
    """Return a function that makes an empty database and gives its address."""
    names = []

    def create():
        names.append(f"test_{uuid4().hex}")
        with psycopg.connect(postgres_server.url, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {names[-1]} STRATEGY file_copy")
        return make_conninfo(postgres_server.url, dbname=names[-1])

    yield create
    with psycopg.connect(postgres_server.url, autocommit=True) as admin:
        for name in names:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def nats_server(tmp_path_factory):
    server = Nats(tmp_path_factory.mktemp("nats") / "server")
    server.start()
    yield server
    server.stop()


@pytest.fixture
def nats_url(request):
    if not IN_CONTAINERS or "nats_server" in request.fixturenames:
        yield request.getfixturevalue("nats_server").url
        return
    from testcontainers.community.nats import NatsContainer

    with NatsContainer("nats:2.11-alpine", jetstream=True) as container:
        yield container.nats_uri()


@pytest.fixture
async def shelflist(nats_url, new_database, tmp_path_factory, monkeypatch):
    """An instance whose services run inside the test's event loop. None runs until `start`."""
    configure_logs("debug")
    monkeypatch.setattr(worker, "RETRY_DELAYS_S", (0.01, 0.01))
    # At their own low priority, parsers would starve beside the other tests.
    monkeypatch.setattr(os, "setpriority", lambda *_arguments: None)
    data = tmp_path_factory.mktemp("data")
    async with Instance(
        Settings(data=data, nats_url=nats_url, database_url=new_database(), watch=False)
    ) as it:
        yield it
