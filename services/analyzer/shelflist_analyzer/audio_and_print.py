"""The handlers of the jobs on music, books, comics and pictures."""

from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.workers import Handlers


async def audio_and_print_handlers(context: Context, prompt: Sandbox, later: Sandbox) -> Handlers:
    return {}
