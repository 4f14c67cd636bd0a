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
from nats.js.errors import NotFoundError

_MESSAGES_AT_ONCE = 16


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

    async def extent(self) -> Extent:
        info = await self._js.stream_info(self._stream)
        state = info.state
        return Extent(info.config.description or "", state.last_seq, state.messages, state.bytes)

    async def at(self, position: int) -> Stored | None:
        """Ask the stream's leader, which alone can say that a message is not there."""
        return await self._get(position, direct=False)

    async def _from_any_replica(self, position: int) -> Stored | None:
        """A direct reply is not wrapped in JSON and base64."""
        with suppress(NoRespondersError):
            if found := await self._get(position, direct=True):
                return found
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
            for found in filter(None, await asyncio.gather(*map(self._from_any_replica, window))):
                messages.append(found)
                size += len(found.body)
            after = window[-1]
        return messages, after
