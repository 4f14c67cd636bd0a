"""Which cached files the catalog refers to."""

from datetime import datetime

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql

SQL = load_sql(__file__)


async def wanted_artifacts(catalog: Queries, swept_after: datetime) -> set[str]:
    """Return those of any node, less those of media that was swept before that time."""
    return await catalog.value(set[str], SQL["wanted"], swept_after=swept_after)


async def promised_artifacts(catalog: Queries, node: str) -> list[str]:
    """Return those that finished work left on a node, and that are not yet known to be lost."""
    return await catalog.value(list[str], SQL["promised"], node=node)


async def withdrawn_artifacts(catalog: Queries) -> set[str]:
    """Return the pictures that may no longer be kept. Any node may have a copy."""
    return await catalog.value(set[str], SQL["withdrawn"])
