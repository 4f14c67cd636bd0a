"""The analyzer as a service."""

import asyncio

from shelflist_analyzer.audio_and_print import audio_and_print_handlers
from shelflist_analyzer.video.handlers import video_handlers
from shelflist_analyzer.video.subtitles.models import follow_models
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.workers import serve_jobs


async def run(context: Context) -> None:
    cache = context.settings.cache_folder
    async with Sandbox(cache, background=False) as prompt, Sandbox(cache, background=True) as later:
        handlers = await video_handlers(context, prompt, later)
        handlers |= await audio_and_print_handlers(context, prompt, later)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(follow_models(context))
            await serve_jobs(context, handlers)
