"""How far the catalog has got."""

from datetime import datetime
from uuid import UUID

import psycopg

from shelflist_catalog.database import Queries
from shelflist_catalog.layout import schema_version
from shelflist_events.base import Record

_NOT_BUILT = (psycopg.errors.UndefinedTable, psycopg.errors.InvalidSchemaName)


class Checkpoint(Record, frozen=True):
    """The columns of `progress` that every release has."""

    generation: UUID
    schema_version: str
    log_identity: str
    position: int
    fact_id: UUID | None


class Progress(Checkpoint, frozen=True):
    answer_position: int
    revision: int
    log_bytes: int
    log_time: datetime
    planned_by: str | None


async def read_checkpoint(catalog: Queries) -> Checkpoint | None:
    try:
        return await catalog.row(Checkpoint, "SELECT * FROM progress")
    except _NOT_BUILT:
        return None


async def read_progress(catalog: Queries) -> Progress | None:
    """Return None until there is a catalog of this release."""
    query = "SELECT * FROM progress WHERE schema_version = %(version)s"
    try:
        return await catalog.row(Progress, query, version=schema_version())
    except _NOT_BUILT:
        return None


async def read_halt(catalog: Queries) -> str | None:
    """Return why the projector has stopped, if it has."""
    try:
        return (
            await catalog.value(str, "SELECT to_json(coalesce(max(reason), '')) FROM kept.halt")
            or None
        )
    except _NOT_BUILT:
        return None
