"""The shared rate limit. These check that turns are never too early, which no load can break."""

import asyncio
import time
from itertools import pairwise
from types import SimpleNamespace

import nats
import pytest
from nats.js.kv import KeyValue

from shelflist_enricher.web import pacing
from shelflist_enricher.web.errors import AwayError
from shelflist_enricher.web.pacing import Schedule, SharedPace


@pytest.fixture
async def workers(nats_server):
    """Two workers, each with a connection of its own."""
    clients = [await nats.connect(nats_server.url) for _ in range(2)]
    yield lambda rate: [SharedPace(it.jetstream(), "provider", rate, 1) for it in clients]
    for client in clients:
        await client.close()


async def turn_times(pace, count):
    async def one():
        await pace.turn()
        return time.monotonic()

    return await asyncio.gather(*(one() for _ in range(count)))


async def test_two_workers_share_one_limit(workers):
    batches = await asyncio.gather(*(turn_times(pace, 30) for pace in workers(25)))
    times = sorted(time for batch in batches for time in batch)
    assert min(later - earlier for earlier, later in zip(times, times[25:], strict=False)) >= 1


async def test_limit_holds_between_nodes_whose_clocks_disagree(workers, monkeypatch):
    times = []
    for pace, error in zip(workers(1), (0, -86_400), strict=True):
        clock = SimpleNamespace(monotonic=lambda error=error: time.monotonic() + error)
        monkeypatch.setattr(pacing, "time", clock)
        times += await turn_times(pace, 1)
    assert all(later - earlier >= 1 for earlier, later in pairwise(times))


async def test_turns_come_however_far_away_the_server_is(workers, monkeypatch):
    update = KeyValue.update

    async def distant(*arguments):
        await asyncio.sleep(0.1)
        return await update(*arguments)

    monkeypatch.setattr(KeyValue, "update", distant)
    assert len(await turn_times(workers(40)[0], 3)) == 3


async def test_retry_after_holds_every_worker(workers):
    one, other = workers(100)
    asked = time.monotonic()
    await one.hold(0.5)
    assert (await turn_times(other, 1))[0] - asked >= 0.45
    await one.hold(3600)
    with pytest.raises(AwayError, match="left alone for 60 minutes"):
        await other.turn()


def test_waits_do_not_grow_when_the_servers_clock_is_set_back():
    schedule = Schedule(written_at=5000, free_at=5002, held_until=5001)
    assert schedule.seen_at(1000) == Schedule(1000, 1002, 1001)
    assert schedule.seen_at(6000).free_at == 6000
