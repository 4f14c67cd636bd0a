"""The handler of the tags job."""

from collections.abc import AsyncIterator

from msgspec.structs import replace

from shelflist_bus.worker import Handler
from shelflist_events.audio import TAGS, AudioProbe, AudioSpec
from shelflist_events.base import Outcome
from shelflist_events.work import Order, Results
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.file_jobs import each_file


def tags_handler(sandbox: Sandbox, time_limit_s: float) -> Handler[AudioSpec]:
    read = each_file(TAGS, f"{__package__}.probe:handle", sandbox, time_limit_s)

    async def handle(order: Order[AudioSpec]) -> AsyncIterator[Results]:
        async for fact in read(order):
            assert isinstance(fact, Results)
            yield replace(fact, outcomes=[_failed_if_unplayable(it) for it in fact.outcomes])

    return handle


def _failed_if_unplayable(outcome: Outcome[AudioProbe]) -> Outcome[AudioProbe]:
    """Such a file is reported as any other bad one is, and keeps its tags."""
    warning = outcome.value and outcome.value.warning
    return replace(outcome, error=warning) if warning else outcome
