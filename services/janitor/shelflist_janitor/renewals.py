"""Having provider data renewed or dropped in time, where no scan sees to it."""

from datetime import datetime, timedelta

from shelflist_catalog.enrichment import has_fallen_due
from shelflist_events.edits import GapsRecounted
from shelflist_runtime.context import Context

_LEFT_TO_SCANS = timedelta(days=1)


async def recount_if_overdue(context: Context, now: datetime) -> None:
    """The projector reads no clock, so it takes a fact to tell it that time has passed."""
    if await has_fallen_due(context.catalog, now - _LEFT_TO_SCANS):
        await context.bus.append(GapsRecounted(at=now))
