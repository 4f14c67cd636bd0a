"""Applying a batch of entries inside a transaction. No fact can stop it."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from uuid import UUID

import psycopg
import structlog

from shelflist_catalog.database import Database
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Answer, Fact, KeptFact
from shelflist_events.conditions import ConditionChanged
from shelflist_events.departures import LibraryDeparted, RowsSwept
from shelflist_events.libraries import LibraryDeclared
from shelflist_events.text import clean_name
from shelflist_events.work import Results
from shelflist_projector.batch import Batch, KnownLibrary
from shelflist_projector.decoding import Entry, heading_of
from shelflist_projector.items.settling import settle
from shelflist_projector.projections import projections_of
from shelflist_projector.provided.deriving import derive

SQL = load_sql(__file__)

# Faults of the server or of this code's SQL. Skipping a fact would not mend those.
_NOT_THE_FACTS_FAULT = (psycopg.OperationalError, psycopg.InterfaceError, psycopg.ProgrammingError)
_THE_FACTS_FAULT = (psycopg.errors.ProgramLimitExceeded, psycopg.errors.CardinalityViolation)

log = structlog.get_logger()


async def apply(db: Database, entries: Sequence[Entry], revision: int) -> Batch:
    """Apply the entries in order, and return what they touched."""
    batch = Batch(db)
    fresh = await _admit(batch, entries)
    if await _attempt(batch, [entry.message for entry in fresh if entry.message]):
        for entry in fresh:
            if entry.message:
                await _apply_what_is_valid(batch, entry, entry.message)
    await _skip_unreadable(batch, fresh)
    await _note_changes(batch, revision)
    return batch


async def apply_trusting(batch: Batch, entries: Sequence[Entry]) -> None:
    """Add entries to a batch without settling it. An invalid record fails the whole batch."""
    fresh = await _admit(batch, entries)
    await _project(batch, [entry.message for entry in fresh if entry.message])
    await _skip_unreadable(batch, fresh)


async def finish_replay(batch: Batch, revision: int) -> None:
    await _conclude(batch)
    await batch.db.execute(SQL["note_all"], revision=revision)


async def _note_changes(batch: Batch, revision: int) -> None:
    if ids := batch.changed_files:
        batch.changed_items |= await batch.db.value(set[UUID], SQL["items_of_files"], ids=ids)
    if batch.changed_items:
        await batch.db.execute(SQL["note_changes"], revision=revision, items=batch.changed_items)


def is_a_facts_fault(error: Exception) -> bool:
    return isinstance(error, _THE_FACTS_FAULT) or not isinstance(error, _NOT_THE_FACTS_FAULT)


async def _skip_unreadable(batch: Batch, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if not entry.message:
            await _skip(batch, entry, entry.problem)
            await _park_order(batch, heading_of(entry.stored).closes, entry.problem)


async def _admit(batch: Batch, entries: Sequence[Entry]) -> list[Entry]:
    """Leave out repeated facts, and keep a copy of those that came from people."""
    facts = [entry.message for entry in entries if isinstance(entry.message, Fact)]
    batch.closed_orders.update(filter(None, (fact.closes for fact in facts)))
    new = await _unseen(batch, {fact.id for fact in facts}) if facts else set()
    fresh = []
    for entry in entries:
        if isinstance(fact := entry.message, Fact):
            if fact.id not in new:
                continue
            new.remove(fact.id)
            batch.positions[fact.id] = entry.stored.position
            if isinstance(fact, KeptFact):
                await batch.db.execute(SQL["keep"], id=fact.id, body=entry.stored.body)
        fresh.append(entry)
    return fresh


async def _unseen(batch: Batch, fact_ids: set[UUID]) -> set[UUID]:
    if not batch.is_replay:
        return await batch.db.value(set[UUID], SQL["admit"], ids=fact_ids)
    await batch.db.execute(SQL["admit"], ids=fact_ids)  # Its reply would wait for all before it.
    return fact_ids.difference(batch.positions)


async def _attempt(batch: Batch, messages: Sequence[Fact | Answer]) -> str | None:
    """Apply all of the messages or none; in that case return why."""
    if not messages:
        return None
    try:
        async with batch.db.connection.transaction():
            await _project(batch, messages)
            await _conclude(batch)
    except Exception as error:
        if not is_a_facts_fault(error):
            raise
        log.debug("facts refused", exc_info=error)
        batch.forget_unsettled()
        return f"{type(error).__name__}: {error}"
    return None


async def _conclude(batch: Batch) -> None:
    await derive(batch, set())  # For the people who were introduced.
    await settle(batch)


async def _project(batch: Batch, messages: Sequence[Fact | Answer]) -> None:
    for kind, group in groupby(messages, type):
        libraries = await batch.libraries()
        if current := [message for message in group if _counts(message, libraries)]:
            if issubclass(kind, Fact) and kind.reads_items:
                await _conclude(batch)
            for projection in projections_of(kind):
                await projection(batch, current)


def _counts(message: Fact | Answer, libraries: Mapping[UUID, KnownLibrary]) -> bool:
    """Facts for an unknown or departed library are ignored, as are late ones for one departing."""
    if isinstance(message, Answer) or message.library_id is None:
        return True
    unknown = "active" if isinstance(message, LibraryDeclared) else "departed"
    state = known.state if (known := libraries.get(message.library_id)) else unknown
    is_leaving = isinstance(message, RowsSwept | LibraryDeparted | ConditionChanged)
    return state == "active" or (state == "departing" and is_leaving)


async def _apply_what_is_valid(batch: Batch, entry: Entry, message: Fact | Answer) -> None:
    """Halve a fact that fails until the invalid record stands alone, and skip only that."""
    if not (problem := await _attempt(batch, [message])):
        return
    if isinstance(message, Fact) and (halves := message.halves()):
        for half in halves:
            batch.positions[half.id] = entry.stored.position
            await _apply_what_is_valid(batch, entry, half)
        return
    await _skip(batch, entry, problem)
    if isinstance(message, Results):
        stamp = message.rejected(clean_name(f"What was read from it is invalid: {problem}"))
        if not await _attempt(batch, [stamp]):
            return
    if isinstance(message, Fact):
        await _park_order(batch, message.closes, problem)


async def _skip(batch: Batch, entry: Entry, problem: str) -> None:
    position, subject, reason = entry.stored.position, entry.stored.subject, clean_name(problem)
    log.warning("invalid record skipped", position=position, subject=subject, cause=reason)
    await batch.db.execute(
        SQL["skip"], position=position, subject=clean_name(subject), reason=reason
    )


async def _park_order(batch: Batch, order_id: UUID | None, problem: str) -> None:
    """End the chain of an order whose answer is unusable, or it would be ordered for ever."""
    if order_id:
        reason = clean_name(f"its result was invalid: {problem}")
        parked = await batch.db.value(
            list[tuple[str, UUID]], SQL["park_order"], id=order_id, reason=reason
        )
        for job, subject_id in parked:
            batch.answered[job].add(subject_id)
        batch.closed_orders.add(order_id)
