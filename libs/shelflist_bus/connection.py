"""One connection to NATS, and the ways to send and listen over it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from ssl import SSLContext, SSLEOFError, SSLError
from urllib.parse import SplitResult, unquote
from uuid import UUID

import msgspec
import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from opentelemetry import propagate

from shelflist_bus.streams import ensure_streams
from shelflist_events.base import Answer, Fact
from shelflist_events.subjects import APPENDED, answer_subject, fact_subject, work_subject
from shelflist_events.work import Results

# Under the server's default of 1 MiB with room for headers: going over closes the connection.
MAX_MESSAGE_BYTES = 900_000
BUS_FAULTS = (nats.errors.Error, TimeoutError)

_PUBLISH_PATIENCE_S = 60
_PING_EVERY_S = 5  # A server that loses power closes no connection.


class MessageTooLargeError(ValueError):
    pass


class RefusedError(Exception):
    """The server and this client do not accept each other, so trying again would not help."""


class Bus:
    def __init__(self, replicas: int = 1) -> None:
        self.client = Client()
        self.js = self.client.jetstream()
        self.connections = 0  # Rises with each reconnect, after which the log may be shorter.
        self.last_error: Exception | None = None
        self._replicas = replicas
        self._waits: set[asyncio.Timeout] = set()

    @property
    def is_clustered(self) -> bool:
        return len(self.client.servers) > 1

    async def connect(self, urls: Sequence[SplitResult], tls: SSLContext | None = None) -> None:
        """Connect, however long that takes, and keep reconnecting. A refusal ends the wait."""

        async def remember(error: Exception) -> None:
            self.last_error = error
            if not admitted and _is_refusal(error):
                raise RefusedError(str(error))

        async def count() -> None:
            self.connections += 1
            while self._waits:
                self._waits.pop().reschedule(0)

        # The client would send an address's credentials with their %-escapes still in them.
        user, password = unquote(urls[0].username or ""), unquote(urls[0].password or "")
        admitted = False
        await self.client.connect(
            [f"{url.scheme}://{url.netloc.rpartition('@')[2]}" for url in urls],
            user=user if password else None,
            password=password or None,
            token=None if password else user or None,
            tls=tls,
            error_cb=remember,
            reconnected_cb=count,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.1,  # type: ignore[arg-type]  # Documented as seconds.
            ping_interval=_PING_EVERY_S,
            max_outstanding_pings=3,
        )
        admitted = True

    async def wait_for_streams(self) -> None:
        """JetStream starts after the server listens, and a cluster first elects its leaders."""
        while True:
            try:
                return await self.ensure_streams()
            except BUS_FAULTS as error:
                self.last_error = error
                await asyncio.sleep(0.1)

    async def ensure_streams(self) -> None:
        await ensure_streams(self.js, self._replicas)

    async def close(self) -> None:
        if self.client.is_connected:
            with suppress(*BUS_FAULTS):
                await self.client.flush(timeout=1)
        if self.client.is_connected or self.client.is_reconnecting:
            await self.client.close()

    async def append(self, *facts: Fact) -> int:
        """Add facts to the log in order, and return the position of the last."""
        position = 0
        for fact in facts:
            for piece, body in _fit(fact):
                position = await self._store(fact_subject(piece), body, piece.id)
        await self.notify(APPENDED)
        return position

    async def keep_answer(self, answer: Answer) -> None:
        await self._store(answer_subject(answer), msgspec.json.encode(answer), None)

    async def send_order(
        self, order_id: UUID, job: str, scope: str, body: bytes, trace: Mapping[str, str]
    ) -> int:
        return await self._store(work_subject(job, scope), body, order_id, trace)

    async def notify(self, subject: str, body: bytes = b"") -> None:
        """Send a hint. It may be lost, so whoever listens also looks now and then."""
        with suppress(*BUS_FAULTS):
            await self.client.publish(subject, body)

    @asynccontextmanager
    async def until_reconnect(self) -> AsyncIterator[None]:
        """End the block with a TimeoutError then, since the server has forgotten what it asked."""
        async with asyncio.timeout(None) as wait:
            self._waits.add(wait)
            try:
                yield
            finally:
                self._waits.discard(wait)

    @asynccontextmanager
    async def listening(
        self, subject: str, hear: Callable[[Msg], Awaitable[None]]
    ) -> AsyncIterator[None]:
        subscription = await self.client.subscribe(subject, cb=hear)
        try:
            yield
        finally:
            with suppress(*BUS_FAULTS):
                await subscription.unsubscribe()

    @asynccontextmanager
    async def notices(self, subject: str) -> AsyncIterator["Notices"]:
        notices = Notices()
        async with self.listening(subject, notices.receive):
            yield notices

    async def _store(
        self, subject: str, body: bytes, once: UUID | None, trace: Mapping[str, str] | None = None
    ) -> int:
        if len(body) > MAX_MESSAGE_BYTES:
            raise MessageTooLargeError(f"A message for {subject} is over {MAX_MESSAGE_BYTES} bytes")
        headers = {"Nats-Msg-Id": str(once)} if once else {}
        if trace is None:
            propagate.inject(headers)
        else:
            headers |= trace
        deadline = asyncio.get_running_loop().time() + _PUBLISH_PATIENCE_S
        while True:
            try:
                return (await self.js.publish(subject, body, headers=headers or None)).seq
            except BUS_FAULTS:
                if self.client.is_closed or asyncio.get_running_loop().time() > deadline:
                    raise
                await asyncio.sleep(0.25)


class Notices:
    """Remembers that something was announced since the last wait."""

    def __init__(self) -> None:
        self._heard = asyncio.Event()

    async def receive(self, _message: Msg) -> None:
        self._heard.set()

    async def wait(self, at_most_s: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most_s):
                await self._heard.wait()
        heard = self._heard.is_set()
        self._heard.clear()
        return heard


def _is_refusal(error: Exception) -> bool:
    if isinstance(error, SSLError | nats.errors.SecureConnWantedError):
        return not isinstance(error, SSLEOFError)
    return "authorization violation" in str(error).lower()


def _fit(fact: Fact) -> Iterator[tuple[Fact, bytes]]:
    """Yield the fact with its encoding, divided until each piece fits a message."""
    body = msgspec.json.encode(fact)
    if len(body) <= MAX_MESSAGE_BYTES:
        yield fact, body
    elif halves := fact.halves():
        for half in halves:
            yield from _fit(half)
    elif isinstance(fact, Results):
        yield from _fit(fact.rejected(f"Its details take more than {MAX_MESSAGE_BYTES} bytes."))
    else:
        yield fact, body
