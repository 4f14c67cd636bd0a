"""Items as players see them, with whatever details they ask for, in one statement."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache
from typing import Literal, NamedTuple
from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.holdings import HeldFile
from shelflist_catalog.sight import VISIBLE, Sight
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import Description, ItemType, Role
from shelflist_events.ledgers import Candidate

SQL = load_sql(__file__)

Detail = Literal["images", "files", "credits", "candidates"]
TextField = Literal["title", "tagline", "plot", "genres"]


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
    catalog: Queries, sight: Sight, ids: Collection[UUID], details: Collection[Detail] = ()
) -> list[Item]:
    """Return those of the items that the reader sees, in the order given."""
    if not ids:
        return []
    rows = await catalog.rows(Item, _statement(frozenset(details)), ids=set(ids), sight=sight)
    found = {item.id: item for item in rows}
    return [found[item_id] for item_id in ids if item_id in found]


@cache
def _statement(details: frozenset[Detail]) -> str:
    columns = [SQL[name] for name in sorted(details)]
    columns += [] if "credits" in details else [SQL["no_credits"]]
    return SQL["items"].format(details=",\n".join(columns), visible=VISIBLE)


def _primary(language: str) -> str:
    return language.replace("_", "-").partition("-")[0].lower()
