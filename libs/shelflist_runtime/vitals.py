"""How far behind the projector is, what waits in WORK, and which services are missing."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from nats.js.errors import NotFoundError

from shelflist_bus.reader import StreamReader
from shelflist_catalog.libraries import Library
from shelflist_catalog.progress import read_checkpoint
from shelflist_events.segments import SEGMENTS
from shelflist_events.subjects import FACTS, WORK
from shelflist_runtime.context import Context
from shelflist_runtime.presence import Presence

_NEEDED_SOMEWHERE = ("projector", "enricher", "janitor")


class Lag(NamedTuple):
    facts: int
    seconds: float  # How long the oldest of them has waited.


class Post(NamedTuple):
    """A service that has to run, on one node or on any."""

    service: str
    node: str | None = None


async def read_lag(context: Context) -> Lag:
    last = (await StreamReader(context.bus.js, FACTS).extent()).last
    checkpoint = await read_checkpoint(context.catalog)
    position = checkpoint.position if checkpoint else 0
    if position >= last:
        return Lag(0, 0)
    now, stored_at = datetime.now(UTC), None
    with suppress(NotFoundError):
        stored_at = (await context.bus.js.get_msg(FACTS, position + 1)).time
    return Lag(last - position, max((now - (stored_at or now)).total_seconds(), 0))


async def read_queue_depths(context: Context) -> Counter[str]:
    """Count the orders in WORK by job, those under way included."""
    info = await context.bus.js.stream_info(WORK, subjects_filter="work.>")
    depths = Counter[str]()
    for subject, count in (info.state.subjects or {}).items():
        depths[subject.split(".")[1]] += count
    return depths


def posts(libraries: Sequence[Library]) -> set[Post]:
    needed = {Post(service) for service in _NEEDED_SOMEWHERE}
    for library in libraries:
        for_seasons = ["segments"] if library.type in SEGMENTS.library_types else []
        services = ["scanner", "analyzer", *for_seasons]
        needed |= {Post(service, it.node) for service in services for it in library.directories}
    return needed


def filled(present: Sequence[Presence]) -> set[Post]:
    return {
        Post(service, node)
        for process in present
        for service, fault in process.services.items()
        for node in (process.node, None)
        if fault is None
    }
