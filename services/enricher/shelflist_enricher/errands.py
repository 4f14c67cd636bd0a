"""Working through an order at one provider, and what to do when the provider fails."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic
from uuid import UUID

import structlog

from shelflist_bus.connection import BUS_FAULTS
from shelflist_bus.faults import PassingFaultError
from shelflist_enricher.web.errors import AwayError, KeyRefusedError, UnusableError
from shelflist_events.base import Answer, Fact, Outcome
from shelflist_events.enrichment import ProviderPaused
from shelflist_events.text import clean_name
from shelflist_events.work import Job, Order, Spec, Task

# After this long without one success, the rest of a backlog is held rather than parked bit by bit.
OUTAGE_AFTER_S = 45.0
FAULTS_IN_A_ROW = 3

Done = tuple[Outcome[Any], Sequence[Answer]]

log = structlog.get_logger()


@dataclass
class _Round:
    """One pass over an order's tasks."""

    done: list[Done] = field(default_factory=list)
    reasons: dict[UUID, str] = field(default_factory=dict)
    away: str | None = None  # The latest passing fault.
    faults_in_a_row: int = 0
    key_refused: bool = False


@dataclass
class Errands(Generic[Spec]):
    """The handler of one provider's job."""

    job: Job[Spec]
    provider: str  # As people know it.
    node: str
    do: Callable[[Task[Spec]], Awaitable[Done]]
    at_once: int
    on_outage: Callable[[Job[Spec]], None]
    _failing_since: float | None = None
    _announced: str | None = None

    async def __call__(self, order: Order[Spec]) -> AsyncIterator[Fact | Answer]:
        round_ = _Round()
        # Shuffled, so that a few titles that always fail cannot keep the others from their turn.
        queue = iter(random.sample(order.tasks, len(order.tasks)))
        async with asyncio.TaskGroup() as workers:
            for _ in range(self.at_once):
                workers.create_task(self._work(queue, round_))
        for _outcome, answers in round_.done:
            for answer in answers:
                yield answer
        outcomes = [outcome for outcome, _answers in round_.done]
        if pause := self._pause(round_):
            yield pause
            # An outcome with no value and no key leaves its gap open, for after the pause.
            left = {task.subject_id for task in order.tasks} - {it.subject_id for it in outcomes}
            outcomes += [Outcome(subject_id, "") for subject_id in left]
        if outcomes:
            yield self.job.result(outcomes=outcomes, node=self.node)
        if len(outcomes) < len(order.tasks):
            retry = round_.away is not None
            raise PassingFaultError(round_.away or "", reasons=round_.reasons, retry=retry)

    async def _work(self, queue: Iterator[Task[Spec]], round_: _Round) -> None:
        for task in queue:
            if round_.key_refused or round_.faults_in_a_row >= FAULTS_IN_A_ROW:
                return
            try:
                round_.done.append(await self.do(task))
            except KeyRefusedError:
                round_.key_refused = True
            except UnusableError as error:
                round_.reasons[task.subject_id] = f"{self.provider} could not be used: {error}"
            except BUS_FAULTS:
                round_.away = round_.reasons[task.subject_id] = "NATS did not answer"
            except AwayError as error:
                round_.away = round_.reasons[task.subject_id] = f"{self.provider} {error}"
                round_.faults_in_a_row += 1
                self._failing_since = self._failing_since or time.monotonic()
            except Exception as error:  # A full disk, or a reply that no one foresaw.
                log.exception("task failed", subject=str(task.subject_id))
                round_.reasons[task.subject_id] = f"{type(error).__name__}: {error}"
            else:
                round_.faults_in_a_row = 0
                self._failing_since = self._announced = None

    def _pause(self, round_: _Round) -> ProviderPaused | None:
        failing_for = time.monotonic() - (self._failing_since or time.monotonic())
        if round_.key_refused:
            reason = (
                f"{self.provider} refused the key, so it is paused. "
                "Correct SHELFLIST_TMDB_KEY (or tmdb_key in shelflist.toml) and start again."
            )
        elif round_.faults_in_a_row >= FAULTS_IN_A_ROW and failing_for > OUTAGE_AFTER_S:
            reason = f"{round_.away}, so it is paused. It is tried again soon, and with every scan."
            self.on_outage(self.job)
        else:
            return None
        if reason != self._announced:
            log.info("provider paused", cause=reason)  # Commands and status say it themselves.
            self._announced = reason
        return ProviderPaused(job=self.job.name, reason=clean_name(reason))
