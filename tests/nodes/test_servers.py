"""Outside servers, with credentials, TLS and replicas."""

import os
import shutil
import traceback

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from shelflist_bus.reader import StreamReader
from shelflist_cli.embedded.postgres import Postgres
from shelflist_events.libraries import NodeRegistered
from shelflist_events.subjects import ANSWERS, FACTS, WORK
from shelflist_runtime import servers
from shelflist_runtime.context import connect
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.settings import Settings
from tests.nodes.servers import CREDENTIALS, NatsServer, free_ports, make_certificates, nats_cluster

TLS = {"nats_ca_file": "ca.pem", "nats_cert_file": "client.pem", "nats_key_file": "client.key"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def secured(folder):
    tls = f"""tls {{
        cert_file: "{folder}/server.pem", key_file: "{folder}/server.key",
        ca_file: "{folder}/ca.pem", verify: true, timeout: 20
    }}"""
    with NatsServer(folder / "nats", *free_ports(1), tls) as server:
        yield server


@pytest.fixture
def settings(folder, secured, postgres_server):
    usual = {"data": folder, "nats_url": secured.url, "database_url": postgres_server.url} | TLS
    return lambda **changes: Settings(**usual | changes)


async def refusal(settings):
    with pytest.raises(ShelflistError) as refused:
        async with connect(settings):
            pass
    printed = traceback.format_exception(refused.value, limit=0)
    assert "s3cret" not in "".join(printed)
    assert "\n" not in str(refused.value)
    return str(refused.value)


async def test_nats_is_used_with_a_password_and_a_client_certificate(settings):
    async with connect(settings()) as context:
        assert (await StreamReader(context.bus.js, FACTS).extent()).messages == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"nats_ca_file": "stranger.pem"}, "certificate verify failed"),
        (dict.fromkeys(TLS), "certificate verify failed"),
        ({"nats_cert_file": None, "nats_key_file": None}, "Cannot sign in to NATS"),
        ({"nats_ca_file": "absent.pem"}, "absent.pem: No such file"),
        ({"nats_ca_file": "ca.key"}, "ca.key: it is not what was expected"),
        ({"nats_key_file": "server.key"}, "a key that matches"),
        ({"nats_cert_file": None}, "Set both"),
    ],
)
async def test_a_wrong_certificate_is_named(settings, changes, cause):
    assert cause in await refusal(settings(**changes))


async def test_a_server_without_tls_gets_no_password(settings, nats_server):
    assert "secure connection" in await refusal(settings(nats_url=nats_server.url))


async def test_a_wrong_password_is_not_repeated(settings, secured, postgres_server):
    nats_url = secured.url.replace(CREDENTIALS, "shelf:s3cret")
    assert "Authorization Violation" in await refusal(settings(nats_url=nats_url))
    database_url = make_conninfo(postgres_server.url, password="s3cret")
    assert "authentication failed" in await refusal(settings(database_url=database_url))


@pytest.mark.parametrize(
    "password", ["s3cret/x", "1/s3cret", "1#s3cret", "1?s3cret", "1,s3cret", "s3cret,x", "[s3cret"]
)
async def test_a_nats_password_is_not_taken_for_a_host(settings, secured, password):
    url = secured.url.replace(CREDENTIALS, f"127.0.0.1:{password}")
    assert "SHELFLIST_NATS_URL cannot be read" in await refusal(settings(nats_url=url))


@pytest.mark.parametrize(
    "password", ["s3cret/x", "1/s3cret", "x@s3cret", "s3cret%zz", "x@s3cret/y"]
)
async def test_a_database_password_is_not_taken_for_a_host(settings, postgres_server, password):
    url = f"postgresql://shelf:{password}@127.0.0.1:{postgres_server.port}/shelf"
    assert "SHELFLIST_DATABASE_URL cannot be read" in await refusal(settings(database_url=url))


async def test_more_replicas_than_servers_is_explained(settings, nats_server, monkeypatch):
    monkeypatch.setattr(servers, "CONNECT_PATIENCE_S", 3)
    alone = settings(nats_url=nats_server.url, stream_replicas=3, **dict.fromkeys(TLS))
    assert "JetStream on 3 servers" in await refusal(alone)


async def test_replicas_are_added_to_a_log_and_never_taken_away(settings, tmp_path):
    with nats_cluster(tmp_path) as cluster:
        plain = {"nats_url": cluster["nats0"].url, **dict.fromkeys(TLS)}
        for replicas in (1, 3, 1):
            async with connect(settings(stream_replicas=replicas, **plain)) as context:
                await context.bus.append(NodeRegistered(node="main"))
                streams = {it.config.name: it for it in await context.bus.js.streams_info()}

    assert streams.keys() == {FACTS, ANSWERS, WORK, "KV_SECRETS"}
    assert {it.config.num_replicas for it in streams.values()} == {3}
    assert streams[FACTS].state.messages == 3


async def test_postgresql_is_used_over_verified_tls(settings, folder, tmp_path):
    server = Postgres(tmp_path / "postgres")
    server.start()
    try:
        owner = server.cluster.stat()
        for source, target in {"server.pem": "server.crt", "server.key": "server.key"}.items():
            os.chown(shutil.copy(folder / source, server.cluster / target), owner.st_uid, -1)
        with psycopg.connect(server.url, autocommit=True) as admin:
            admin.execute("ALTER SYSTEM SET ssl = on")
        server.stop()
        server.start()

        def trusting(name):
            url = make_conninfo(server.url, sslmode="verify-full", sslrootcert=str(folder / name))
            return settings(database_url=url)

        async with connect(trusting("ca.pem")) as context:
            encrypted = "SELECT to_json(ssl) FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
            assert await context.catalog.value(bool, encrypted)
        assert "certificate verify failed" in await refusal(trusting("stranger.pem"))
    finally:
        server.stop()
