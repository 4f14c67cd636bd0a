"""Traces, metrics and logs of real processes on two nodes."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from shelflist_actions.tokens import ADMIN_TOKEN_FILE
from shelflist_gateway.address import Address
from shelflist_runtime.errors import UsageError
from shelflist_runtime.telemetry import exports
from tests.seeing.receiver import otlp_receiver
from tests.seeing.watching import poster
from tests.support.gateway import Client
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video

CALLER = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"


@contextmanager
def running(words, data, variables):
    with open(f"{data}.{words[0]}.log", "w") as log:
        command = [sys.executable, "-m", "shelflist_cli", *words, "--data", data]
        process = subprocess.Popen(command, env=os.environ | variables, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


async def test_one_trace_leads_from_a_request_to_a_blurhash(nats_server, new_database, tmp_path):
    root, hub, nas = tmp_path / "Movies", tmp_path / "hub", tmp_path / "nas"
    make_video(root / "Gale (2001)/Gale.mkv")
    lay_out(root, {"Gale (2001)/poster.jpg": poster(), "Reed (2002)/Reed.mkv": b"no video"})
    with Address("127.0.0.1", 0).listen() as listener:
        address = Address(*listener.getsockname())

    async def finished(root_name):
        """Return the spans of a request's trace, once its BlurHash is in the catalog."""

        async def connected():
            traces = {it.trace for it in otlp.spans if it.name == root_name}
            spans = [it for it in otlp.spans if it.trace in traces]
            lines = [[it.name for it in otlp.ancestry(span)] for span in spans]
            whole = all(line[0] == root_name for line in lines)
            return whole and any(line[-2:-1] == ["blurhash"] for line in lines) and spans

        return await eventually(connected)

    async def has_token():
        return (hub / ADMIN_TOKEN_FILE).exists()

    async def measured():
        owed = otlp.value("gaps", "blurhash", "analyzed", "waiting")
        timed = otlp.value("order.duration", "blurhash")
        return (owed, timed, otlp.value("service.up", "scanner", "nas")) == (0, 2, 1)

    with otlp_receiver() as otlp:
        shared = {
            "SHELFLIST_NATS_URL": nats_server.url,
            "SHELFLIST_DATABASE_URL": new_database(),
            "OTEL_EXPORTER_OTLP_ENDPOINT": otlp.url,
            "OTEL_BSP_SCHEDULE_DELAY": "100",
            "OTEL_METRIC_EXPORT_INTERVAL": "500",
        }
        on_hub = shared | {"SHELFLIST_NODE": "hub", "SHELFLIST_LISTEN": str(address)}
        on_nas = shared | {"SHELFLIST_NODE": "nas"}
        with running(["run", "projector", "gateway"], hub, on_hub):
            await eventually(has_token, within_s=60)
            with running(["scan", "--movies", root, "--until", "analyzed"], nas, on_nas) as scan:
                assert await asyncio.to_thread(scan.wait) == 0
            first = await finished("shelflist scan")

            lay_out(root, {"Gale (2001)/fanart.jpg": poster()})
            with running(["run", "scanner", "analyzer", "--no-watch"], nas, on_nas):
                headers = {
                    "authorization": f"Bearer {(hub / ADMIN_TOKEN_FILE).read_text().strip()}",
                    "traceparent": "00-{}-{}-01".format(*CALLER),
                }
                async with Client(
                    base_url=f"http://{address}", headers=headers, trust_env=False
                ) as admin:
                    await admin.query("mutation { scanLibraries }")
                second = await finished("POST /graphql")
                await eventually(measured)

    (blurhash,) = [it for it in first if it.name == "blurhash"]
    assert [(it.name, it.node) for it in otlp.ancestry(blurhash)][-3:] == [
        ("project scan_started", "hub"),
        ("order blurhash", "hub"),
        ("blurhash", "nas"),
    ]
    jobs = {"walk", "probe", "crop", "blurhash", "project files_listed", "project walks_finished"}
    assert jobs <= {it.name for it in first}
    assert {it.trace for it in first} == {blurhash.trace}
    assert {it.trace for it in second} == {CALLER[0]}
    assert {it.trace for it in otlp.spans if it.name in jobs} == {blurhash.trace, CALLER[0]}

    logged = map(json.loads, (tmp_path / "nas.run.log").read_text().splitlines())
    walks = [it["trace_id"] for it in logged if it["event"] == "walk complete"]
    assert walks == [CALLER[0]]

    assert [otlp.value("tasks", "probe", it) for it in ("done", "failed")] == [1, 1]
    assert otlp.value("tasks", "walk", "done") == 2
    assert otlp.value("queue.depth", "probe") == 0
    assert otlp.value("service.up", "janitor", "any") == 0
    assert None not in (otlp.value("projector.lag"), otlp.value("projector.delay"))


def test_without_an_endpoint_logs_have_trace_ids_and_the_sdk_stays_unloaded():
    program = """
import sys, structlog
from shelflist_runtime import host, logs, telemetry
logs.configure_logs("info")
telemetry.configure_traces("scanner", "main")
for _ in range(2):
    with telemetry.tracer.start_as_current_span("outer"):
        structlog.get_logger().info("outer")
        with telemetry.tracer.start_as_current_span("inner"):
            structlog.get_logger().info("inner")
assert "opentelemetry.sdk" not in sys.modules
"""
    variables = {name: it for name, it in os.environ.items() if not name.startswith("OTEL_")}
    ran = subprocess.run(
        [sys.executable, "-c", program], env=variables, capture_output=True, check=True
    )

    a, b, c, d = (json.loads(line)["trace_id"] for line in ran.stderr.splitlines())
    assert a == b != c == d


@pytest.fixture
def otel(monkeypatch):
    def set_only(**variables):
        monkeypatch.setattr(os, "environ", {f"OTEL_{name}": it for name, it in variables.items()})

    return set_only


@pytest.mark.parametrize(
    ("variables", "exported"),
    [
        ({}, (False, False)),
        ({"EXPORTER_OTLP_ENDPOINT": ""}, (False, False)),
        ({"EXPORTER_OTLP_ENDPOINT": "http://c"}, (True, True)),
        ({"EXPORTER_OTLP_TRACES_ENDPOINT": "http://c/v1/traces"}, (True, False)),
        ({"EXPORTER_OTLP_ENDPOINT": "http://c", "TRACES_EXPORTER": "none"}, (False, True)),
        ({"EXPORTER_OTLP_ENDPOINT": "http://c", "SDK_DISABLED": "TRUE"}, (False, False)),
    ],
)
def test_the_standard_variables_decide_what_is_exported(otel, variables, exported):
    otel(**variables)

    assert (exports("TRACES"), exports("METRICS")) == exported


@pytest.mark.parametrize(
    "variables",
    [
        {"EXPORTER_OTLP_ENDPOINT": "collector:4318"},
        {"EXPORTER_OTLP_ENDPOINT": "http://collector:4317", "EXPORTER_OTLP_PROTOCOL": "grpc"},
    ],
)
def test_an_export_that_cannot_work_is_refused(otel, variables):
    otel(**variables)

    with pytest.raises(UsageError, match="4318"):
        exports("TRACES")
