"""The handlers of the jobs on music, books, comics and pictures."""

from shelflist_analyzer.audio.handler import tags_handler
from shelflist_events.artwork import BLURHASH, CACHE_BLURHASH, COVER
from shelflist_events.audio import TAGS
from shelflist_events.documents import DOCUMENT
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.file_jobs import each_file
from shelflist_runtime.workers import Handlers

# A solid archive is unpacked from its start, and pictures are decoded at low priority.
_PATIENCE = 6


async def audio_and_print_handlers(context: Context, prompt: Sandbox, later: Sandbox) -> Handlers:
    limit_s = context.settings.probe_timeout_s
    longer_s = limit_s * _PATIENCE
    hashing = "shelflist_analyzer.images.hashing"
    return {
        TAGS: tags_handler(prompt, limit_s),
        DOCUMENT: each_file(
            DOCUMENT, "shelflist_analyzer.documents.probe:handle", prompt, longer_s
        ),
        COVER: each_file(COVER, "shelflist_analyzer.images.covers:handle", later, longer_s),
        BLURHASH: each_file(BLURHASH, f"{hashing}:handle_file", later, longer_s),
        CACHE_BLURHASH: each_file(CACHE_BLURHASH, f"{hashing}:handle_artifact", later, longer_s),
    }
