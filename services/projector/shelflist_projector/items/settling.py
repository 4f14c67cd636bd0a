"""Bringing the rows that readers see in line with names, layers and files.

A row depends only on those and on its children, so the result is the same for any batching.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import TypeVar
from uuid import UUID

from shelflist_catalog.columns import table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.items import PERSON_TYPES, ItemType
from shelflist_projector.batch import Batch
from shelflist_projector.items.drafts import LEAVES, Draft, Standing, ask_for_drafts
from shelflist_projector.items.regrouping import regroup
from shelflist_projector.items.rows import Row, row_of

SQL = load_sql(__file__)

T = TypeVar("T")

_CHILDREN_FIRST: Sequence[Sequence[ItemType]] = (
    LEAVES,
    ("season", "album", "book_series", "comic_series"),
    ("show",),
)
_DRAFTS_AT_ONCE = 1500
_ROWS_AT_ONCE = 300
_NEW = Standing()


async def settle(batch: Batch) -> None:
    """Write the rows of the redescribed items, and of all that rest on them."""
    due = _Due(batch)
    await _settle_level(batch, await due.take(LEAVES), regrouping=True)
    for level in _CHILDREN_FIRST:  # Leaves come again: those that regrouping changed.
        await _settle_level(batch, await due.take(level))
    await _settle_people(batch, set(await due.take(PERSON_TYPES)))


async def settle_newcomers(batch: Batch, drafts: Sequence[Draft]) -> None:
    """Write new items' rows without reading back. What rests on them is left for `settle`."""
    leaves = [draft for draft in drafts if draft.type in LEAVES]
    batch.redescribed.difference_update([draft.id for draft in leaves])
    await _write(batch, await _regrouped(batch, leaves))
    people = [draft for draft in drafts if draft.id in batch.gained_credit]
    for person in people:
        person.live = True
        batch.redescribed.discard(person.id)
        batch.gained_credit.discard(person.id)
    await _write(batch, people)


class _Due:
    """The redescribed items by type, with siblings together."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._ids = defaultdict[ItemType, list[UUID]](list)

    async def take(self, types: Iterable[ItemType]) -> list[UUID]:
        if ids := self._batch.redescribed:
            found = await self._batch.db.value(dict[ItemType, list[UUID]], SQL["by_type"], ids=ids)
            for kind, ids_of_kind in found.items():
                self._ids[kind] += ids_of_kind
            ids.clear()
        return list(dict.fromkeys(it for kind in types for it in self._ids.pop(kind, ())))


async def _settle_people(batch: Batch, ids: set[UUID]) -> None:
    """Someone is live while they have a file or a live item's credit."""
    credited = batch.gained_credit - batch.lost_credit
    ids |= batch.lost_credit
    if only_gained := credited - ids:
        ids |= await batch.db.value(set[UUID], SQL["not_yet_live"], ids=only_gained)
    if unsure := ids - credited:
        credited |= await batch.db.value(set[UUID], SQL["credited_among"], ids=unsure)
    batch.gained_credit, batch.lost_credit = set(), set()
    await _settle_level(batch, list(ids), credited=credited)


async def _settle_level(
    batch: Batch,
    ids: Sequence[UUID],
    *,
    regrouping: bool = False,
    credited: Set[UUID] = frozenset(),
) -> None:
    """Take items that do not rest on each other. The server drafts some while others are merged."""
    drafts: list[Draft] = []
    for chunk in _chunks(ids, _DRAFTS_AT_ONCE):
        following = await ask_for_drafts(batch, set(chunk))
        await _write(batch, drafts)
        drafts = await following()
        for draft in drafts if credited else ():
            draft.live |= draft.id in credited
        if regrouping:
            drafts = await _regrouped(batch, drafts)
    await _write(batch, drafts)


async def _regrouped(batch: Batch, drafts: Sequence[Draft]) -> list[Draft]:
    """Regroup these items, and return the drafts that still hold."""
    await regroup(batch, drafts)
    return [draft for draft in drafts if draft.id not in batch.redescribed]


async def _write(batch: Batch, drafts: Sequence[Draft]) -> None:
    words = set[str]()
    for chunk in _chunks(drafts, _ROWS_AT_ONCE):
        rows = list(map(row_of, chunk))
        on_conflict = SQL["replace"] if any(draft.former for draft in chunk) else ""
        await batch.db.insert(SQL["insert"], table_of(rows), on_conflict=on_conflict)
        for draft, row in zip(chunk, rows, strict=True):
            _note_change(batch, draft.former or _NEW, row)
            words.update(row.words.split())
    if words:
        await batch.db.execute(SQL["add_words"], words=" ".join(words))


def _note_change(batch: Batch, was: Standing, row: Row) -> None:
    batch.changed_items.add(row.id)
    if (row.live, row.added_at, row.parent_id) != (was.live, was.added_at, was.parent_id):
        batch.redescribed.update(filter(None, (was.parent_id, row.parent_id)))
    now, before = row.people if row.live else (), was.people if was.live else ()
    if not before:
        batch.gained_credit.update(now)
    elif now != before:
        batch.gained_credit.update(set(now).difference(before))
        batch.lost_credit.update(set(before).difference(now))


def _chunks(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))
