import os
import shutil
import socket
import subprocess
from urllib.parse import urlsplit

import nats.errors
import psutil
import psycopg
import pytest

from shelflist_cli.embedded.errors import ServerError
from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_cli.embedded.server import LOG_LIMIT_BYTES
from tests.embedded.probes import append, query


@pytest.fixture
def postgres(data_dir):
    server = Postgres(data_dir / "postgres")
    yield server
    server.stop()


@pytest.fixture
def bus(data_dir):
    server = Nats(data_dir / "nats")
    yield server
    server.stop()


def test_database_sorts_by_bytes_and_knows_every_script(postgres, monkeypatch):
    monkeypatch.setenv("PGDATA", "/nonexistent")
    monkeypatch.setenv("PGSSLMODE", "require")
    postgres.start()
    query(postgres.url, "CREATE EXTENSION pg_trgm; CREATE EXTENSION unaccent")
    assert query(
        postgres.url,
        """SELECT 'Z' < 'a', 'a' < 'Z' COLLATE "und-x-icu", unaccent(lower('É')),
                  similarity('Сталкер', 'сталкер'), current_setting('server_encoding')""",
    ) == [(True, True, "e", 1.0, "UTF8")]


def test_servers_admit_only_the_generated_password_and_hide_it(postgres, bus):
    for server, use, refusal in (
        (postgres, psycopg.connect, psycopg.OperationalError),
        (bus, append, nats.errors.Error),
    ):
        server.start()
        password = urlsplit(server.url).password
        with pytest.raises(refusal, match=r"(?i)authentication failed|authorization"):
            use(server.url.replace(password, "wrong"))
        assert password not in " ".join(psutil.Process(server.pid).cmdline())
        assert password not in server.log.read_text()
        files = [path for path in server.folder.iterdir() if path.is_file()]
        assert {path.stat().st_mode & 0o777 for path in files} == {0o600}
        assert server.folder.stat().st_mode & 0o777 == 0o700
    assert query(postgres.url, "SELECT DISTINCT auth_method FROM pg_hba_file_rules") == [
        ("scram-sha-256",)
    ]


def test_servers_come_back_at_the_same_address_with_their_data(postgres, bus):
    postgres.start()
    bus.start()
    database_url, nats_url = postgres.url, bus.url
    query(database_url, "CREATE TABLE kept AS SELECT 7")
    assert append(nats_url) == 1
    for stored, end in enumerate(("stop", "kill"), start=2):
        for server in (postgres, bus):
            getattr(server, end)()
            assert not server.is_running()
            server.start()
        assert query(database_url, "TABLE kept") == [(7,)]
        assert append(nats_url) == stored


def test_a_recycled_pid_neither_blocks_the_start_nor_is_signalled(postgres):
    postgres.start()
    postgres.kill()
    pid_file = postgres.cluster / "postmaster.pid"
    account = {"user": pid_file.stat().st_uid} if os.geteuid() == 0 else {}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **account) as bystander:
        pid_file.write_text(f"{bystander.pid}\n" + pid_file.read_text().partition("\n")[2])
        postgres.start()
        assert bystander.poll() is None


def test_a_copy_of_a_running_cluster_runs_beside_it(postgres, data_dir):
    postgres.start()
    query(postgres.url, "CREATE TABLE kept AS SELECT 7; CHECKPOINT")
    copy = Postgres(shutil.copytree(postgres.folder, data_dir / "copy"))
    copy.start()
    try:
        assert query(copy.url, "TABLE kept") == [(7,)]
    finally:
        copy.stop()
    assert query(postgres.url, "TABLE kept") == [(7,)]


def test_another_versions_cluster_is_set_aside_and_a_half_made_one_redone(postgres, capsys):
    for name in ("cluster", "cluster.new"):
        (postgres.folder / name).mkdir()
        (postgres.folder / name / "PG_VERSION").write_text("13\n")
    postgres.start()
    assert query(postgres.url, "SELECT 1") == [(1,)]
    [aside] = postgres.folder.glob("cluster.*")
    assert (aside / "PG_VERSION").read_text() == "13\n"
    assert str(aside) in capsys.readouterr().err


def test_a_server_that_cannot_start_says_why(postgres, bus):
    for server in (postgres, bus):
        with (
            socket.create_server(("127.0.0.1", server.port)),
            pytest.raises(ServerError, match=r"(?i)did not start: .*(in use|sockets).*server\.log"),
        ):
            server.start()


def test_the_log_is_bounded_while_the_server_runs(bus):
    bus.start()
    with bus.log.open("ab") as log:
        log.write(b"x" * LOG_LIMIT_BYTES)
    bus.trim_log()
    bus.stop()
    assert bus.log.stat().st_size < 10_000
    assert "Exiting" in bus.log.read_text()
    assert "Server is ready" in bus.log.with_suffix(".log.1").read_text()
