"""Where what is inside the files overrules the path: albums from tags, series from books."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

import msgspec

from shelflist_catalog.sql import load_sql
from shelflist_events.items import Description, ItemType
from shelflist_projector.batch import Batch
from shelflist_projector.items.albums import album_shelf, group_albums
from shelflist_projector.items.book_series import book_shelf, group_books
from shelflist_projector.items.layers import LayerRow, replace_layers
from shelflist_projector.items.merging import Layer, merge, precedence
from shelflist_projector.items.shelves import Group, Home, Member

SQL = load_sql(__file__)

_TAGS, _TITLE = "tags", "title"  # The sources of the layers that regrouping writes.
PARENT_TYPE: dict[ItemType, ItemType] = {
    "track": "album",
    "book": "book_series",
    "comic_volume": "comic_series",
}


class _Stored(msgspec.Struct, frozen=True, gc=False):
    id: UUID
    library_id: UUID
    type: ItemType
    home: Home | None
    folder: str | None
    name: Layer | None  # Of a book that has a file.
    layers: list[Layer] | None
    shelf_id: UUID | None
    regrouped_parent_id: UUID | None


async def regroup(batch: Batch, ids: set[UUID]) -> None:
    """Decide anew every shelf that one of these items is on, or has left."""
    touched = await batch.db.rows(_Stored, SQL["stored"], ids=ids)
    if not touched:
        return
    members = list(filter(None, map(_member, touched)))
    shelf_of = {member.id: shelf for member in members if (shelf := _shelf(member))}
    shelves = {*shelf_of.values(), *filter(None, (it.shelf_id for it in touched))}
    moves = {it.id: shelf_of.get(it.id) for it in touched if it.shelf_id != shelf_of.get(it.id)}
    on_shelves = await batch.db.value(set[UUID], SQL["on_shelves"], ids=shelves)
    others = await batch.db.rows(_Stored, SQL["stored"], ids=on_shelves - ids)
    members += filter(None, map(_member, others))
    shelf_of |= {it.id: it.shelf_id for it in others if it.shelf_id}
    if moves:
        await batch.db.execute(SQL["shelve"], moves=moves)
    groups = list(_groups(members, shelf_of))
    await _store_parents(batch, groups, [*touched, *others])
    await _store_layers(batch, groups, [*touched, *others], shelves)


def _member(stored: _Stored) -> Member | None:
    """A track or a comic is grouped by its tags, and a book by all that is known of it."""
    layers = stored.layers or []
    known = merge(stored.name, layers) if stored.name else min(layers, key=precedence, default=None)
    if known is None:
        return None
    description = msgspec.convert(known.description, Description)
    return Member(
        description,
        known.people,
        id=stored.id,
        library_id=stored.library_id,
        type=stored.type,
        home=stored.home,
        folder=stored.folder or "",
    )


def _shelf(member: Member) -> UUID | None:
    return book_shelf(member) if member.type == "book" else album_shelf(member)


def _groups(members: Sequence[Member], shelf_of: dict[UUID, UUID]) -> Iterator[Group]:
    shelves: defaultdict[UUID, list[Member]] = defaultdict(list)
    for member in sorted(members, key=lambda member: member.id.int):
        if member.id in shelf_of:
            shelves[shelf_of[member.id]].append(member)
    for shelf_id, shelf in shelves.items():
        yield from (group_books if shelf[0].type == "book" else group_albums)(shelf_id, shelf)


async def _store_parents(batch: Batch, groups: Sequence[Group], stored: Sequence[_Stored]) -> None:
    if named := [_named_row(group) for group in groups if group.name]:
        await batch.db.execute(SQL["name_groups"], groups=named)
        batch.redescribed.update(row["id"] for row in named)
    parents = {
        member.id: group.id
        for group in groups
        for member in group.members
        if not member.home or member.home.id != group.id
    }
    if moves := {
        it.id: parents.get(it.id) for it in stored if it.regrouped_parent_id != parents.get(it.id)
    }:
        await batch.db.execute(SQL["set_parents"], moves=moves)
        batch.redescribed.update(moves)


def _named_row(group: Group) -> dict[str, Any]:
    first = group.members[0]
    kind = PARENT_TYPE[first.type]
    return {"id": group.id, "library_id": first.library_id, "type": kind, "name": group.name}


async def _store_layers(
    batch: Batch, groups: Sequence[Group], stored: Sequence[_Stored], shelves: set[UUID]
) -> None:
    layers = [
        LayerRow(it.id, it.id, _TAGS, it.tags.description, it.tags.people)
        for it in groups
        if it.tags
    ]
    layers += [
        LayerRow(book_id, book_id, _TITLE, Description(number=number), ())
        for group in groups
        for book_id, number in group.numbers.items()
    ]
    origins = shelves | {group.id for group in groups}
    origins.update(filter(None, (it.regrouped_parent_id for it in stored)))
    origins.update(it.id for it in stored if it.type == "book")
    await replace_layers(batch, origins, {_TAGS, _TITLE}, layers)
