"""Bringing the rows that readers see in line with names, layers and files.

A row depends only on those and on its children, so the result is the same for any batching.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar
from uuid import UUID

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


async def settle(batch: Batch, newcomers: Sequence[Draft] = ()) -> None:
    """Write the rows of all redescribed items. Those of `newcomers` need not be read first."""
    if batch.redescribed:
        await _Settling(batch).run(newcomers)


class _Settling:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._due: dict[ItemType, list[UUID]] = {}
        self._parents: set[UUID] = set()  # Of the level that is being written.
        self._credited: set[UUID] = set()  # Known to be live.
        self._recredited: set[UUID] = set()  # People who gained or lost a credit.

    async def run(self, newcomers: Sequence[Draft]) -> None:
        self._batch.redescribed.difference_update(draft.id for draft in newcomers)
        leaves = [draft for draft in newcomers if draft.type in LEAVES]
        await self._write(await self._regroup(leaves))
        await self._take_redescribed()
        await self._settle(self._take_due(LEAVES), regrouping=True)
        await self._take_redescribed()  # By regrouping.
        parents: set[UUID] = set()
        for level in _CHILDREN_FIRST:
            await self._settle(list(parents.union(self._take_due(level))))
            parents, self._parents = self._parents, set()
        await self._settle_people([draft for draft in newcomers if draft.type in PERSON_TYPES])

    async def _take_redescribed(self) -> None:
        if ids := self._batch.redescribed:
            types = await self._batch.db.value(dict[ItemType, list[UUID]], SQL["by_type"], ids=ids)
            for kind, siblings_together in types.items():
                self._due.setdefault(kind, []).extend(siblings_together)
            ids.clear()

    def _take_due(self, types: Sequence[ItemType]) -> list[UUID]:
        return [item_id for kind in types for item_id in self._due.pop(kind, ())]

    async def _settle_people(self, newcomers: Sequence[Draft]) -> None:
        db, new_ids = self._batch.db, {draft.id for draft in newcomers}
        due = set(self._take_due(list(PERSON_TYPES)))
        recredited = self._recredited - due - new_ids
        # Someone live who only gained a credit stays as they are.
        if unsure := recredited & self._credited:
            recredited -= await db.value(set[UUID], SQL["live_among"], ids=unsure)
        if unsure := (due | recredited | new_ids) - self._credited:
            self._credited |= await db.value(set[UUID], SQL["credited_among"], ids=unsure)
        await self._write(newcomers)
        await self._settle(list(due | recredited))

    async def _settle(self, ids: Sequence[UUID], *, regrouping: bool = False) -> None:
        """Take items that do not rest on each other. The server drafts some while others merge."""
        drafts: list[Draft] = []
        for chunk in _chunks(ids, _DRAFTS_AT_ONCE):
            following = await ask_for_drafts(self._batch, set(chunk))
            await self._write(drafts)
            drafts = await following()
            if regrouping:
                drafts = await self._regroup(drafts)
        await self._write(drafts)

    async def _regroup(self, drafts: Sequence[Draft]) -> list[Draft]:
        """Return the drafts that still hold."""
        await regroup(self._batch, drafts)
        outdated = self._batch.redescribed
        return [draft for draft in drafts if draft.id not in outdated]

    async def _write(self, drafts: Sequence[Draft]) -> None:
        for chunk in _chunks(drafts, _ROWS_AT_ONCE):
            rows = [self._row(draft) for draft in chunk]
            await self._batch.db.execute(SQL["upsert"], items=rows)
            self._batch.changed_items.update([row.id for row in rows])

    def _row(self, draft: Draft) -> Row:
        """Return an item's row, and note the other items that its change bears on."""
        draft.live = draft.live or draft.id in self._credited
        row, was = row_of(draft), draft.former or _NEW
        if (row.live, row.added_at, row.parent_id) != (was.live, was.added_at, was.parent_id):
            self._parents.update(filter(None, (was.parent_id, row.parent_id)))
        if row.people or was.people:
            people = set(row.people if row.live else ())
            self._credited |= people
            self._recredited |= people.symmetric_difference(was.people if was.live else ())
        return row


def _chunks(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))
