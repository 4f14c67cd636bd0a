"""Reading a stream by position.

There is no consumer, because a consumer has a position of its own: after a power cut it can stand
past messages that reuse lost numbers. The reader's checkpoint is the only position.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from nats.errors import NoRespondersError
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError, ServiceUnavailableError

_MESSAGES_AT_ONCE = 16
_ELECTION_PATIENCE_S = 20


@dataclass(frozen=True, slots=True)
class Stored:
    position: int
    subject: str
    body: bytes
    headers: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Extent:
    identity: str
    last: int
    messages: int
    size: int


class StreamReader:
    def __init__(self, js: JetStreamContext, stream: str) -> None:
        self._js = js
        self._stream = stream
        self._direct = False  # Until the stream is known to allow it: a refusal is a time-out.

    async def extent(self) -> Extent:
        """Only a leader's word counts: during an election, a replica that lags may answer."""
        async with asyncio.timeout(_ELECTION_PATIENCE_S):
            while (info := await self._js.stream_info(self._stream)).cluster:
                if info.cluster.leader:
                    break
                await asyncio.sleep(0.1)
        state, self._direct = info.state, bool(info.config.allow_direct)
        return Extent(info.config.description or "", state.last_seq, state.messages, state.bytes)

    async def at(self, position: int) -> Stored | None:
        """Ask the stream's leader, which alone can say that a message is not there."""
        return await self._get(position, direct=False)

    async def _from_any_replica(self, position: int) -> Stored | None:
        """A direct reply is not wrapped in JSON and base64."""
        with suppress(NoRespondersError):
            return await self._get(position, direct=self._direct)
        return await self.at(position)

    async def _get(self, position: int, *, direct: bool) -> Stored | None:
        try:
            found = await self._js.get_msg(self._stream, position, direct=direct)
        except NotFoundError:
            return None
        return Stored(position, found.subject or "", found.data or b"", found.headers or {})

    async def read(self, after: int, last: int, max_bytes: int) -> tuple[list[Stored], int]:
        """Return the next messages up to `last`, and the position that they reach."""
        messages: list[Stored] = []
        size = 0
        while after < last and size < max_bytes:
            window = range(after + 1, min(after + _MESSAGES_AT_ONCE, last) + 1)
            for found in await self._present(window):
                messages.append(found)
                size += len(found.body)
            after = window[-1]
        return messages, after

    async def _present(self, window: range) -> list[Stored]:
        """Pass over a hole only once a leader that has got beyond it says that it is one."""
        found = await asyncio.gather(*map(self._from_any_replica, window))
        if None in found:
            if (await self.extent()).last < window[-1]:
                raise ServiceUnavailableError(description=f"{self._stream} has fallen behind")
            found = [it or await self.at(at) for at, it in zip(window, found, strict=True)]
        return [it for it in found if it]
