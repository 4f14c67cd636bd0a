"""Which Tesseract models the libraries are waiting for, as `doctor` reports it."""

import asyncio
from collections import Counter

import psycopg

from shelflist_catalog.database import Database
from shelflist_catalog.work import PARKED, GapCount, count_gaps
from shelflist_cli.embedded.instance import use_instance
from shelflist_cli.terminal import counted
from shelflist_events.subtitles import SUBTITLES
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.settings import Settings

_PATIENCE_S = 5


def held_up_subtitles(settings: Settings) -> list[str]:
    """Ask the catalog as it stands. No service is started, so nothing in it changes."""
    try:
        with use_instance(settings.data, settings.nats_url, settings.database_url, []) as servers:
            gaps = asyncio.run(_read_gaps(servers.database_url))
    except (ShelflistError, psycopg.Error, TimeoutError):
        return ["the catalog did not say whether any wait for Tesseract. Try `shelflist status`."]
    files = Counter[str]()
    for gap in gaps:
        if gap.job == SUBTITLES.name and gap.blocked and gap.blocked != PARKED:
            files[gap.blocked] += gap.count
    return [f"{counted(count, 'file')} held up: {reason}" for reason, count in files.items()]


async def _read_gaps(database_url: str) -> list[GapCount]:
    async with asyncio.timeout(_PATIENCE_S), Database.open(database_url) as db:
        return await count_gaps(db)
