from collections.abc import Sequence

from msgspec.structs import asdict

from shelflist_catalog.sql import load_sql
from shelflist_events.libraries import DirectoryDeclared, JobLent, LibraryDeclared, NodeRegistered
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(NodeRegistered)
async def register_nodes(batch: Batch, facts: Sequence[NodeRegistered]) -> None:
    for fact in facts:
        await batch.db.execute(SQL["claim_name"], **asdict(fact))
    batch.note_libraries_changed()


@projects(JobLent)
async def lend_jobs(batch: Batch, facts: Sequence[JobLent]) -> None:
    latest = {(fact.node, fact.job): fact for fact in facts}
    await batch.db.execute(SQL["lend_jobs"], facts=list(latest.values()))
    batch.note_libraries_changed()


@projects(LibraryDeclared)
async def declare_libraries(batch: Batch, facts: Sequence[LibraryDeclared]) -> None:
    latest = {fact.library_id: fact for fact in facts}
    await batch.db.execute(SQL["upsert_libraries"], facts=list(latest.values()))
    batch.note_libraries_changed()
    batch.recount()


@projects(DirectoryDeclared)
async def declare_directories(batch: Batch, facts: Sequence[DirectoryDeclared]) -> None:
    latest = {fact.directory_id: fact for fact in facts}
    await batch.db.execute(SQL["upsert_directories"], facts=list(latest.values()))
    batch.note_libraries_changed()
