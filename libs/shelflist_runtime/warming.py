"""Starting parsers before their first order, at a moment when that delays no listing."""

from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any

from shelflist_bus.connection import BUS_FAULTS, Bus
from shelflist_catalog.libraries import Library
from shelflist_events.subjects import kind_subject
from shelflist_events.walks import WalksFinished
from shelflist_events.work import Job
from shelflist_runtime.file_jobs import FileHandler

_PATIENCE_S = 60


async def warm_probes(
    bus: Bus, handlers: Mapping[Job[Any], object], new: Sequence[Library]
) -> None:
    """Wait for these libraries' walks. The projector is then still busy, and one core is free."""
    probes = [job for job in handlers if job.stage == "probed"]
    with suppress(*BUS_FAULTS):
        async with AsyncExitStack() as subscriptions:
            subjects = [kind_subject(it.id, WalksFinished) for it in new] if probes else []
            ends = [await subscriptions.enter_async_context(bus.notices(it)) for it in subjects]
            for end in ends:
                if not await end.wait(_PATIENCE_S):
                    return
    for library in new:
        fitting = [job for job in probes if library.type in job.library_types]
        likeliest = min(fitting, key=lambda job: len(job.library_types), default=None)
        if likeliest and isinstance(handler := handlers[likeliest], FileHandler):
            handler.prepare()
