"""The handler of any job that reads one file per task, in a child process."""

from collections.abc import AsyncIterator
from typing import Any, TypeVar, get_args, get_type_hints
from uuid import UUID

import msgspec

from shelflist_bus.faults import PassingFaultError
from shelflist_bus.worker import Handler
from shelflist_events.base import Outcome
from shelflist_events.text import clean_name, decode_path
from shelflist_events.work import MISSING_PATH, FileSpec, Job, Order, Results
from shelflist_media.sandbox import Sandbox
from shelflist_media.sandbox_protocol import Call, Reply

SomeFileSpec = TypeVar("SomeFileSpec", bound=FileSpec)


def each_file(
    job: Job[SomeFileSpec], function: str, sandbox: Sandbox, time_limit_s: float
) -> Handler[SomeFileSpec]:
    """Make a handler from `function(location, spec, cache) -> value`.

    The function is named as `module:name`, so that only the child imports its libraries.
    """
    (outcome_type,) = get_args(get_type_hints(job.result)["outcomes"])
    (value_type,) = get_args(outcome_type)
    decode_value = msgspec.json.Decoder(value_type | None).decode

    def outcome(subject_id: UUID, input_key: str, reply: Reply) -> Outcome[Any]:
        if reply.verdict == "bad":
            return Outcome(subject_id, input_key, error=clean_name(reply.reason))
        return Outcome(subject_id, input_key, decode_value(reply.value), artifacts=reply.artifacts)

    async def handle(order: Order[SomeFileSpec]) -> AsyncIterator[Results]:
        calls = [Call(decode_path(task.spec.location), task.spec) for task in order.tasks]
        answered = list(
            zip(order.tasks, await sandbox.run(function, calls, time_limit_s), strict=True)
        )
        if outcomes := [
            outcome(task.subject_id, task.input_key, reply)
            for task, reply in answered
            if reply.verdict in ("done", "bad")
        ]:
            yield job.result(outcomes=outcomes, node=order.tasks[0].spec.node)
        if reasons := {
            task.subject_id: MISSING_PATH if reply.verdict == "missing" else reply.reason
            for task, reply in answered
            if reply.verdict not in ("done", "bad")
        }:
            retry = any(reply.verdict == "fault" for _task, reply in answered)
            raise PassingFaultError(next(iter(reasons.values())), reasons=reasons, retry=retry)

    return handle
