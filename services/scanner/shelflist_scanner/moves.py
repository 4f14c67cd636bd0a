"""Telling which new files are old ones in a new place, and which items went with them."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple
from uuid import UUID

from shelflist_events.items import PERSON_TYPES, item_key_id
from shelflist_events.text import fold_name
from shelflist_naming.model import Item, Placement
from shelflist_scanner.interpreting import Found
from shelflist_scanner.known import PRIMARY_KINDS, Ancestor, KnownFile
from shelflist_scanner.shelves import Entry


class _Traits(NamedTuple):
    place: tuple[UUID, str]
    name: str
    extension: str
    size: int
    mtime_ns: int
    inode: int
    key_id: UUID | None


# Surest first. Contents are never compared: two files can share a size, a head and a tail.
_SIGNS_OF_A_MOVE: Sequence[Callable[[_Traits], Hashable]] = (
    lambda it: it.place,  # Only its case or Unicode form changed.
    lambda it: (it.size, it.mtime_ns, it.extension, it.inode),
    lambda it: (it.size, it.mtime_ns, it.name),
    lambda it: it.size and (it.size, it.mtime_ns, it.extension),
    lambda it: it.size and it.key_id and (it.size, it.name, it.key_id),  # Copied without its time.
)


def pair_displaced(changed: Sequence[Found], gone: Sequence[KnownFile]) -> None:
    """Follow files onto paths that others had, as in a swap or a renumbering.

    A file is more often rewritten in its place, so only the inode makes it another file.
    """
    if not (displaced := [found.displaced for found in changed if found.displaced]):
        return
    departed = defaultdict(list)
    for row in (*displaced, *gone):
        departed[_identity(row.path, row)].append(row)
    arrivals = [
        (found, _identity(found.path, found.entry))
        for found in changed
        if found.displaced or not found.known
    ]
    arriving = Counter(mark for _found, mark in arrivals)
    origins = {
        mark: departed[mark][0] for mark, n in arriving.items() if n == len(departed[mark]) == 1
    }
    taken = {row.id for row in origins.values()}
    for found, mark in arrivals:
        if mark in origins or (found.known and found.known.id in taken):
            found.known = origins.get(mark)


def pair_moves(
    new: Sequence[Found], gone: Sequence[KnownFile], library_id: UUID | None, directory_id: UUID
) -> None:
    """Give each new file the row of the gone file that it is. Where two would fit, neither does."""
    arrivals = [
        (found, _traits(directory_id, found.path, found.entry, key_id_of(found, library_id)))
        for found in (new if gone else ())
    ]
    departures = [(row, _traits(row.directory_id, row.path, row, row.key_id)) for row in gone]
    for sign in _SIGNS_OF_A_MOVE:
        arriving = Counter(sign(traits) for _found, traits in arrivals)
        departed = defaultdict(list)
        for row, traits in departures:
            departed[sign(traits)].append(row)
        for found, traits in arrivals:
            if (mark := sign(traits)) and arriving[mark] == 1:
                fitting = [row for row in departed[mark] if row.live] or departed[mark]
                found.known = fitting[0] if len(fitting) == 1 else None
        taken = {found.known.id for found, _traits in arrivals if found.known}
        arrivals = [pair for pair in arrivals if pair[0].known is None]
        departures = [pair for pair in departures if pair[0].id not in taken]


def row_ids(files: Sequence[Found]) -> set[UUID]:
    return {found.known.id for found in files if found.known}


def key_id_of(found: Found, library_id: UUID | None) -> UUID | None:
    item = found.placement.item
    return item_key_id(library_id, item.key) if item else None


def changes_item(found: Found, library_id: UUID | None) -> bool:
    """Tell whether a main file that the catalog knows now names another item."""
    known = found.known
    return bool(
        known and known.kind in PRIMARY_KINDS and known.key_id != key_id_of(found, library_id)
    )


def proposed_keys(
    movers: Sequence[Found], ancestors: Sequence[Ancestor], library_id: UUID | None
) -> dict[Ancestor, str]:
    """Return, for each item that files have left, the key that most of them now name."""
    lineages = {
        found.known.id: {
            (item.type, ordinal): item.key for item, ordinal in _lineage(found.placement)
        }
        for found in movers
        if found.known
    }
    votes: defaultdict[UUID, Counter[str]] = defaultdict(Counter)
    for old in ancestors:
        if old.type not in PERSON_TYPES and (
            key := lineages[old.file_id].get((old.type, old.ordinal))
        ):
            votes[old.id][key] += 1
    winners = {
        old: min(votes[old.id], key=lambda key: (-votes[old.id][key], key))
        for old in {old.id: old for old in ancestors if old.id in votes}.values()
    }
    return {old: key for old, key in winners.items() if item_key_id(library_id, key) != old.key_id}


def renamed_items(
    proposed: Mapping[Ancestor, str],
    beneath: Mapping[UUID, Set[UUID]],
    changed: Sequence[Found],
    absent_ids: Set[UUID],
    library_id: UUID | None,
) -> dict[UUID, str]:
    """Keep the proposals whose old key no file uses any more."""
    accounted_for = absent_ids | row_ids(changed)
    keys = {item.key for found in changed for item, _ordinal in _lineage(found.placement)}
    still_named = {item_key_id(library_id, key) for key in keys}
    return {
        old.id: key
        for old, key in proposed.items()
        if old.key_id not in still_named and beneath.get(old.id, set()) <= accounted_for
    }


def _lineage(placement: Placement) -> Iterator[tuple[Item, int]]:
    for ordinal, further in enumerate(placement.further_episodes, 1):
        yield further, ordinal
    item = placement.item
    while item:
        yield item, 0
        item = item.parent


def _traits(directory_id: UUID, path: str, stat: Entry | KnownFile, key_id: UUID | None) -> _Traits:
    folded = fold_name(path)
    name, extension = posixpath.basename(folded), posixpath.splitext(folded)[1]
    return _Traits(
        (directory_id, folded), name, extension, stat.size, stat.mtime_ns, stat.inode, key_id
    )


def _identity(path: str, stat: Entry | KnownFile) -> Hashable:
    return stat.size, stat.mtime_ns, stat.inode, posixpath.splitext(path)[1].casefold()
