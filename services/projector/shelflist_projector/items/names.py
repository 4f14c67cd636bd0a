"""From the natural keys in a walk's facts to ids that last."""

from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID, uuid5

import msgspec

from shelflist_catalog.columns import table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import PERSON_TYPES, Description, ItemType, item_key_id
from shelflist_events.walks import FilesListed, NamedItem
from shelflist_projector.batch import Batch
from shelflist_projector.items.drafts import LEAVES, Draft
from shelflist_projector.items.layers import LayerRow
from shelflist_projector.items.people import People

SQL = load_sql(__file__)

# In a replay the other leaves wait for their tags, so as to be settled only once.
_UNTAGGED = ("movie", "episode")


class _Row(Record, frozen=True):
    id: UUID
    key_id: UUID
    library_id: UUID | None
    parent_id: UUID | None
    type: ItemType
    description: Description
    people: list[UUID]


class Names:
    """Resolves keys in log order: load all that some facts name, resolve each fact, then save."""

    def __init__(self, batch: Batch, facts: Sequence[FilesListed]) -> None:
        items = [(fact.library_id, item) for fact in facts for item in fact.items]
        persons = ((library, it.description) for library, it in items if it.type in PERSON_TYPES)
        self._batch = batch
        self._people = People(batch, _descriptions(facts), persons)
        self._key_ids = {(library, it.key): item_key_id(library, it.key) for library, it in items}
        self._known: dict[UUID, UUID] = {}
        self._taken: set[UUID] = set()
        self._edited: set[UUID] = set()
        self._new: dict[UUID, _Row] = {}  # By key, as are the others.
        self._others: dict[UUID, _Row] = {}

    async def load(self) -> None:
        await self._people.load()
        keys = set(self._key_ids.values())
        self._known = await self._batch.db.value(dict[UUID, UUID], SQL["known"], keys=keys)
        self._taken = set(self._known.values())
        # An edit outlives the listing that a power cut took from the log.
        keys |= self._people.keys
        self._edited = await self._batch.db.value(set[UUID], SQL["edited"], ids=keys)

    def resolve(self, fact: FilesListed) -> dict[str, UUID]:
        """Return the id of each item that the fact names."""
        ids: dict[str, UUID] = {}
        for item in fact.items:
            if item.type in PERSON_TYPES:
                name, provider_ids = item.description.title or "", item.description.provider_ids
                ids[item.key] = self._people.resolve(fact.library_id, name, provider_ids)
            else:
                ids[item.key] = self._name(fact, item, ids[item.parent] if item.parent else None)
        self._batch.redescribed.update(ids.values())
        return ids

    def sidecar_layers(self, fact: FilesListed, ids: Mapping[str, UUID]) -> list[LayerRow]:
        """Of two that a file gives one item, the first counts."""
        rows: dict[tuple[str, str, str], LayerRow] = {}
        for file in fact.files:
            for layer in file.layers or ():
                people = self._people.credited(fact.library_id, layer.description)
                row = LayerRow(ids[layer.item], file.id, layer.source, layer.description, people)
                rows.setdefault((file.path, layer.item, layer.source), row)
        return list(rows.values())

    def newcomers(self) -> list[Draft]:
        """Return the new items that cannot have children, as yet without files and layers."""
        types = _UNTAGGED if self._batch.is_replay else LEAVES
        drafts = self._people.newcomers() + [
            Draft(
                id=row.id,
                library_id=row.library_id,
                type=row.type,
                description=msgspec.to_builtins(row.description),
                people=row.people,
                parent_id=row.parent_id,
            )
            for row in self._new.values()
            if row.type in types
        ]
        return [it for it in drafts if it.id not in self._edited] if self._edited else drafts

    async def save(self) -> None:
        await self._people.save()
        for rows, on_conflict in ((self._new, ""), (self._others, SQL["redescribe"])):
            if rows:
                table = table_of(list(rows.values()))
                await self._batch.db.insert(SQL["insert"], table, on_conflict=on_conflict)

    def _name(self, fact: FilesListed, item: NamedItem, parent_id: UUID | None) -> UUID:
        key_id = self._key_ids[fact.library_id, item.key]
        rows, item_id = self._others, self._known.get(key_id)
        if item_id is None and key_id in self._taken:
            # An item that was renamed still has the id that its first key gave it.
            item_id = self._known[key_id] = uuid5(key_id, str(fact.run_id))
        elif item_id is None:
            rows, item_id = self._new, key_id
        people = self._people.credited(fact.library_id, item.description)
        rows[key_id] = _Row(
            item_id, key_id, fact.library_id, parent_id, item.type, item.description, people
        )
        return item_id


def _descriptions(facts: Sequence[FilesListed]) -> Iterator[tuple[UUID | None, Description]]:
    for fact in facts:
        for item in fact.items:
            yield fact.library_id, item.description
        for file in fact.files:
            for layer in file.layers or ():
                yield fact.library_id, layer.description
