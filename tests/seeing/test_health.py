"""/healthz, /readyz and the roll call."""

import asyncio

import pytest

from shelflist_cli.embedded.postgres import Postgres
from shelflist_events.conditions import ConditionChanged
from shelflist_gateway.operations import checkups, health
from shelflist_runtime.host import run_services
from shelflist_runtime.presence import call_roll, nodes_up
from shelflist_runtime.vitals import read_lag
from tests.support.gateway import running_gateway
from tests.support.instance import Instance, eventually, lay_out


@pytest.fixture(autouse=True)
def _no_stale_verdicts(monkeypatch):
    monkeypatch.setattr(health, "FRESH_S", 0)


async def answers(client, path, status):
    async def found():
        return (reply := await client.get(path)).status_code == status and reply

    return (await eventually(found)).json()


async def problems(gateway):
    return " ".join((await answers(gateway.admin, "/readyz", 503))["problems"])


async def test_a_service_that_is_down_is_named_only_to_admins(shelflist, gateway, tmp_path):
    await shelflist.start("analyzer", "enricher", "janitor")
    await shelflist.scan(movies=lay_out(tmp_path / "Movies", ["Gale (2001)/Gale.mkv"]))
    assert await answers(gateway.anonymous, "/readyz", 200) == {"ok": True}

    await shelflist.stop("analyzer")

    assert (await problems(gateway)).startswith("The analyzer service is down on node main.")
    for stranger in (gateway.anonymous, gateway.client("wrong"), await gateway.viewer()):
        assert await answers(stranger, "/readyz", 503) == {"ok": False}
    assert (await gateway.anonymous.head("/healthz")).status_code == 200


async def test_a_projector_that_is_behind_or_halted_is_not_ready(shelflist, gateway, monkeypatch):
    await shelflist.stop("projector")
    await shelflist.context.bus.append(ConditionChanged(topic="note", message="waits"))
    assert (await read_lag(shelflist.context)).facts >= 1
    assert "behind" not in await problems(gateway)
    monkeypatch.setattr(checkups, "MAX_DELAY_S", 0)
    assert "behind the log" in await problems(gateway)

    await shelflist.context.bus.js.publish("fact.all.future", b'{"kind": "future.v9"}')
    await shelflist.start_only("projector")
    await asyncio.gather(shelflist.services.pop("projector"), return_exceptions=True)

    assert "Upgrade Shelflist" in await problems(gateway)
    assert await answers(gateway.anonymous, "/healthz", 200) == {"ok": True}


async def test_a_server_that_is_away_is_unhealthy_until_it_is_back(
    shelflist, nats_server, tmp_path_factory
):
    postgres = Postgres(tmp_path_factory.mktemp("postgres") / "server")
    postgres.start()
    shelflist.configure(database_url=postgres.url)
    try:
        async with Instance(shelflist.settings) as own, running_gateway(own) as gateway:
            for server in (nats_server, postgres):
                await asyncio.to_thread(server.stop)
                assert await answers(gateway.anonymous, "/healthz", 503) == {"ok": False}
                await asyncio.to_thread(server.start)
                await answers(gateway.anonymous, "/healthz", 200)
    finally:
        postgres.stop()


async def test_the_roll_call_tells_nodes_and_a_service_that_keeps_failing(shelflist):
    async def failing(_context):
        raise OSError("no space")

    bus = shelflist.context.bus
    assert await nodes_up(bus, ["nas"]) == []
    shelflist.configure(node="nas")
    shelflist.services["x"] = asyncio.create_task(run_services(shelflist.context, {"x": failing}))

    async def faults():
        return [it.services["x"] for it in await call_roll(bus, bool) if it.services.get("x")]

    assert await eventually(faults) == ["OSError: no space"]
    assert await nodes_up(bus, ["nas"]) == ["nas"]
