"""Binding each provider to its jobs."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any

from msgspec.structs import replace

from shelflist_bus.worker import Handler
from shelflist_enricher.errands import Done, Errands
from shelflist_enricher.findings import Finding
from shelflist_enricher.pictures import download
from shelflist_enricher.providers import Providers
from shelflist_enricher.web.pacing import SharedPace
from shelflist_enricher.web.wire import Wire
from shelflist_events import enrichment as jobs
from shelflist_events.answers import answer_for
from shelflist_events.base import Outcome
from shelflist_events.enrichment import Clues, Wanted
from shelflist_events.work import Job, Task, WorkRetried
from shelflist_media.cache import Cache
from shelflist_runtime.context import Context

RESUME_AFTER_S = 600.0


@asynccontextmanager
async def provider_handlers(
    context: Context, tasks: asyncio.TaskGroup
) -> AsyncIterator[dict[Job[Any], Handler[Any]]]:
    settings = context.settings
    resuming: set[str] = set()

    async def resume(job: str) -> None:
        await asyncio.sleep(RESUME_AFTER_S)
        resuming.remove(job)
        await context.bus.append(WorkRetried(job=job))

    def on_outage(job: Job[Any]) -> None:
        if job.name not in resuming:
            resuming.add(job.name)
            tasks.create_task(resume(job.name))

    async with aclosing(Wire(settings.contact)) as wire:
        pace = partial(SharedPace, context.bus.js, replicas=settings.stream_replicas)
        providers = Providers(settings, wire, pace)
        fetch = partial(_fetch, providers, context.cache)
        # Enough at once, over a job's open orders, to use the rate limit on a slow connection.
        errands: list[tuple[Job[Any], str, Callable[[Task[Any]], Awaitable[Done]], int]] = [
            (jobs.TMDB, "TMDB", partial(_match, providers.find_at_tmdb), 8),
            (jobs.MUSICBRAINZ, "MusicBrainz", partial(_match, providers.musicbrainz.find), 1),
            (jobs.OPENLIBRARY, "Open Library", partial(_match, providers.openlibrary.find), 2),
            (jobs.WIKIMEDIA, "Wikidata or Wikipedia", partial(_match, providers.wikimedia.find), 1),
            (jobs.TMDB_ART, "TMDB's picture host", fetch, 5),
            (jobs.COVER_ART, "The Cover Art Archive", fetch, 2),
            (jobs.OPENLIBRARY_ART, "Open Library's picture host", fetch, 1),
            (jobs.WIKIPEDIA_ART, "Wikipedia's picture host", fetch, 1),
        ]
        yield {
            job: Errands(job, name, context.node, do, at_once, on_outage)
            for job, name, do, at_once in errands
        }


async def _match(find: Callable[[Clues], Awaitable[Finding]], task: Task[Clues]) -> Done:
    clues = task.spec
    finding = await find(clues)
    match = replace(
        finding.match,
        identity=clues.identity,
        evidence=clues.evidence,
        episodes=clues.episodes if clues.type == "season" else (),
    )
    answers = [answer_for(record, sheet) for record, sheet in finding.sheets.items()]
    return Outcome(task.subject_id, task.input_key, match), answers


async def _fetch(providers: Providers, cache: Cache, task: Task[Wanted]) -> Done:
    downloads = [
        await download(providers.picture_sites[picture.provider], cache, picture)
        for picture in task.spec.pictures
    ]
    artifacts = [it.artifact for it in downloads if it.artifact]
    return Outcome(task.subject_id, task.input_key, downloads, artifacts=artifacts), ()
