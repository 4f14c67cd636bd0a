"""Starting each library's scheduled walks."""

import math
import time
from collections.abc import Sequence
from datetime import datetime
from uuid import uuid5

from cronsim import CronSim

from shelflist_catalog.libraries import Library, read_libraries
from shelflist_events.subjects import LIBRARIES_CHANGED
from shelflist_events.walks import ScanStarted
from shelflist_runtime.context import Context
from shelflist_runtime.telemetry import tracer

_LOOK_EVERY_S = 60  # In case a notice is lost, or the clock is set.


async def keep_schedules(context: Context) -> None:
    """Turns that passed before the start are not made up for."""
    looked = time.time()
    async with context.bus.notices(LIBRARIES_CHANGED) as changes:
        while True:
            libraries, now = await read_libraries(context.catalog), time.time()
            if due := scans_due(libraries, looked, now):
                with tracer.start_as_current_span("schedule"):
                    await context.bus.append(*due)
            looked = now
            turns = (next_turn(library.options.schedule, now) - now for library in libraries)
            await changes.wait(min([_LOOK_EVERY_S, *turns]))


def scans_due(libraries: Sequence[Library], since: float, now: float) -> list[ScanStarted]:
    """A run's id follows from its turn, so a second janitor only repeats the same fact."""
    return [
        ScanStarted(
            id=uuid5(directory.id, f"turn {turn:.0f}"),
            library_id=library.id,
            directory_id=directory.id,
            trigger="schedule",
        )
        for library in libraries
        if library.state == "active" and (turn := next_turn(library.options.schedule, since)) <= now
        for directory in library.directories
        if not directory.walking
    ]


def next_turn(schedule: str, after: float) -> float:
    """Count on the local wall clock, so that a change to or from summer time doubles no turn."""
    # From an hour back, because a time that the clock skips comes an hour late.
    wall_clock = datetime.fromtimestamp(after - 3600)  # noqa: DTZ006
    turns = (
        (turn.replace(fold=0).timestamp() for turn in CronSim(schedule, wall_clock))
        if schedule
        else ()
    )
    return next((turn for turn in turns if turn > after), math.inf)
