"""What a service or command works with, and how it waits for the catalog."""

import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from shelflist_bus.connection import BUS_FAULTS, Bus
from shelflist_bus.reader import StreamReader
from shelflist_catalog.database import Catalog
from shelflist_catalog.progress import Progress, read_halt, read_progress
from shelflist_events.base import Fact
from shelflist_events.subjects import COMMITTED, FACTS, fact_subject
from shelflist_media.cache import Cache
from shelflist_runtime.errors import ShelflistError, UsageError
from shelflist_runtime.peers import Peers
from shelflist_runtime.servers import reach_servers
from shelflist_runtime.settings import Settings
from shelflist_runtime.telemetry import tracer

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    settings: Settings
    bus: Bus
    catalog: Catalog
    database_url: str
    peers: Peers

    @property
    def node(self) -> str:
        return self.settings.node

    @property
    def cache(self) -> Cache:
        return Cache(self.settings.cache_folder)

    async def until(self, look: Callable[[], Awaitable[T | None]]) -> T:
        """Look at the catalog after each commit, until the answer is not None."""
        async with self.bus.notices(COMMITTED) as commits:
            while (answer := await look()) is None:
                if not await commits.wait(0.5) and (reason := await read_halt(self.catalog)):
                    raise ShelflistError(reason)
        return answer

    async def catalog_built(self) -> Progress:
        """Wait until there is a catalog of this release to read."""
        return await self.until(lambda: read_progress(self.catalog))

    async def caught_up(self, patience_s: float = math.inf) -> Progress:
        """Wait until the catalog holds all that the log holds now, or until patience runs out."""
        log = StreamReader(self.bus.js, FACTS)
        target: int | None = None
        deadline = time.monotonic() + patience_s

        async def look() -> Progress | None:
            nonlocal target
            progress = await read_progress(self.catalog)
            if progress is None or time.monotonic() > deadline:
                return progress
            try:
                extent = await log.extent()
            except BUS_FAULTS:
                return None
            target = extent.last if target is None else min(target, extent.last)
            # A catalog that is ahead of the log, or of another log, is not to be trusted.
            same_log = progress.log_identity == extent.identity
            return progress if same_log and target <= progress.position <= extent.last else None

        return await self.until(look)

    async def record(self, *facts: Fact) -> None:
        """Append facts, and return once the next query sees their effect."""
        if facts:
            kind = fact_subject(facts[0]).rpartition(".")[2]
            with tracer.start_as_current_span(f"record {kind}"):
                await self.bus.append(*facts)
                await self.caught_up()


@asynccontextmanager
async def connect(settings: Settings, *, serves_people: bool = False) -> AsyncIterator[Context]:
    for client in ("nats", "psycopg"):  # They would report each retry that is expected here.
        logging.getLogger(client).setLevel(logging.CRITICAL)
    if not (settings.nats_url and settings.database_url):
        raise UsageError(
            "No servers to connect to. Set SHELFLIST_NATS_URL and SHELFLIST_DATABASE_URL, "
            "or start `shelflist up` on this data directory."
        )
    bus = Bus(settings.stream_replicas)
    catalog = Catalog(settings.database_url, serves_people=serves_people)
    peers = Peers(bus)
    try:
        await reach_servers(settings, bus, settings.nats_url, settings.database_url)
        await catalog.open()
        yield Context(settings, bus, catalog, settings.database_url, peers)
    finally:
        await peers.close()
        await catalog.close()
        await bus.close()
