"""Which function does each job, in which sandbox, and for how long at most."""

from shelflist_analyzer.flaws import FlawReporter
from shelflist_analyzer.video.subtitles.handler import subtitles_handler
from shelflist_events.artwork import BLURHASH, CACHE_BLURHASH, COVER
from shelflist_events.audio import TAGS
from shelflist_events.documents import DOCUMENT
from shelflist_events.frames import CROP, STILLS
from shelflist_events.probes import PROBE
from shelflist_events.subtitles import SUBTITLES
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.settings import Settings
from shelflist_runtime.workers import Handlers

# A solid archive is unpacked from its start, and pictures are decoded at low priority.
_PATIENCE = 6
_FRAMES_LIMIT_S = 300  # Niced, on a slow NAS, a 4K keyframe can take seconds.


def job_handlers(
    settings: Settings, prompt: Sandbox, later: Sandbox, pictures: Sandbox
) -> Handlers:
    limit_s, here = settings.probe_timeout_s, __package__
    longer_s = limit_s * _PATIENCE
    hashing = f"{here}.images.hashing"
    return {
        PROBE: each_file(PROBE, f"{here}.video.probe:handle", prompt, limit_s),
        STILLS: each_file(STILLS, f"{here}.video.stills:take_stills", later, _FRAMES_LIMIT_S),
        CROP: each_file(CROP, f"{here}.video.crop:detect_crop", later, _FRAMES_LIMIT_S),
        SUBTITLES: subtitles_handler(later, settings.subtitle_read_mb_s * 1_000_000),
        TAGS: FlawReporter(TAGS, f"{here}.audio.probe:handle", prompt, limit_s),
        DOCUMENT: FlawReporter(DOCUMENT, f"{here}.documents.probe:handle", prompt, longer_s),
        COVER: each_file(COVER, f"{here}.images.covers:handle", pictures, longer_s),
        BLURHASH: each_file(BLURHASH, f"{hashing}:handle_file", pictures, longer_s),
        CACHE_BLURHASH: each_file(CACHE_BLURHASH, f"{hashing}:handle_artifact", pictures, longer_s),
    }
