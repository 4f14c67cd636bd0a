"""An item among its ancestors, whose pictures and names stand in for those it lacks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

from shelflist_catalog.holdings import HeldFile, main_files
from shelflist_catalog.items import FILE_DETAILS, Detail, Item, Picture
from shelflist_catalog.listings import Listing, Window
from shelflist_events.items import PERSON_TYPES, Credit, Part, Role
from shelflist_gateway.pages.visits import Visit
from shelflist_gateway.pages.wording import ordinal

_MAKERS: tuple[Part, ...] = ("album_artist", "artist", "author")
_SHAPES = {"album": "square", "track": "square", "episode": "wide"} | dict.fromkeys(
    PERSON_TYPES, "round"
)
_SERIES = ("book_series", "comic_series")
_UPRIGHT: tuple[Role, ...] = ("poster", "thumb", "landscape", "fanart")
_WIDE: tuple[Role, ...] = ("thumb", "landscape", "fanart", "poster")


@dataclass(frozen=True)
class Card:
    item: Item
    ancestors: Sequence[Item]  # The parent first.
    first_part: Item | None = None  # Lends its cover to a series that has none.

    @property
    def is_person(self) -> bool:
        return self.item.type in PERSON_TYPES

    @property
    def shape(self) -> str:
        return _SHAPES.get(self.item.type, "poster")

    @property
    def picture(self) -> Picture | None:
        return self._first(_WIDE if self.shape == "wide" else _UPRIGHT)

    @property
    def backdrop(self) -> Picture | None:
        return self._first(("fanart", "landscape"))

    @property
    def credits(self) -> list[tuple[Credit, UUID, str]]:
        """Each with its person's id and present name."""
        credited = zip(self.item.description.credits, self.item.people, strict=False)
        return [(credit, person_id, name or credit.name) for credit, (person_id, name) in credited]

    @property
    def makers(self) -> str:
        names = (name for credit, _id, name in self.credits if credit.part in _MAKERS)
        return self.item.description.artist_text or ", ".join(dict.fromkeys(names))

    @property
    def caption(self) -> str:
        top = self.ancestors[-1].title if self.ancestors else ""
        parts = (self.makers or top, ordinal(self.item) or self.item.description.year)
        return " · ".join(str(part) for part in parts if part)

    @property
    def playable(self) -> list[HeldFile]:
        return [file for file in main_files(self.item.files) if file.kind in ("video", "audio")]

    @property
    def duration_ms(self) -> int:
        """Of the first version, over all its parts."""
        first = next(iter(self.playable), None)
        if first and (span := first.slice):
            return span.end_ms - span.start_ms
        return sum(file.duration_ms or 0 for file in self.sequence(first)) if first else 0

    def sequence(self, file: HeldFile) -> list[HeldFile]:
        """Return the files that are played one after another with this one, and not instead."""
        if self.item.type == "book":
            return [it for it in self.playable if _format(it) == _format(file)] or [file]
        if file.part is None or file not in self.playable:
            return [file]
        return [it for it in self.playable if it.part is not None and it.edition == file.edition]

    def _first(self, roles: Sequence[Role]) -> Picture | None:
        lenders = (self.item, *self.ancestors, self.first_part)
        shown = (item.shown_pictures() for item in lenders if item)
        return next((it[role] for it in shown for role in roles if role in it), None)


async def read_cards(visit: Visit, ids: Collection[UUID], *details: Detail) -> list[Card]:
    return await with_ancestors(visit, await visit.items(ids, "images", "credits", *details))


async def read_card(visit: Visit, item_id: UUID, *details: Detail) -> Card:
    item = await visit.item(item_id, "images", "credits", "files", *FILE_DETAILS, *details)
    return (await with_ancestors(visit, [item]))[0]


async def with_ancestors(visit: Visit, items: Sequence[Item]) -> list[Card]:
    parents = await visit.items({it.parent_id for it in items if it.parent_id}, "images")
    tops = await visit.items({it.parent_id for it in parents if it.parent_id}, "images")
    known: dict[UUID | None, Item] = {it.id: it for it in (*parents, *tops)}

    def ancestors(item: Item) -> list[Item]:
        parent = known.get(item.parent_id)
        return [parent, *ancestors(parent)] if parent else []

    first_parts = await _first_parts(visit, items)
    return [Card(item, ancestors(item), first_parts.get(item.id)) for item in items]


async def _first_parts(visit: Visit, items: Sequence[Item]) -> dict[UUID | None, Item]:
    if not (bare := [it.id for it in items if it.type in _SERIES and not it.pictures]):
        return {}
    parts = Listing(types=("book", "comic_volume"), sight=visit.token.library_ids)
    pages = await visit.browser.related("children", bare, parts, Window(first=1, sort="number"))
    ids = [part_id for page, _total in pages.values() for part_id in page.ids]
    return {part.parent_id: part for part in await visit.items(ids, "images")}


def _format(file: HeldFile) -> str:
    return file.name.rpartition(".")[2].lower()
