"""Intros and outros, and the links of a season's chain."""

from collections.abc import Sequence
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.probes import PROBE
from shelflist_events.segments import (
    FINGERPRINT,
    FileSegments,
    SeasonSearched,
    SegmentEdited,
    SegmentSearchSet,
)
from shelflist_events.work import WorkParked
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects

SQL = load_sql(__file__)


@projects(SeasonSearched)
async def store_reports(batch: Batch, facts: Sequence[SeasonSearched]) -> None:
    reports = [(it.subject_id, it.value) for fact in facts for it in fact.outcomes if it.value]
    if requests := {it.file_id: it for _season, report in reports for it in report.requests}:
        await batch.db.execute(SQL["request_audio"], requests=list(requests.values()))
        batch.answered[FINGERPRINT.name].update(requests)
    if finished := {season: it.files for season, it in reports if it.files is not None}:
        await _replace_found(batch, finished)


@projects(WorkParked)
async def go_on_without(batch: Batch, facts: Sequence[WorkParked]) -> None:
    """A season stops waiting for a file whose work is parked."""
    for fact in facts:
        if fact.job in (PROBE.name, FINGERPRINT.name):
            batch.changed_files.update(outcome.subject_id for outcome in fact.outcomes)


@projects(SegmentEdited)
async def edit_segments(batch: Batch, facts: Sequence[SegmentEdited]) -> None:
    for fact in facts:
        start_ms, end_ms = fact.span or (None, None)
        await batch.db.execute(
            SQL["revert" if fact.reverted else "edit"],
            file_id=fact.file_id,
            type=fact.type,
            ordinal=fact.ordinal,
            start_ms=start_ms,
            end_ms=end_ms,
        )
        batch.changed_files.add(fact.file_id)


@projects(SegmentSearchSet)
async def set_searches(batch: Batch, facts: Sequence[SegmentSearchSet]) -> None:
    for fact in facts:
        await batch.db.execute(
            SQL["set_search"],
            show_id=fact.show_id,
            intro_within_seconds=fact.intro_within_seconds,
            language=fact.language,
        )
        batch.changed_items |= await batch.db.value(set[UUID], SQL["seasons"], show_id=fact.show_id)


async def _replace_found(batch: Batch, seasons: dict[UUID, tuple[FileSegments, ...]]) -> None:
    batch.changed_files |= await batch.db.value(set[UUID], SQL["drop_found"], seasons=set(seasons))
    await batch.db.execute(SQL["add_found"], seasons=seasons)
    batch.changed_files.update(file.file_id for files in seasons.values() for file in files)
