"""Reading the log while a cluster's replicas disagree."""

from types import SimpleNamespace

import pytest
from nats.js.api import ClusterInfo, RawStreamMsg, StreamConfig
from nats.js.errors import NotFoundError

from shelflist_bus.connection import BUS_FAULTS
from shelflist_bus.reader import StreamReader


class Replicas:
    """Answers as each of these (leader, last position) in turn, and as the final one from then."""

    def __init__(self, *states):
        self._states = list(states)
        self._last = states[0][1]

    async def stream_info(self, _stream):
        leader, self._last = self._states.pop(0) if self._states[1:] else self._states[0]
        state = SimpleNamespace(last_seq=self._last, messages=self._last, bytes=0)
        return SimpleNamespace(cluster=ClusterInfo(leader), state=state, config=StreamConfig())

    async def get_msg(self, _stream, position, direct):
        if position > self._last:
            raise NotFoundError
        return RawStreamMsg(subject="fact.all.any", data=b"{}")


async def test_a_replica_without_a_leader_is_not_believed():
    assert (await StreamReader(Replicas((None, 3), ("one", 5)), "FACTS").extent()).last == 5


async def test_what_a_new_leader_has_not_applied_yet_is_no_hole():
    catching_up = StreamReader(Replicas(("one", 3), ("one", 5)), "FACTS")
    await catching_up.extent()
    messages, _reached = await catching_up.read(0, 5, 1000)
    assert [it.position for it in messages] == [1, 2, 3, 4, 5]

    with pytest.raises(BUS_FAULTS):
        await StreamReader(Replicas(("one", 3)), "FACTS").read(0, 5, 1000)
