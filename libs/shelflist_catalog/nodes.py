"""Nodes: who holds each name, what the others own, and who helps whom."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import LibraryType

SQL = load_sql(__file__)


class Claim(Record, frozen=True):
    name: str
    holder: str | None
    place: str


class Loan(Record, frozen=True):
    helper: str
    job: str
    owner: str
    directory_id: UUID
    library: str
    library_type: LibraryType
    wanted: str  # The entry of `lent_to` that names it.


class ForeignDirectory(Record, frozen=True):
    id: UUID
    node: str
    root: str
    stamp: str | None
    library: str


async def read_claims(catalog: Queries) -> dict[str, Claim]:
    return {claim.name: claim for claim in await catalog.rows(Claim, SQL["claims"])}


async def read_lent_jobs(catalog: Queries, node: str) -> dict[str, tuple[str, ...]]:
    return await catalog.value(dict[str, tuple[str, ...]], SQL["lent_jobs"], node=node)


async def read_loans(catalog: Queries) -> list[Loan]:
    return await catalog.rows(Loan, SQL["loans"])


async def read_foreign_directories(
    catalog: Queries, node: str, library_type: LibraryType
) -> list[ForeignDirectory]:
    """Return the directories of one type that nodes other than this one own."""
    return await catalog.rows(
        ForeignDirectory, SQL["foreign_directories"], node=node, type=library_type
    )


async def read_ocr_models(catalog: Queries, node: str) -> set[str]:
    return await catalog.value(set[str], SQL["ocr_models"], node=node)


async def read_parked_for(catalog: Queries, reason: str) -> dict[str, list[UUID]]:
    """Return, by job, the subjects whose reason for being parked starts like this."""
    return await catalog.value(dict[str, list[UUID]], SQL["parked_for"], reason=reason)
