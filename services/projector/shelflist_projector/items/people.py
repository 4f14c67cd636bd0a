"""Who is who: one person per name in a library, unless provider ids tell namesakes apart."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self
from uuid import UUID

import msgspec
from msgspec.structs import replace

from shelflist_catalog.columns import table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.items import Credit, Description, ItemType, item_key_id, person_key
from shelflist_projector.batch import Batch
from shelflist_projector.items.drafts import Draft

SQL = load_sql(__file__)

_PERSON_TYPE: dict[str, ItemType] = {"music": "artist", "books": "author"}


class _Person(msgspec.Struct, gc=False):
    id: UUID
    key_id: UUID  # One that leads to them.
    library_id: UUID | None
    type: ItemType
    description: Description  # The first spelling seen, and every provider id seen since.


class _Mention(NamedTuple):
    name: str
    provider_ids: dict[str, str]


class People:
    """Resolves names in log order: load all that some facts mention, resolve each, then save."""

    def __init__(
        self,
        batch: Batch,
        descriptions: Iterable[tuple[UUID | None, Description]],
        persons: Iterable[tuple[UUID | None, Description]] = (),
    ) -> None:
        """Take the descriptions whose credits will be resolved, and those of people themselves."""
        named = defaultdict[UUID | None, list[Credit | _Mention]](list)
        for library_id, description in descriptions:
            if description.credits:
                named[library_id] += description.credits
        for library_id, it in persons:
            named[library_id].append(_Mention(it.title or "", it.provider_ids))
        self._batch = batch
        self._name_keys: dict[UUID | None, dict[str, UUID]] = {}
        self.keys: set[UUID] = set()
        for library_id, mentions in named.items():
            names = {it.name for it in mentions}
            keys = {name: item_key_id(library_id, person_key(name)) for name in names}
            id_keys = (_id_keys(library_id, it.provider_ids) for it in mentions if it.provider_ids)
            self._name_keys[library_id] = keys
            self.keys.update(keys.values(), *id_keys)
        self._by_name = defaultdict[UUID | None, dict[str, UUID]](dict)  # Spares hashing two ids.
        self._types: dict[UUID | None, ItemType] = {}
        self._by_key: dict[UUID, _Person] = {}
        self._changed: dict[UUID, _Person] = {}
        self._new: list[_Person] = []
        self._new_aliases: dict[UUID, UUID] = {}

    async def load(self) -> Self:
        if self.keys:
            for library_id, library in (await self._batch.libraries()).items():
                self._types[library_id] = _PERSON_TYPE.get(library.type, "person")
            known: dict[UUID, _Person] = {}
            for person in await self._batch.db.rows(_Person, SQL["known"], keys=self.keys):
                self._by_key[person.key_id] = known.setdefault(person.id, person)
        return self

    def credited(self, library_id: UUID | None, description: Description) -> list[UUID]:
        """Return the person behind each of a description's credits."""
        if not description.credits:
            return []
        known = self._by_name[library_id]
        return [
            (not it.provider_ids and known.get(it.name))
            or self.resolve(library_id, it.name, it.provider_ids)
            for it in description.credits
        ]

    def resolve(self, library_id: UUID | None, name: str, provider_ids: dict[str, str]) -> UUID:
        name_key = self._name_keys[library_id][name]
        if not provider_ids:
            named = self._by_key.get(name_key) or self._add(name_key, library_id, name)
            self._by_name[library_id][name] = named.id
            return named.id
        id_keys = _id_keys(library_id, provider_ids)
        person = next(filter(None, map(self._by_key.get, id_keys)), None)
        if person is None:
            namesake = self._by_key.get(name_key)
            if namesake and library_id and not _conflict(namesake, provider_ids):
                person = namesake
            else:
                own_key = name_key if library_id and not namesake else id_keys[0]
                person = self._add(own_key, library_id, name)
        self._learn(person, provider_ids, id_keys)
        return person.id

    async def save(self) -> None:
        if self._changed:
            people = table_of(list(self._changed.values()), without=["key_id"])
            on_conflict = SQL["redescribe"] if len(self._changed) > len(self._new) else ""
            await self._batch.db.insert(SQL["insert"], people, on_conflict=on_conflict)
            self._batch.redescribed.update(self._changed)
            self._batch.introduced.update(self._changed)
        if self._new_aliases:
            await self._batch.db.execute(SQL["add_aliases"], aliases=self._new_aliases)

    def newcomers(self) -> list[Draft]:
        return [
            Draft(
                id=it.id,
                library_id=it.library_id,
                type=it.type,
                description=msgspec.to_builtins(it.description),
            )
            for it in self._new
        ]

    def _add(self, key: UUID, library_id: UUID | None, name: str) -> _Person:
        kind = self._types.get(library_id, "person")
        person = _Person(key, key, library_id, kind, Description(title=name))
        self._by_key[key] = self._changed[key] = person
        self._new.append(person)
        return person

    def _learn(self, person: _Person, provider_ids: dict[str, str], id_keys: list[UUID]) -> None:
        for key in id_keys:
            if key not in self._by_key:
                self._by_key[key] = person
                self._new_aliases[key] = person.id
        known = person.description.provider_ids
        if provider_ids.keys() - known.keys():
            person.description = replace(person.description, provider_ids=provider_ids | known)
            self._changed[person.id] = person


def _id_keys(library_id: UUID | None, provider_ids: dict[str, str]) -> list[UUID]:
    return [
        item_key_id(library_id, f"person-id:{provider}:{value}")
        for provider, value in sorted(provider_ids.items())
    ]


def _conflict(person: _Person, provider_ids: dict[str, str]) -> bool:
    known = person.description.provider_ids
    return any(known.get(provider, value) != value for provider, value in provider_ids.items())
