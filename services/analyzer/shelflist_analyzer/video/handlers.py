"""The handlers of the jobs on video files."""

from shelflist_analyzer.video.subtitles.handler import subtitles_handler
from shelflist_analyzer.video.subtitles.models import record_models
from shelflist_events.frames import CROP, STILLS
from shelflist_events.probes import PROBE
from shelflist_events.subtitles import SUBTITLES
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.workers import Handlers

_FRAMES_LIMIT_S = 300  # Niced, on a slow NAS, a 4K keyframe can take seconds.


async def video_handlers(context: Context, prompt: Sandbox, later: Sandbox) -> Handlers:
    await record_models(context)  # Before any probe, whose subtitles are planned by it.
    settings, here = context.settings, __package__
    return {
        PROBE: each_file(PROBE, f"{here}.probe_job:probe", prompt, settings.probe_timeout_s),
        STILLS: each_file(STILLS, f"{here}.stills:take_stills", later, _FRAMES_LIMIT_S),
        CROP: each_file(CROP, f"{here}.crop:detect_crop", later, _FRAMES_LIMIT_S),
        SUBTITLES: subtitles_handler(later, settings.subtitle_read_mb_s * 1_000_000),
    }
