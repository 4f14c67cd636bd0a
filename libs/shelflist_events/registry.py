"""Every job and kind of fact that this package defines, so that no list is kept by hand."""

import pkgutil
import re
from importlib import import_module
from typing import Any

import shelflist_events
from shelflist_events.base import Fact
from shelflist_events.work import STAGES, Job, Stage

_DEFINITIONS = [
    definition
    for module in pkgutil.iter_modules(shelflist_events.__path__, "shelflist_events.")
    if module.name != __name__
    for definition in vars(import_module(module.name)).values()
]

JOBS: dict[str, Job[Any]] = {
    job.name: job
    for job in sorted(
        (definition for definition in _DEFINITIONS if isinstance(definition, Job)),
        key=lambda job: (STAGES.index(job.stage), job.runs_last, job.name),
    )
}

# Base classes have no versioned tag, and never reach the log.
FACT_TYPES: dict[str, type[Fact]] = {
    str(definition.__struct_config__.tag): definition
    for definition in _DEFINITIONS
    if isinstance(definition, type)
    and issubclass(definition, Fact)
    and re.fullmatch(r"[a-z_]+\.v\d+", str(definition.__struct_config__.tag))
}


def jobs_through(stage: Stage) -> list[str]:
    """Return the names of the jobs of a stage and of those before it."""
    return [name for name, job in JOBS.items() if STAGES.index(job.stage) <= STAGES.index(stage)]
