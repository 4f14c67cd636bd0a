"""The providers' state, the choices that wait for a person, and whom an item must credit."""

from collections.abc import Set
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.answers import DROP_AFTER_DAYS
from shelflist_events.base import Record
from shelflist_events.enrichment import PROVIDERS, Provider
from shelflist_events.items import ItemType
from shelflist_events.ledgers import Candidate

SQL = load_sql(__file__)

_HOW_TO_TURN_ON = {
    "tmdb_key": "Set SHELFLIST_TMDB_KEY to a key from https://www.themoviedb.org/settings/api.",
    "contact": "Set SHELFLIST_CONTACT to your e-mail address, which is sent with each request.",
}


class ProviderJob(Record, frozen=True):
    job: str
    node: str
    is_on: bool
    languages: tuple[str, ...]
    paused: str | None


class ProviderStatus(Record, frozen=True, omit_defaults=False):
    name: str
    state: Literal["on", "off", "paused"]
    message: str | None = None  # How to turn it on, or why it is paused.


class Choice(Record, frozen=True):
    item_id: UUID
    library_id: UUID | None
    type: ItemType
    title: str
    year: int | None
    candidates: list[Candidate]


class Attribution(Record, frozen=True):
    source: str  # As in `items.sources` and `images.source`.
    name: str
    notice: str
    url: str  # The record's own page, where there is one.
    language: str | None = None
    logo_url: str | None = None


class MatchNote(Record, frozen=True):
    job: str
    reason: str
    provider_ids: dict[str, str]


async def read_provider_jobs(catalog: Queries) -> dict[str, ProviderJob]:
    return {it.job: it for it in await catalog.rows(ProviderJob, SQL["provider_jobs"])}


async def read_providers(catalog: Queries) -> list[ProviderStatus]:
    jobs = await read_provider_jobs(catalog)
    return [
        _status(provider, [jobs[name] for name in provider.jobs if name in jobs])
        for provider in PROVIDERS.values()
    ]


async def is_in_use(catalog: Queries, source: str) -> bool:
    """Tell whether a provider is on, or has answered before."""
    jobs = set(PROVIDERS[source].jobs)
    return await catalog.value(bool, SQL["is_in_use"], source=source, jobs=jobs)


async def read_choices(
    catalog: Queries,
    *,
    library_id: UUID | None = None,
    item_id: UUID | None = None,
    after: UUID | None = None,
    limit: int | None = None,
) -> list[Choice]:
    """Return the items that wait for a person, in the order of their ids."""
    return await catalog.rows(
        Choice, SQL["choices"], library_id=library_id, item_id=item_id, after=after, limit=limit
    )


async def read_match_notes(catalog: Queries, item_id: UUID) -> list[MatchNote]:
    """Return what each provider's job made of an item, and why."""
    return await catalog.rows(MatchNote, SQL["match_notes"], id=item_id)


async def is_enriched(catalog: Queries, item_id: UUID) -> bool:
    """Tell whether providers owe nothing that can be ordered, on an item or beneath it."""
    jobs = {job for provider in PROVIDERS.values() for job in provider.jobs}
    return await catalog.value(bool, SQL["is_enriched"], id=item_id, jobs=jobs)


async def has_fallen_due(catalog: Queries, by: datetime) -> bool:
    """Tell whether a recount at that time would have had anything asked again or dropped."""
    limit = by - timedelta(DROP_AFTER_DAYS)
    return await catalog.value(bool, SQL["has_fallen_due"], by=by, limit=limit)


async def read_attributions(catalog: Queries, item_ids: Set[UUID]) -> dict[UUID, list[Attribution]]:
    """Return what must be shown with each item that has a provider's text or picture."""
    rows = await catalog.value(
        list[tuple[UUID, str, str | None, str | None]],
        SQL["attributions"],
        ids=item_ids,
        sources=set(PROVIDERS),
    )
    attributions: dict[UUID, list[Attribution]] = {}
    for item_id, source, url, language in rows:
        provider = PROVIDERS[source]
        credit = Attribution(
            source, provider.name, provider.notice, url or provider.url, language, provider.logo_url
        )
        attributions.setdefault(item_id, []).append(credit)
    return attributions


def _status(provider: Provider, jobs: list[ProviderJob]) -> ProviderStatus:
    if not any(job.is_on for job in jobs):
        return ProviderStatus(provider.name, "off", _HOW_TO_TURN_ON[provider.needs])
    reason = next((job.paused for job in jobs if job.paused), None)
    return ProviderStatus(provider.name, "paused" if reason else "on", reason)
