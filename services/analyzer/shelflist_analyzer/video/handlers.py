"""The handlers of the jobs on video files."""

from shelflist_events.probes import PROBE
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.workers import Handlers


async def video_handlers(context: Context, prompt: Sandbox, later: Sandbox) -> Handlers:
    probe = "shelflist_analyzer.video.probe_job:probe"
    return {PROBE: each_file(PROBE, probe, prompt, context.settings.probe_timeout_s)}
