"""Deleting a library. The tables are read from the schema, so a new one needs no change here.

A table with an `id` and a `library_id` holds things that a library owns. A row of any other table
goes when one of its uuid columns names such a thing, or the library.
"""

from collections.abc import Sequence, Set
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.departures import LibraryDeparted, LibraryRemoved, RowsSwept
from shelflist_events.registry import JOBS
from shelflist_events.walks import WalkReport
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.projections.runs import finish_run

SQL = load_sql(__file__)

_CUT_SHORT = WalkReport(problem="The scan was stopped, because its library is being removed.")


class _Reference(Record, frozen=True):
    table: str
    column: str
    owned: bool  # It is the id of a thing that a library owns.
    indexed: bool

    def statement(self, name: str) -> str:
        return SQL[name].replace("{table}", self.table).replace("{column}", self.column)


@projects(LibraryRemoved)
async def start_departures(batch: Batch, facts: Sequence[LibraryRemoved]) -> None:
    for fact in facts:
        await batch.db.execute(SQL["start"], library_id=fact.library_id)
        runs = await batch.db.value(list[UUID], SQL["open_runs"], library_id=fact.library_id)
        for run_id in runs:
            await finish_run(batch, fact, run_id, _CUT_SHORT)
    batch.note_libraries_changed()
    batch.recount()


@projects(RowsSwept)
async def sweep_rows(batch: Batch, facts: Sequence[RowsSwept]) -> None:
    references = await batch.db.rows(_Reference, SQL["references"])
    for library_id in {fact.library_id for fact in facts}:
        ids = {it for fact in facts if fact.library_id == library_id for it in fact.ids}
        await _sweep(batch, references, library_id, ids)


@projects(LibraryDeparted)
async def end_departures(batch: Batch, facts: Sequence[LibraryDeparted]) -> None:
    references = await batch.db.rows(_Reference, SQL["references"])
    for library_id in filter(None, {fact.library_id for fact in facts}):
        left = {library_id}
        for it in references:
            if it.owned:
                left |= await batch.db.value(set[UUID], it.statement("ids"), library_id=library_id)
        await _sweep(batch, references, library_id, left)
        batch.closed_orders |= left
        # These take a pass over their table: once, and not with every batch.
        for it in references:
            if not it.indexed:
                await batch.db.execute(it.statement("delete_swept"), library_id=library_id)
        await batch.db.execute(SQL["end"], library_id=library_id)
    on_artifacts = {job.name for job in JOBS.values() if job.about == ("artifact",)}
    await batch.db.execute(SQL["drop_results_on_unused_pictures"], jobs=on_artifacts)
    await batch.db.execute(SQL["drop_unused_words"])
    batch.note_libraries_changed()
    batch.recount()


async def _sweep(
    batch: Batch, references: Sequence[_Reference], library_id: UUID | None, ids: Set[UUID]
) -> None:
    await batch.db.execute(SQL["note_swept"], library_id=library_id, ids=ids)
    await batch.db.execute(SQL["withdraw_downloads"], ids=ids)
    batch.redescribed |= await batch.db.value(set[UUID], SQL["shared_people"], ids=ids)
    for it in references:
        if it.indexed:
            await batch.db.execute(it.statement("delete"), ids=ids)
    batch.changed_items -= ids  # Or the end of the batch would note them again.
