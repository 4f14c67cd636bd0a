"""The detector as a service. Only its child processes load the decoders and numpy."""

from functools import partial

from shelflist_events.segments import FINGERPRINT, SEGMENTS
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.workers import Handlers, serve_jobs
from shelflist_segments.searching import search_seasons

_FINGERPRINT_FILE = "shelflist_segments.listening:fingerprint_file"
_FILE_TIME_LIMIT_S = 1_800  # A quarter of an hour of a remux is gigabytes to read.


async def run(context: Context) -> None:
    async with Sandbox(context.settings.cache_folder, background=True) as sandbox:
        handlers: Handlers = {
            FINGERPRINT: each_file(FINGERPRINT, _FINGERPRINT_FILE, sandbox, _FILE_TIME_LIMIT_S),
            SEGMENTS: partial(search_seasons, context, sandbox),
        }
        await serve_jobs(context, handlers)
