"""The files and walks that did not make it, each with its reason."""

from typing import Literal
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.libraries import Library, Run
from shelflist_catalog.sql import load_sql
from shelflist_catalog.status import open_problems
from shelflist_events.base import Record

SQL = load_sql(__file__)

Kind = Literal["failed", "skipped"]


class Trouble(Record, frozen=True):
    library: str
    path: str
    reason: str
    item_id: UUID | None = None


async def read_troubles(catalog: Queries, kind: Kind, offset: int, limit: int) -> list[Trouble]:
    return await catalog.rows(Trouble, SQL[kind], offset=offset, limit=limit)


async def count_troubles(catalog: Queries, kind: Kind) -> int:
    return await catalog.value(int, SQL["count"].format(rows=SQL[kind]), offset=0, limit=None)


def troubled_runs(library: Library) -> list[Run]:
    """Return the runs behind a library's open problems."""
    latest = (run for it in library.directories for run in (it.last_full_run, it.last_run) if run)
    return list(dict.fromkeys(run for run in latest if run.report in open_problems(library)))
