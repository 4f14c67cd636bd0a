"""Items as players see them, with whatever details they ask for."""

import asyncio
from collections.abc import Collection, Iterable, Sequence, Set
from datetime import datetime
from functools import cache
from typing import Literal, NamedTuple, get_args
from uuid import UUID

from msgspec.structs import replace

from shelflist_catalog.database import Catalog
from shelflist_catalog.holdings import HeldFile
from shelflist_catalog.sight import VISIBLE, Sight
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import Description, ItemType, Role
from shelflist_events.ledgers import Candidate

SQL = load_sql(__file__)

# What takes time to read is left out unless it is asked for. A `FileDetail` needs "files" too.
FileDetail = Literal["streams", "chapters", "crop", "subtitles", "segments", "error"]
Detail = Literal["images", "files", "credits", "candidates", FileDetail]
TextField = Literal["title", "tagline", "plot", "genres"]
_Files = dict[UUID, list[HeldFile]]

FILE_DETAILS: tuple[FileDetail, ...] = get_args(FileDetail)


class Picture(Record, frozen=True):
    id: UUID
    role: Role
    source: str
    blurhash: str | None
    width: int | None
    height: int | None


class Text(NamedTuple):
    value: str | Sequence[str] | None
    source: str
    language: str | None  # None for the item's main text.


class _Translation(Record, frozen=True):
    value: str | tuple[str, ...]
    source: str


class Item(Record, frozen=True):
    id: UUID
    library_id: UUID | None
    parent_id: UUID | None
    type: ItemType
    title: str
    added_at: datetime | None
    unidentified: bool
    description: Description
    sources: dict[str, str]
    translations: dict[str, dict[str, _Translation]]
    # Each of these is empty unless its `Detail` was asked for.
    pictures: Sequence[Picture] = ()  # Within a role, the one to show comes first.
    files: Sequence[HeldFile] = ()  # All but pictures and metadata.
    people: Sequence[tuple[UUID, str]] = ()  # The id and name behind each of its credits.
    candidates: Sequence[Candidate] = ()

    def shown_pictures(self) -> dict[Role, Picture]:
        shown: dict[Role, Picture] = {}
        for picture in self.pictures:
            shown.setdefault(picture.role, picture)
        return shown

    def source_of(self, field: str) -> str:
        return self.sources.get(field, "name")

    def text(self, field: TextField, language: str | None) -> Text:
        """Return a field in that language, else in another region's form of it, else as it is."""
        if language and self.translations:
            tags = [tag for tag in self.translations if _primary(tag) == _primary(language)]
            for tag in sorted(tags, key=lambda tag: (tag.lower() != language.lower(), tag)):
                if found := self.translations[tag].get(field):
                    return Text(found.value, found.source, tag)
        return Text(getattr(self.description, field), self.source_of(field), None)


async def read_items(
    catalog: Catalog, sight: Sight, ids: Collection[UUID], details: Collection[Detail] = ()
) -> list[Item]:
    """Return those of the items that the reader sees, in the order given.

    Files take as long to read as all the rest, so another connection reads them meanwhile.
    """
    if not ids:
        return []
    asked, wanted = frozenset(details), set(ids)
    rows, files = await asyncio.gather(
        catalog.lookups.rows(Item, _items_statement(asked), ids=wanted, sight=sight),
        _read_files(catalog, wanted, asked),
    )
    found = {it.id: replace(it, files=files[it.id]) if it.id in files else it for it in rows}
    return [found[item_id] for item_id in ids if item_id in found]


async def _read_files(catalog: Catalog, ids: Set[UUID], details: frozenset[Detail]) -> _Files:
    if "files" not in details:
        return {}
    return await catalog.lookups.value(_Files, _files_statement(details), ids=ids)


@cache
def _items_statement(details: frozenset[Detail]) -> str:
    columns = [SQL["credits" if "credits" in details else "no_credits"]]
    columns += [SQL[name] for name in ("images", "candidates") if name in details]
    return SQL["items"].format(details=",\n".join(columns), visible=VISIBLE)


@cache
def _files_statement(details: frozenset[Detail]) -> str:
    results = SQL["results"].format(
        video_jobs=_array({"probe"} | {"crop", "subtitles"} & details),
        omitted=_array({"streams", "chapters"} - details),
    )
    columns = [results, *(SQL[name] for name in ("segments", "error") if name in details)]
    kinds = ["video", "audio", "document", *(["subtitle"] if "subtitles" in details else [])]
    return SQL["files"].format(details=",\n".join(columns), kinds=_array(kinds))


def _array(words: Iterable[str]) -> str:
    return f"{{{','.join(sorted(words))}}}"


def _primary(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()
