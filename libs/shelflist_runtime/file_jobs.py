"""The handler of any job that reads one file per task, in a child process."""

from collections.abc import AsyncIterator
from typing import Any, Generic, TypeVar, get_args, get_type_hints

import msgspec

from shelflist_bus.faults import PassingFaultError
from shelflist_events.base import Outcome
from shelflist_events.text import clean_name, decode_path
from shelflist_events.work import MISSING_PATH, FileSpec, Job, Order, Results, Task
from shelflist_media.sandbox import Sandbox
from shelflist_media.sandbox_protocol import Call, Reply

SomeFileSpec = TypeVar("SomeFileSpec", bound=FileSpec)


class FileHandler(Generic[SomeFileSpec]):
    def __init__(
        self, job: Job[SomeFileSpec], function: str, sandbox: Sandbox, time_limit_s: float
    ) -> None:
        self._job = job
        self._function = function
        self._sandbox = sandbox
        self._time_limit_s = time_limit_s
        (outcome_type,) = get_args(get_type_hints(job.result)["outcomes"])
        (value_type,) = get_args(outcome_type)
        self._decode_value = msgspec.json.Decoder(value_type | None).decode

    def prepare(self) -> None:
        self._sandbox.prepare(self._function)

    async def __call__(self, order: Order[SomeFileSpec]) -> AsyncIterator[Results]:
        calls = [Call(decode_path(task.spec.location), task.spec) for task in order.tasks]
        replies = await self._sandbox.run(self._function, calls, self._time_limit_s)
        answered = list(zip(order.tasks, replies, strict=True))
        if outcomes := [
            self._outcome(task, reply)
            for task, reply in answered
            if reply.verdict in ("done", "bad")
        ]:
            yield self._job.result(outcomes=outcomes, node=order.tasks[0].spec.node)
        if reasons := {
            task.subject_id: MISSING_PATH if reply.verdict == "missing" else reply.reason
            for task, reply in answered
            if reply.verdict not in ("done", "bad")
        }:
            retry = any(reply.verdict == "fault" for reply in replies)
            raise PassingFaultError(next(iter(reasons.values())), reasons=reasons, retry=retry)

    def _outcome(self, task: Task[SomeFileSpec], reply: Reply) -> Outcome[Any]:
        if reply.verdict == "bad":
            return Outcome(task.subject_id, task.input_key, error=clean_name(reply.reason))
        value = self._decode_value(reply.value)
        return Outcome(task.subject_id, task.input_key, value, artifacts=reply.artifacts)


def each_file(
    job: Job[SomeFileSpec], function: str, sandbox: Sandbox, time_limit_s: float
) -> FileHandler[SomeFileSpec]:
    """Make a handler from `function(location, spec, cache) -> value`.

    The function is named as `module:name`, so that only the child imports its libraries.
    """
    return FileHandler(job, function, sandbox, time_limit_s)
