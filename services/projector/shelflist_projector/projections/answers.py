"""The providers' text, as it arrives, is renewed and is dropped."""

from collections.abc import Sequence
from uuid import UUID

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_events.answers import Sheet
from shelflist_events.base import Answer
from shelflist_projector.batch import Batch
from shelflist_projector.projections import projects
from shelflist_projector.provided.deriving import derive, read_sheets
from shelflist_projector.provided.vocabulary import forget_words

SQL = load_sql(__file__)


@projects(Answer)
async def store_answers(batch: Batch, answers: Sequence[Answer]) -> None:
    latest = {f"{answer.provider}.{answer.record}": answer for answer in answers}
    sheets = {record: msgspec.json.decode(it.body, type=Sheet) for record, it in latest.items()}
    records = set(latest)
    replaced = await read_sheets(batch, records)
    rows = [
        {"record": record, "at": latest[record].at, "sheet": None if sheet == Sheet() else sheet}
        for record, sheet in sheets.items()
    ]
    batch.subjects["expiry"] |= await batch.db.value(set[UUID], SQL["upsert"], answers=rows)
    batch.changed_items |= await batch.db.value(set[UUID], SQL["waiting_on"], records=records)
    await derive(batch, await batch.db.value(set[UUID], SQL["matched_to"], records=records))
    await forget_words(batch, replaced, sheets)
