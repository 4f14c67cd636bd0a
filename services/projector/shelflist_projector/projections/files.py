"""What walks find: files, the items they name, and what their sidecars say."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from shelflist_catalog.columns import Column, Table, table_of
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import item_key_id
from shelflist_events.libraries import DirectoryDropped
from shelflist_events.walks import FilesListed, FilesSwept, ItemsRenamed, ListedFile, Tree, tree_of
from shelflist_projector.batch import Batch
from shelflist_projector.items.layers import LayerRow, replace_layers
from shelflist_projector.items.names import Names
from shelflist_projector.items.newcomers import complete_drafts
from shelflist_projector.items.settling import settle_newcomers
from shelflist_projector.projections import projects
from shelflist_projector.projections.runs import of_open_runs

SQL = load_sql(__file__)

_Trees = dict[tuple[UUID, str], Tree]


class _Resolved(NamedTuple):
    fact: FilesListed
    directory_id: UUID
    item_ids: Mapping[str, UUID]


class _Former(Record, frozen=True):
    """Where a file was until now."""

    id: UUID
    directory_id: UUID
    tree: str
    kind: str
    item_id: UUID | None
    described: list[UUID]  # The other items that it holds or describes.


@projects(FilesListed)
async def list_files(batch: Batch, facts: Sequence[FilesListed]) -> None:
    for some in _without_repeated_files(facts):
        await _list(batch, some)


async def _list(batch: Batch, facts: Sequence[FilesListed]) -> None:
    """The reads stand together, so that the server writes during all before and after them."""
    names = Names(batch, facts)
    listing = await of_open_runs(batch, facts)
    await names.load()
    former = await _vacate(batch, {file.id for fact, _id in listing for file in fact.files})
    if former:
        await batch.db.execute(SQL["drop_further_episodes"], ids=set(former))
    resolved: list[_Resolved] = []
    layers: list[LayerRow] = []
    for fact, directory_id in listing:
        item_ids = names.resolve(fact)
        resolved.append(_Resolved(fact, directory_id, item_ids))
        await _store_files(batch, resolved[-1], former)
        layers += names.sidecar_layers(fact, item_ids)
    await names.save()
    await _store_sidecars(batch, resolved, layers, former.keys())
    await _store_trees(batch, _tree_changes(resolved, former))
    files = ((file, it.item_ids) for it in resolved for file in it.fact.files)
    await settle_newcomers(batch, complete_drafts(names.newcomers(), files, layers, former.keys()))


@projects(ItemsRenamed)
async def rename_items(batch: Batch, facts: Sequence[ItemsRenamed]) -> None:
    for fact, _directory_id in await of_open_runs(batch, facts):
        owners = {item_key_id(fact.library_id, key): item for item, key in fact.keys.items()}
        await batch.db.execute(SQL["rename_items"], owners=owners)


@projects(FilesSwept)
async def sweep_files(batch: Batch, facts: Sequence[FilesSwept]) -> None:
    for fact, directory_id in await of_open_runs(batch, facts):
        former = await _vacate(batch, set(fact.file_ids))
        # A file that has since turned up in another directory is not this walk's to sweep.
        swept = [file for file in former.values() if file.directory_id == directory_id]
        await batch.db.execute(SQL["sweep"], ids={file.id for file in swept}, at=fact.at)
        await _store_trees(batch, {(directory_id, it.tree): Tree(it.tree, None) for it in swept})


@projects(DirectoryDropped)
async def drop_directories(batch: Batch, facts: Sequence[DirectoryDropped]) -> None:
    for fact in facts:
        place = {"directory_id": fact.directory_id}
        file_ids = await batch.db.value(set[UUID], SQL["in_directory"], **place)
        await _vacate(batch, file_ids)
        await batch.db.execute(SQL["sweep"], ids=file_ids, at=fact.at)
        batch.closed_orders |= await batch.db.value(set[UUID], SQL["drop_directory"], **place)
    batch.note_libraries_changed()
    batch.recount()


def _without_repeated_files(facts: Sequence[FilesListed]) -> Iterator[Sequence[FilesListed]]:
    """Cut the facts wherever a file comes again: one statement cannot move a row twice."""
    start, seen = 0, set[UUID]()
    for index, fact in enumerate(facts):
        ids = {file.id for file in fact.files}
        if not seen.isdisjoint(ids):
            yield facts[start:index]
            start, seen = index, set()
        seen |= ids
    yield facts[start:]


async def _vacate(batch: Batch, file_ids: set[UUID]) -> dict[UUID, _Former]:
    """Note all that these files have a bearing on, before they move, change or go."""
    former = await batch.db.rows(_Former, SQL["former_places"], ids=file_ids)
    for file in former:
        batch.vacated_files = True
        batch.subjects[file.kind].add(file.id)
        batch.redescribed.update(filter(None, (file.item_id, *file.described)))
    return {file.id: file for file in former}


async def _store_files(batch: Batch, resolved: _Resolved, former: Mapping[UUID, _Former]) -> None:
    fact, directory_id, item_ids = resolved
    if fact.files:
        await batch.db.insert(
            SQL["add_files"],
            _file_table(fact.files, item_ids),
            on_conflict=SQL["replace_files"] if former else "",
            library_id=fact.library_id,
            directory_id=directory_id,
        )
    batch.listed_libraries.add(fact.library_id)
    further, moves = [], []
    for file in fact.files:
        batch.subjects[file.kind].add(file.id)
        for ordinal, key in enumerate(file.further_items, 1):
            further.append({"file_id": file.id, "item_id": item_ids[key], "ordinal": ordinal})
        was = former.get(file.id) if former else None
        if was and was.item_id and file.item and was.item_id != item_ids[file.item]:
            moves.append({"id": file.id, "old": was.item_id, "new": item_ids[file.item]})
    if further:
        await batch.db.execute(SQL["add_further_episodes"], episodes=further)
    if moves:
        await batch.db.execute(SQL["follow_moves"], moves=moves)


def _file_table(files: Sequence[ListedFile], item_ids: Mapping[str, UUID]) -> Table:
    owners = Column(UUID, [item_ids[file.item] if file.item else None for file in files])
    return table_of(files, without=("item", "further_items", "layers")) | {"item_id": owners}


async def _store_sidecars(
    batch: Batch, resolved: Sequence[_Resolved], layers: Sequence[LayerRow], former: Set[UUID]
) -> None:
    sidecars = [(file, it) for it in resolved for file in it.fact.files if file.layers is not None]
    reread = {file.id for file, _it in sidecars if file.id in former}
    await replace_layers(batch, reread, {"nfo", "liken"}, layers)
    if ledger_ids := {file.id for file, _it in sidecars if file.kind == "ledger"}:
        notes = {
            (file.id, it.item_ids[layer.item]): layer
            for file, it in sidecars
            for layer in file.layers or ()
            if layer.candidates or layer.attempts
        }
        rows = [
            {
                "origin_id": origin,
                "item_id": item,
                "candidates": it.candidates,
                "attempts": it.attempts,
            }
            for (origin, item), it in notes.items()
        ]
        await batch.db.execute(SQL["drop_ledger_notes"], ids=ledger_ids)
        await batch.db.execute(SQL["add_ledger_notes"], notes=rows)


def _tree_changes(resolved: Sequence[_Resolved], former: Mapping[UUID, _Former]) -> _Trees:
    """A tree's digest holds only from the fact that carries it until one of its files changes."""
    trees: _Trees = {}
    for fact, directory_id, _item_ids in resolved:
        unsettled = {(directory_id, tree_of(file.path)) for file in fact.files}
        unsettled |= {
            (was.directory_id, was.tree) for it in fact.files if (was := former.get(it.id))
        }
        updates = [(place, Tree(place[1], None)) for place in unsettled]
        updates += [((directory_id, tree.name), tree) for tree in fact.trees]
        for place, tree in updates:
            if tree.skipped is None and place in trees:
                tree = replace(tree, skipped=trees[place].skipped)
            trees[place] = tree
    return trees


async def _store_trees(batch: Batch, trees: _Trees) -> None:
    rows = [
        {"directory_id": directory_id, "name": name, "digest": tree.digest, "skipped": tree.skipped}
        for (directory_id, name), tree in trees.items()
    ]
    await batch.db.execute(SQL["upsert_trees"], trees=rows)
