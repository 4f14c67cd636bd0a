"""Where what is inside the files overrules the path: albums from tags, series from books."""

from shelflist_projector.batch import Batch


async def regroup(batch: Batch) -> None:
    """Set `regrouped_parent_id` for the redescribed items and their siblings."""
