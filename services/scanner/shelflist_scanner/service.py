"""The scanner as a service."""

from functools import partial

from shelflist_events.walks import WALK
from shelflist_runtime.context import Context
from shelflist_runtime.workers import serve_jobs
from shelflist_scanner.runs import walk_directory


async def run(context: Context) -> None:
    await serve_jobs(context, {WALK: partial(walk_directory, context)})
