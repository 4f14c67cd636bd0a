"""Scanning the folders that changed, with as few runs as will do."""

from collections.abc import Iterator, Set
from uuid import UUID

from shelflist_catalog.runs import queued_folders
from shelflist_events.walks import ScanStarted, Trigger
from shelflist_runtime.context import Context

# With more than this waiting, one walk of the whole directory is cheaper.
MAX_WAITING_FOLDERS = 100


async def scan_folders(
    context: Context,
    library_id: UUID | None,
    directory_id: UUID,
    folders: Set[str],
    trigger: Trigger,
) -> None:
    """Take encoded paths from the root, and return once their runs are in the catalog."""
    queued = await queued_folders(context.catalog, directory_id)
    await context.record(
        *(
            ScanStarted(
                library_id=library_id, directory_id=directory_id, trigger=trigger, folder=it
            )
            for it in uncovered(folders, queued)
        )
    )


def uncovered(folders: Set[str], queued: Set[str]) -> list[str]:
    """Return the folders that neither a queued run nor another of them includes."""
    needed = [
        folder
        for folder in sorted(folders - queued)
        if not any(above in folders or above in queued for above in _ancestors(folder))
    ]
    return [""] if needed and len(needed) + len(queued) > MAX_WAITING_FOLDERS else needed


def _ancestors(folder: str) -> Iterator[str]:
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder
