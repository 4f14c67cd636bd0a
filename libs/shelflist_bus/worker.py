"""The one worker loop. Handlers turn an order into facts; all else about delivery lives here."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Generic
from uuid import UUID

import msgspec
import structlog
from msgspec.structs import replace
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig
from nats.js.errors import NotFoundError
from opentelemetry import propagate, trace

from shelflist_bus.connection import BUS_FAULTS, Bus
from shelflist_bus.faults import PassingFaultError
from shelflist_bus.instruments import ORDER_SECONDS, RETRIES, TASKS
from shelflist_bus.withdrawals import Withdrawals
from shelflist_events.activity import note_step, working_on
from shelflist_events.base import Answer, Fact, Outcome
from shelflist_events.subjects import WORK, work_subject
from shelflist_events.text import clean_name
from shelflist_events.work import Job, Order, Results, Spec, Task, WorkParked

Handler = Callable[[Order[Spec]], AsyncIterator[Fact | Answer]]

ACK_WAIT_S = 6.0
RETRY_DELAYS_S: Sequence[float] = (0.5, 2, 5)
MAX_DELIVERIES = 10
# A handler that yields nothing for this long is stuck. Parsers and walks have tighter limits.
SILENCE_LIMIT_S = 6 * 3600

_IDLE_FETCH_S = 20
_IDLE_FETCH_ON_CLUSTER_S = 3  # A consumer's new leader knows nothing of waiting requests.

log = structlog.get_logger()
tracer = trace.get_tracer("shelflist")


class Worker(Generic[Spec]):
    """Takes one job's orders for one scope."""

    def __init__(self, bus: Bus, job: Job[Spec], scope: str, handler: Handler[Spec]) -> None:
        self._bus = bus
        self._job = job
        self._scope = scope
        self._handler = handler
        self._decoder: msgspec.json.Decoder[Order[Spec]] = msgspec.json.Decoder(
            Order[job.spec]  # type: ignore[name-defined]  # Made from a run-time type.
        )
        self._slots = asyncio.Semaphore(job.open_orders)
        self._withdrawals = Withdrawals(bus, job.name, scope)

    async def run(self) -> None:
        async with self._withdrawals.listening(), asyncio.TaskGroup() as deliveries:
            queue = await self._bind()
            try:
                while True:
                    await self._slots.acquire()
                    deliveries.create_task(self._deliver(await self._next(queue)))
            finally:
                with suppress(*BUS_FAULTS):
                    await queue.unsubscribe()  # Or its last request would swallow an order.

    async def _bind(self) -> JetStreamContext.PullSubscription:
        while True:
            try:
                return await self._bus.js.pull_subscribe_bind(await self._declare(), WORK)
            except BUS_FAULTS:
                await asyncio.sleep(1)

    async def _declare(self) -> str:
        name = f"{self._job.name}_{self._scope}"
        config = ConsumerConfig(
            durable_name=name,
            filter_subject=work_subject(self._job.name, self._scope),
            ack_policy=AckPolicy.EXPLICIT,
            ack_wait=ACK_WAIT_S,
        )
        try:
            await self._bus.js.consumer_info(WORK, name)  # Declaring costs a cluster a vote.
        except NotFoundError:
            await self._bus.js.add_consumer(WORK, config)
        return name

    async def _next(self, queue: JetStreamContext.PullSubscription) -> Msg:
        while True:
            wait_s = _IDLE_FETCH_ON_CLUSTER_S if self._bus.is_clustered else _IDLE_FETCH_S
            with suppress(*BUS_FAULTS):
                async with self._bus.until_reconnect():
                    if messages := await queue.fetch(1, wait_s):
                        return messages[0]
            try:
                await self._declare()  # Silence can mean that the stream was lost and made anew.
            except BUS_FAULTS:
                await asyncio.sleep(1)

    async def _deliver(self, message: Msg) -> None:
        try:
            order = self._decoder.decode(message.data)
            async with self._withdrawals.stopping(order.id), _heartbeats(message):
                await self._traced(order, message)
            await message.ack()
        except asyncio.CancelledError:
            with suppress(*BUS_FAULTS):
                await message.nak()  # Stopping: let the next worker have it at once.
            raise
        except msgspec.ValidationError:
            log.warning("order from another release dropped", job=self._job.name)
            with suppress(*BUS_FAULTS):
                await message.term()  # The projector sees that it is lost, and plans anew.
        except BUS_FAULTS as error:
            log.warning("order left for redelivery", job=self._job.name, cause=repr(error))
        finally:
            self._slots.release()

    async def _traced(self, order: Order[Spec], message: Msg) -> None:
        attributes = {"job": order.job, "scope": order.scope, "order": str(order.id)}
        with (
            tracer.start_as_current_span(
                order.job,
                propagate.extract(message.headers or {}),
                trace.SpanKind.CONSUMER,
                attributes | {"tasks": len(order.tasks)},
            ),
            structlog.contextvars.bound_contextvars(**attributes),
            working_on(order),
        ):
            started = time.monotonic()
            attempt = _Attempts(self._bus, order, self._handler)
            if message.metadata.num_delivered > MAX_DELIVERIES:
                await attempt.park(PassingFaultError("its worker stopped each time it was tried"))
            else:
                await attempt.run()
            seconds = time.monotonic() - started
            ORDER_SECONDS.record(seconds, {"job.name": order.job})
            log.debug("order done", tasks=len(order.tasks), seconds=seconds)


