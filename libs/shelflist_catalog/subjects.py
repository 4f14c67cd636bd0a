"""Finding the item that an operator means."""

from uuid import UUID

from shelflist_catalog.database import Queries
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Record
from shelflist_events.items import ItemType, Role

SQL = load_sql(__file__)


class Subject(Record, frozen=True):
    id: UUID
    library_id: UUID | None
    type: ItemType
    title: str
    year: int | None


class Picture(Record, frozen=True):
    image_id: UUID
    role: Role
    source: str


async def item_by_id(catalog: Queries, item_id: UUID) -> Subject | None:
    return await catalog.row(Subject, SQL["by_id"], id=item_id)


async def items_by_title(catalog: Queries, title: str) -> list[Subject]:
    """Return the items with this title, or with this "Title (Year)"."""
    return await catalog.rows(Subject, SQL["by_title"], title=title)


async def items_at(catalog: Queries, directory_id: UUID, path: str) -> list[Subject]:
    """Return the item of a file, or the outermost items of the files in a folder."""
    tree = path.partition("/")[0]
    return await catalog.rows(Subject, SQL["at_path"], id=directory_id, tree=tree, path=path)


async def pictures_of(catalog: Queries, item_id: UUID) -> list[Picture]:
    return await catalog.rows(Picture, SQL["pictures"], id=item_id)


async def trees_of(catalog: Queries, item_id: UUID) -> list[tuple[UUID, UUID, str]]:
    """Return the library, directory and top-level folder of all files at or beneath an item."""
    return await catalog.value(list[tuple[UUID, UUID, str]], SQL["trees"], id=item_id)
