"""Having work done again. Old values stay until new ones replace them."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_actions.items import get_item
from shelflist_actions.scans import plan_scans
from shelflist_catalog.libraries import Library
from shelflist_catalog.subjects import trees_of
from shelflist_events.edits import GapsRecounted, RefreshForced
from shelflist_events.walks import ScanStarted
from shelflist_runtime.context import Context


async def fill_gaps(context: Context, libraries: Sequence[Library]) -> set[UUID]:
    """Order what is missing, parked work included. Return the runs that look for new sidecars."""
    scans = plan_scans(libraries)
    await context.record(*(GapsRecounted(library_id=library.id) for library in libraries), *scans)
    return {scan.id for scan in scans}


async def refresh_libraries(context: Context, libraries: Sequence[Library]) -> set[UUID]:
    """Redo sidecars, analysis and provider data. Return the runs that reread sidecars."""
    scans = plan_scans(libraries)
    await context.record(*(RefreshForced(library_id=library.id) for library in libraries), *scans)
    return {scan.id for scan in scans}


async def refresh_item(context: Context, item_id: UUID) -> set[UUID]:
    """Do the same for an item and all beneath it."""
    item = await get_item(context.catalog, item_id)
    scans = [
        ScanStarted(library_id=library_id, directory_id=directory_id, folder=tree)
        for library_id, directory_id, tree in await trees_of(context.catalog, item.id)
    ]
    await context.record(RefreshForced(library_id=item.library_id, item_id=item.id), *scans)
    return {scan.id for scan in scans}
