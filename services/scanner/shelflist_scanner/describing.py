"""Turning found files into the records of a fact, with what their sidecars say."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Any
from uuid import UUID

from msgspec.structs import replace

from shelflist_events.items import Description, id_from_digest
from shelflist_events.text import clean_name, encode_path
from shelflist_events.walks import Layer, ListedFile, NamedItem
from shelflist_media.errors import BadMediaError
from shelflist_naming.model import Item, Placement
from shelflist_scanner.contents import Contents
from shelflist_scanner.interpreting import Found
from shelflist_scanner.ledgers import LikenFolders, contributor_folder
from shelflist_scanner.sidecars.liken import CONTRIBUTOR_FILES
from shelflist_scanner.sidecars.nfo import read_nfo

_READ_AGAIN = 0  # No placement has this digest.
_NFO_ENDINGS = (".nfo", ".opf")


class Describer:
    """Builds the items and files of one fact."""

    def __init__(self, run_id: UUID, contents: Contents) -> None:
        self.items: dict[str, NamedItem] = {}
        self.unread: list[Found] = []  # To be tried again by the next walk.
        self.unreadable_ledgers: list[tuple[str, str]] = []
        self._run_id = run_id.bytes
        self._contents = contents
        self._liken = LikenFolders(contents)

    async def fetch(self, files: Sequence[Found]) -> None:
        await self._contents.fetch(it.placement.path for it in files if _is_nfo(it.placement))
        await self._liken.fetch(files)

    def describe_all(self, files: Sequence[Found]) -> list[ListedFile]:
        return [self._describe(found) for found in files]

    def _describe(self, found: Found) -> ListedFile:
        record = self._record(found)
        try:
            return replace(record, **details) if (details := self._details(found)) else record
        except (OSError, BadMediaError) as error:
            cause = clean_name(getattr(error, "strerror", None) or str(error))
            if isinstance(error, BadMediaError) and not (found.is_ledger or record.kind == "video"):
                return replace(record, error=cause, layers=())
            self.unread.append(found)
            if found.is_ledger:
                self.unreadable_ledgers.append((found.placement.path, cause))
            own_fault = record.kind != "video"
            return replace(record, reading=_READ_AGAIN, error=cause if own_fault else None)

    def _record(self, found: Found) -> ListedFile:
        placement, entry = found.placement, found.entry
        return ListedFile(
            id=found.known.id if found.known else _mint_id(self._run_id, found.path),
            path=found.path,
            size=entry.size,
            mtime_ns=entry.mtime_ns,
            inode=entry.inode,
            reading=found.reading,
            added_at=_moment(entry.ctime_ns // 1_000_000_000),
            kind="ledger" if found.is_ledger else placement.kind,
            rule=placement.rule,
            role=placement.role,
            item=self._name(placement.item) if placement.item and not found.is_ledger else None,
            further_items=tuple(map(self._name, placement.further_episodes))
            if placement.kind == "video"
            else (),
            accompanies=placement.accompanies and encode_path(placement.accompanies),
            part=placement.part,
            edition=placement.edition,
            disc=placement.disc,
            track=placement.track,
            language=placement.language,
            forced=placement.forced,
            hearing_impaired=placement.hearing_impaired,
        )

    def _details(self, found: Found) -> dict[str, Any]:
        """Return the fields that come from inside sidecars."""
        placement = found.placement
        if found.is_ledger:
            layers = [
                Layer(self._name(item), "liken", description, entry.candidates, entry.attempts)
                for item, description, entry in self._liken.about_items(found)
            ]
            return {"layers": layers}
        if placement.kind == "video" and found.shelf.ledgers:
            entry = self._liken.about_video(found)
            return {"marks": entry.marks} | (
                {"added_at": entry.arrived_at} if entry.arrived_at else {}
            )
        if not placement.item and (folder := contributor_folder(found)):
            return self._person(found, folder)
        if placement.kind == "metadata":
            return {"layers": list(self._nfo_layers(placement))}
        return {}

    def _nfo_layers(self, placement: Placement) -> Iterator[Layer]:
        if not (placement.item and _is_nfo(placement)):
            return
        descriptions = read_nfo(self._contents.of(placement.path), placement.item.type)
        for item, description in _match(
            (placement.item, *placement.further_episodes), descriptions
        ):
            if item.type == "episode" and item.description.number is not None:
                description = replace(description, number=None)  # Its name gave it its place.
            yield Layer(self._name(item), "nfo", description)

    def _person(self, found: Found, folder: str) -> dict[str, Any]:
        person = self._liken.contributor(folder)
        if not (person and person.name):
            return {"layers": ()}
        named = Description(title=person.name, provider_ids=person.provider_ids)
        key = self._name(Item("person", encode_path(folder), named))
        life = Layer(key, "liken", Description(date=person.born, plot=person.biography))
        return {"item": key, "layers": [life] if found.entry.name == CONTRIBUTOR_FILES[0] else ()}

    def _name(self, item: Item) -> str:
        if item.key not in self.items:
            parent = self._name(item.parent) if item.parent else None
            self.items[item.key] = NamedItem(item.key, item.type, item.description, parent)
        return item.key


def _mint_id(run_id: bytes, path: str) -> UUID:
    """A second attempt at a run mints the same ids.

    Those of one folder sort together, so that work, which goes by id, stays in one place.
    """
    folder = blake2b(path.rpartition("/")[0].encode(), digest_size=4, salt=run_id)
    file = blake2b(path.encode(), digest_size=12, salt=run_id)
    return id_from_digest(folder.digest() + file.digest())


def _is_nfo(placement: Placement) -> bool:
    is_metadata = placement.kind == "metadata" and placement.item is not None
    return is_metadata and placement.path.lower().endswith(_NFO_ENDINGS)


def _match(
    items: Sequence[Item], descriptions: Sequence[Description]
) -> list[tuple[Item, Description]]:
    """Pair an NFO's roots with a file's episodes by number, or else in order."""
    by_number = {it.number: it for it in reversed(descriptions) if it.number is not None}
    numbered = [
        (it, by_number[n])
        for it in items
        if (n := it.description.number) in by_number and n is not None
    ]
    return numbered or list(zip(items, descriptions, strict=False))


@lru_cache(maxsize=64)
def _moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(min(max(seconds, 0), 2**33), UTC)
