"""The orders and the runs that are open."""

from collections.abc import Set
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.departures import OpenOrder
from shelflist_catalog.libraries import Run
from shelflist_catalog.sql import load_sql

SQL = load_sql(__file__)


async def orders_of_jobs(
    catalog: Queries, jobs: Set[str], subject_ids: Set[UUID] | None = None
) -> list[OpenOrder]:
    return await catalog.rows(OpenOrder, SQL["orders_of_jobs"], jobs=jobs, ids=subject_ids)


async def open_runs(catalog: Queries) -> list[Run]:
    return await catalog.rows(Run, SQL["open_runs"])
