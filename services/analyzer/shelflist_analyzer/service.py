"""The analyzer as a service."""

import asyncio

from shelflist_analyzer.handlers import job_handlers
from shelflist_analyzer.video.subtitles.models import follow_models, record_models
from shelflist_media.sandbox import Sandbox
from shelflist_runtime.context import Context
from shelflist_runtime.workers import serve_jobs


async def run(context: Context) -> None:
    cache = context.settings.cache_folder
    async with (
        Sandbox(cache, background=False) as prompt,
        Sandbox(cache, background=True) as later,
        # The largest images need the memory that FFmpeg and its frames would hold.
        Sandbox(cache, background=True) as pictures,
    ):
        await record_models(context)  # Before any probe, whose subtitles are planned by it.
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(follow_models(context))
            await serve_jobs(context, job_handlers(context.settings, prompt, later, pictures))
