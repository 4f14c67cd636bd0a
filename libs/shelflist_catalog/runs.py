"""Runs that wait for their turn."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql

SQL = load_sql(__file__)


async def queued_folders(catalog: Queries, directory_id: UUID) -> set[str]:
    """Return the folders of runs that have not begun, and so will see whatever is there now."""
    return await catalog.value(set[str], SQL["queued_folders"], id=directory_id)
