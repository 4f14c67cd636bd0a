"""Who a provider's credit is.

Cast and crew belong to no library, and are keyed by the provider's id. A library's own person
adopts one who has the same id, or the same name with no other id and no namesake on either side.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from shelflist_catalog.sql import load_sql
from shelflist_events.items import Credit, item_key_id, person_key
from shelflist_projector.batch import Batch

SQL = load_sql(__file__)


class Keys(NamedTuple):
    """Those that a credited person would have in one library."""

    name_key: UUID
    id_key: UUID


class _Person(NamedTuple):
    id: UUID
    library_id: UUID
    name: str
    provider_ids: dict[str, str]


def keys_of(library_id: UUID | None, credit: Credit) -> Keys:
    return Keys(_name_key(library_id, credit.name), _id_key(library_id, _tmdb_id(credit)))


def own_id(credit: Credit) -> UUID:
    """Return the id of a credited person whom no library's person adopts."""
    return _id_key(None, _tmdb_id(credit))


async def store_credits(batch: Batch, keys: Mapping[UUID, Set[Keys]]) -> set[UUID]:
    """Note whom these items credit. Return other items whose people this may have changed."""
    rows = [(item_id, *key) for item_id, credited in keys.items() for key in credited]
    before = await batch.db.value(set[Keys], SQL["drop_credits"], ids=set(keys))
    await batch.db.execute(SQL["add_credits"], credits=rows)
    changed = {key.name_key for key in before.symmetric_difference(set().union(*keys.values()))}
    return await batch.db.value(set[UUID], SQL["contested"], names=changed) - keys.keys()


async def crediting(batch: Batch, item_ids: Set[UUID]) -> set[UUID]:
    """Return the items with a credit that any libraries' people among these items could adopt."""
    people = await batch.db.value(list[_Person], SQL["possible_adopters"], ids=item_ids)
    if not people:
        return set()
    names = {_name_key(it.library_id, it.name) for it in people}
    ids = {_id_key(it.library_id, it.provider_ids.get("tmdb", "")) for it in people}
    return await batch.db.value(set[UUID], SQL["crediting"], names=names, ids=ids)


async def adopters(batch: Batch, keys: Set[Keys]) -> dict[Keys, UUID]:
    """Return the library's person for each credit that has one."""
    if not keys:
        return {}
    by_id = await batch.db.value(dict[UUID, UUID], SQL["by_id"], ids={it.id_key for it in keys})
    by_name = await batch.db.value(
        dict[UUID, _Person], SQL["by_name"], names={it.name_key for it in keys}
    )
    shared = await _shared_names(batch, by_name.values())
    named = {name: person.id for name, person in by_name.items() if name not in shared}
    chosen = {key: by_id.get(key.id_key) or named.get(key.name_key) for key in keys}
    return {key: person_id for key, person_id in chosen.items() if person_id}


async def _shared_names(batch: Batch, people: Iterable[_Person]) -> set[UUID]:
    """Return the names that a library has twice. Only people with ids can be told apart there."""
    if not (libraries := {it.library_id for it in people if it.provider_ids}):
        return set()
    others = await batch.db.value(list[tuple[UUID, str]], SQL["identified"], libraries=libraries)
    counts = Counter(_name_key(library_id, name) for library_id, name in others)
    return {name for name, count in counts.items() if count > 1}


def _tmdb_id(credit: Credit) -> str:
    return credit.provider_ids["tmdb"]  # No other provider credits anyone.


@lru_cache(maxsize=4096)
def _name_key(library_id: UUID | None, name: str) -> UUID:
    return item_key_id(library_id, person_key(name))


@lru_cache(maxsize=4096)
def _id_key(library_id: UUID | None, tmdb_id: str) -> UUID:
    return item_key_id(library_id, f"person-id:tmdb:{tmdb_id}")
