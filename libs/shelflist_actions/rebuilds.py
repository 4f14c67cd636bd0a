"""Asking for a new catalog."""

from shelflist_catalog.progress import Progress, read_progress
from shelflist_events.subjects import rebuild_subject
from shelflist_runtime.context import Context


async def rebuild(context: Context) -> Progress:
    """Return once a catalog replayed from the log has taken the place of this one."""
    old = (await context.catalog_built()).generation

    async def swapped() -> Progress | None:
        progress = await read_progress(context.catalog)
        if progress and progress.generation != old:
            return progress
        # Again each time: the projector may restart.
        await context.bus.notify(rebuild_subject(old))
        return None

    return await context.until(swapped)