class _Attempts(Generic[Spec]):
    """Runs a handler until every task of an order is answered or parked."""

    def __init__(self, bus: Bus, order: Order[Spec], handler: Handler[Spec]) -> None:
        self._bus = bus
        self._order = order
        self._handler = handler
        self._unanswered: dict[UUID, Task[Spec]] = {task.subject_id: task for task in order.tasks}
        self._last_result: Fact | None = None  # Held back, as it may be the one that closes.

    async def run(self) -> None:
        fault = await self._try()
        for delay in RETRY_DELAYS_S:
            if not (fault.retry and self._unanswered):
                break
            await self._release()
            RETRIES.add(1, {"job.name": self._order.job})
            note_step("waiting to retry")
            await asyncio.sleep(delay)
            note_step("working")
            fault = await self._try()
        if self._unanswered:
            await self.park(fault)
        else:
            await self._release(closes=self._order.id)

    async def park(self, fault: PassingFaultError) -> None:
        log.warning("work parked", tasks=len(self._unanswered), cause=str(fault))
        trace.get_current_span().set_status(trace.StatusCode.ERROR, clean_name(str(fault)))
        self._count(parked=len(self._unanswered))
        outcomes = [
            Outcome[None](subject, task.input_key, error=_reason(fault, subject))
            for subject, task in self._unanswered.items()
        ]
        await self._release()
        self._last_result = self._in_library(WorkParked(job=self._order.job, outcomes=outcomes))
        await self._release(closes=self._order.id)

    async def _try(self) -> PassingFaultError:
        messages = self._handler(replace(self._order, tasks=list(self._unanswered.values())))
        try:
            async with asyncio.timeout(SILENCE_LIMIT_S) as silence:
                async for message in messages:
                    await self._send(message)
                    silence.reschedule(asyncio.get_running_loop().time() + SILENCE_LIMIT_S)
        except PassingFaultError as fault:
            return fault
        except Exception as error:
            log.exception("handler failed")
            return PassingFaultError(f"{type(error).__name__}: {error}")
        finally:
            if isinstance(messages, AsyncGenerator):
                await messages.aclose()  # A stopped handler lets go of its threads at once.
        return PassingFaultError("the job gave no result", retry=False)

    async def _send(self, message: Fact | Answer) -> None:
        if isinstance(message, Answer):
            return await self._bus.keep_answer(message)
        await self._release()
        if isinstance(message, Results):
            self._last_result = self._in_library(message)
            for outcome in message.outcomes:
                self._unanswered.pop(outcome.subject_id, None)
            failed = sum(outcome.error is not None for outcome in message.outcomes)
            self._count(done=len(message.outcomes) - failed, failed=failed)
        else:
            await self._bus.append(self._in_library(message))
        return None

    async def _release(self, closes: UUID | None = None) -> None:
        if self._last_result:
            await self._bus.append(replace(self._last_result, closes=closes))
            self._last_result = None

    def _count(self, **outcomes: int) -> None:
        for outcome, count in outcomes.items():
            TASKS.add(count, {"job.name": self._order.job, "outcome": outcome})

    def _in_library(self, fact: Fact) -> Fact:
        return fact if fact.library_id else replace(fact, library_id=self._order.library_id)


def _reason(fault: PassingFaultError, subject: UUID) -> str:
    return clean_name(fault.reasons.get(subject, str(fault)), limit=500)


@asynccontextmanager
async def _heartbeats(message: Msg) -> AsyncIterator[None]:
    async def beat() -> None:
        while True:
            await asyncio.sleep(ACK_WAIT_S / 4)
            with suppress(*BUS_FAULTS):
                await message.in_progress()

    beating = asyncio.create_task(beat())
    try:
        yield
    finally:
        beating.cancel()
