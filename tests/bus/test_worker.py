"""The worker loop: every chain ends, and the last fact closes its order."""

import asyncio
from contextlib import suppress
from uuid import uuid4

import msgspec
import pytest

from shelflist_bus import worker
from shelflist_bus.connection import BUS_FAULTS, MAX_MESSAGE_BYTES
from shelflist_bus.faults import PassingFaultError
from shelflist_bus.worker import Worker
from shelflist_events.base import Outcome
from shelflist_events.probes import PROBE, VideosProbed
from shelflist_events.subjects import WORK
from shelflist_events.video import VideoProbe
from shelflist_events.work import FileSpec, Order, Task, WorkParked
from shelflist_runtime.tasks import stop_tasks
from tests.support.instance import eventually

TRACE = "0af7651916cd43dd8448eb211c80319c"


def answer(tasks, container="mkv"):
    value = VideoProbe(container=container)
    return VideosProbed(outcomes=[Outcome(it.subject_id, it.input_key, value) for it in tasks])


@pytest.fixture
def deliver(shelflist):
    """Send an order of three tasks to a handler, and return it with the facts that follow."""

    async def run(handler):
        bus = shelflist.context.bus
        tasks = [Task(uuid4(), "key", FileSpec(node="main", location=f"/{n}")) for n in range(3)]
        order = Order(uuid4(), PROBE.name, "any", uuid4(), tasks)
        trace = {"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"}
        await bus.send_order(order.id, order.job, "any", msgspec.json.encode(order), trace)

        async def acknowledged():
            return not (await bus.js.stream_info(WORK)).state.messages

        working = asyncio.create_task(Worker(bus, PROBE, "any", handler).run())
        await eventually(acknowledged)
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)
        facts = await shelflist.facts()
        assert [fact.closes for fact in facts] == [None] * (len(facts) - 1) + [order.id]
        assert {fact.library_id for fact in facts} == {order.library_id}
        return order, facts

    return run


async def test_facts_continue_the_trace_of_their_order(shelflist, deliver):
    async def handler(order):
        yield answer(order.tasks)

    await deliver(handler)

    assert [TRACE in stored.headers["traceparent"] for stored in await shelflist.log()] == [True]


async def test_only_unanswered_tasks_are_retried(deliver):
    asked = []

    async def handler(order):
        asked.append(len(order.tasks))
        yield answer(order.tasks[:1])
        raise PassingFaultError("the volume is busy")

    _order, facts = await deliver(handler)

    assert asked == [3, 2, 1]
    assert {type(fact) for fact in facts} == {VideosProbed}


@pytest.mark.parametrize(
    ("fault", "attempts"),
    [
        (PassingFaultError("away\0"), 3),
        (PassingFaultError("away", retry=False), 1),
        (OSError("away"), 3),
    ],
)
async def test_a_fault_that_stays_parks_the_tasks(deliver, fault, attempts):
    asked = []

    async def handler(order):
        asked.append(order.id)
        raise fault
        yield

    order, (parked,) = await deliver(handler)

    assert (len(asked), type(parked)) == (attempts, WorkParked)
    assert [it.subject_id for it in parked.outcomes] == [it.subject_id for it in order.tasks]
    assert all(outcome.error.endswith("away") for outcome in parked.outcomes)


async def test_a_task_that_a_handler_forgets_is_parked(deliver):
    async def handler(order):
        yield answer(order.tasks[:2])

    order, (_answered, parked) = await deliver(handler)

    assert [outcome.subject_id for outcome in parked.outcomes] == [order.tasks[2].subject_id]


@pytest.mark.parametrize(("share", "refused"), [(0.6, False), (1.1, True)])
async def test_results_are_divided_to_fit_a_message(deliver, share, refused):
    async def handler(order):
        yield answer(order.tasks, container="x" * int(share * MAX_MESSAGE_BYTES))

    _order, facts = await deliver(handler)

    assert [[bool(it.error) for it in fact.outcomes] for fact in facts] == [[refused]] * 3


async def test_an_idle_worker_asks_again_once_nats_is_back(shelflist, nats_server, monkeypatch):
    monkeypatch.setattr(worker, "_IDLE_FETCH_S", 3600)
    bus = shelflist.context.bus

    async def is_asking():
        with suppress(*BUS_FAULTS):
            return [it for it in await bus.js.consumers_info(WORK) if it.num_waiting]

    working = asyncio.create_task(Worker(bus, PROBE, "any", None).run())
    await eventually(is_asking)
    nats_server.kill()
    nats_server.start()

    assert await eventually(is_asking)
    await stop_tasks(working)
