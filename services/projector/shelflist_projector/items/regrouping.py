"""Where what is inside the files overrules the path: albums from tags, series from books."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

import msgspec

from shelflist_catalog.columns import Column
from shelflist_catalog.sql import load_sql
from shelflist_events.items import Description, ItemType
from shelflist_projector.batch import Batch
from shelflist_projector.items.albums import album_shelf, group_albums
from shelflist_projector.items.book_series import book_shelf, group_books
from shelflist_projector.items.drafts import Draft, read_drafts
from shelflist_projector.items.layers import LayerRow, replace_layers
from shelflist_projector.items.merging import Layer, Merged, merge, precedence
from shelflist_projector.items.shelves import Group, Home, Member

SQL = load_sql(__file__)

_TAGS, _TITLE = "tags", "title"  # The sources of the layers that regrouping writes.
_PARENT_TYPE: dict[ItemType, ItemType] = {
    "track": "album",
    "book": "book_series",
    "comic_volume": "comic_series",
}


async def regroup(batch: Batch, drafts: Sequence[Draft]) -> None:
    """Decide anew every shelf that one of these items is on, or has left."""
    touched = [it for it in drafts if it.shelf_id or it.type == "book" or _grouping_layers(it)]
    if not touched:
        return
    members = await _members(batch, touched)
    shelf_of = {member.id: shelf for member in members if (shelf := _shelf(member))}
    shelves = {*shelf_of.values(), *filter(None, (it.shelf_id for it in touched))}
    moves = {it.id: shelf_of.get(it.id) for it in touched if it.shelf_id != shelf_of.get(it.id)}
    on_shelves = await batch.db.value(set[UUID], SQL["on_shelves"], ids=shelves)
    others = await read_drafts(batch, on_shelves.difference([it.id for it in touched]))
    members += await _members(batch, others)
    shelf_of |= {it.id: it.shelf_id for it in others if it.shelf_id}
    if moves:
        table = {"item_id": Column(UUID, [*moves]), "shelf_id": Column(UUID, [*moves.values()])}
        await batch.db.insert(SQL["shelve"], table)
    groups = list(_groups(members, shelf_of))
    await _store_parents(batch, groups, [*touched, *others])
    await _store_layers(batch, groups, [*touched, *others], shelves)


def _grouping_layers(draft: Draft) -> list[Layer]:
    """A track or a comic is grouped by its tags, and a book by all that is known of it."""
    if draft.type == "book":
        return [it for it in draft.layers if it.source != _TITLE and not it.language]
    return [it for it in draft.layers if it.source == _TAGS] if draft.type in _PARENT_TYPE else []


async def _members(batch: Batch, drafts: Sequence[Draft]) -> list[Member]:
    ids = {draft.parent_id for draft in drafts if draft.parent_id}
    homes = await batch.db.rows(Home, SQL["homes"], ids=ids) if ids else []
    home_of: dict[UUID | None, Home] = {home.id: home for home in homes}
    return list(filter(None, (_member(draft, home_of.get(draft.parent_id)) for draft in drafts)))


def _member(draft: Draft, home: Home | None) -> Member | None:
    layers = _grouping_layers(draft)
    if draft.type == "book" and draft.live:
        known: Merged | Layer | None = merge(draft.name, layers)
    else:
        known = min(layers, key=precedence, default=None)
    if not (known and draft.library_id):
        return None
    path = "" if home else min((it.path for it in layers if it.path), default="")
    return Member(
        msgspec.convert(known.description, Description),
        known.people,
        id=draft.id,
        library_id=draft.library_id,
        type=draft.type,
        home=home,
        folder=path[: path.rfind("/") + 1],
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


async def _store_parents(batch: Batch, groups: Sequence[Group], drafts: Sequence[Draft]) -> None:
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
        it.id: parents.get(it.id) for it in drafts if it.regrouped_parent_id != parents.get(it.id)
    }:
        await batch.db.execute(SQL["set_parents"], moves=moves)
        batch.redescribed.update(moves)


def _named_row(group: Group) -> dict[str, Any]:
    first = group.members[0]
    kind = _PARENT_TYPE[first.type]
    return {"id": group.id, "library_id": first.library_id, "type": kind, "name": group.name}


async def _store_layers(
    batch: Batch, groups: Sequence[Group], drafts: Sequence[Draft], shelves: set[UUID]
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
    origins.update(filter(None, (it.regrouped_parent_id for it in drafts)))
    origins.update(it.id for it in drafts if it.type == "book")
    await replace_layers(batch, origins, {_TAGS, _TITLE}, layers)
