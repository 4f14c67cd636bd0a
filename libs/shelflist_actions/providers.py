"""Telling the catalog which providers this node's settings turn on."""

from shelflist_catalog.enrichment import read_provider_jobs
from shelflist_events.enrichment import PROVIDERS, ProvidersOffered
from shelflist_runtime.context import Context
from shelflist_runtime.provider_settings import ProviderSettings


def jobs_turned_on(settings: ProviderSettings) -> set[str]:
    configured = (it for it in PROVIDERS.values() if getattr(settings, it.needs).strip())
    return {job for provider in configured for job in provider.jobs}


async def offer_providers(context: Context) -> None:
    """Record the settings if they are news. A start also ends a pause: the key may be new."""
    await context.caught_up()
    known = await read_provider_jobs(context.catalog)
    mine, languages = jobs_turned_on(context.settings), context.settings.language_tags
    running = {
        name
        for name, it in known.items()
        if it.is_on and not it.paused and it.languages == languages
    }
    withdrawn = {name for name, it in known.items() if it.is_on and it.node == context.node} - mine
    if withdrawn or mine - running:
        await context.record(
            ProvidersOffered(node=context.node, jobs=sorted(mine), languages=languages)
        )
