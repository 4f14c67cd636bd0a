"""What every item has."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar
from uuid import UUID

import strawberry
from strawberry.utils.str_converters import to_camel_case

from shelflist_catalog import items
from shelflist_gateway.api.enums import ImageRole, ItemType, Part, TextField, stored
from shelflist_gateway.api.fields import about, field, field_of, from_id, to_id
from shelflist_gateway.api.files import Image
from shelflist_gateway.api.reader import Info, Reader
from shelflist_gateway.api.records import Wrapper
from shelflist_gateway.api.sources import (
    Attribution,
    Candidate,
    FieldSource,
    ProviderId,
    Rating,
    Text,
    provider_ids,
)

if TYPE_CHECKING:
    from shelflist_gateway.api.kinds import Person

Language = Annotated[
    str | None, strawberry.argument(description="In BCP 47. By default, Accept-Language's first.")
]


@strawberry.type(description="Someone's share in an item.")
class Credit:
    person_id: strawberry.ID = about("Use it to filter a list by this person.")
    name: str = about("The person's name.")
    part: Part = about("What they did.")
    role: str | None = about("The character played.")
    reader: strawberry.Private[Reader]

    @field_of(Annotated["Person", strawberry.lazy("shelflist_gateway.api.kinds")] | None)
    async def person(self, info: Info) -> object:
        """With their portrait, biography and other work."""
        return await Item.load_one(self.reader, info, from_id(self.person_id))


@strawberry.interface(description="Anything in the catalog, people included.")
class Item(Wrapper[items.Item]):
    id: strawberry.ID = about("Lasts through renames, upgrades and rebuilds.")
    type: ItemType = about("What it is.")
    library_id: strawberry.ID | None = about("Null for a person whom only a provider knows.")
    parent_id: strawberry.ID | None = about("The season, show, album or series that holds it.")
    added_at: datetime | None = about("When its first file arrived.")
    unidentified: bool = about("Whether nothing but a name is known of this movie or show.")
    original_title: str | None = about("In its own language.")
    sort_title: str | None = about("What it is sorted by, if not its title.")
    year: int | None = about("Of its release.")
    date: str | None = about("The day of its release, or of a birth, as YYYY-MM-DD.")
    runtime_minutes: int | None = about("As a source states it. Files have the measured length.")
    certification: str | None = about("Its age rating.")
    language: str | None = about("The one that it was made in.")
    studios: list[str] = about("Also networks, labels and publishers.")
    ratings: list[Rating] = about("One for each source.")
    collection: str | None = about("The set or series that it says it is part of.")

    classes: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, types: Iterable[str]) -> None:
        Item.classes |= dict.fromkeys(types, cls)

    @classmethod
    def path_to(cls, name: str) -> str:
        return f"record.{name}" if hasattr(items.Item, name) else f"record.description.{name}"

    @staticmethod
    async def load(reader: Reader, info: Info, ids: Sequence[UUID]) -> list[Any]:
        return [Item.classes[it.type].of(it, reader) for it in await reader.items(info, ids)]

    @staticmethod
    async def load_one(reader: Reader, info: Info, item_id: UUID | None) -> Any:
        return next(iter(await Item.load(reader, info, [item_id])), None) if item_id else None

    @field_of(str)
    def title(self, language: Language = None) -> object:
        """Also a person's name."""
        return self._text("title", language).value or ""

    @field_of(str | None)
    def tagline(self, language: Language = None) -> object:
        """One line that advertises it."""
        return self._text("tagline", language).value

    @field_of(str | None)
    def plot(self, language: Language = None) -> object:
        """Also a biography, a review or a blurb. Plain text."""
        return self._text("plot", language).value

    @field_of(list[str])
    def genres(self, language: Language = None) -> object:
        """Filter by the names that the `genres` query gives, which are not translated."""
        return self._text("genres", language).value

    @field_of(Text)
    def text(self, field: TextField, language: Language = None) -> object:
        """A field's text, with its source and the language that it came in."""
        return self._text(stored(field), language)

    @field
    def sources(self) -> list[FieldSource]:
        """Where each field that has a value got it."""
        names = self.record.sources.keys() | {
            name for name in self.record.description.__struct_fields__ if self._has(name)
        }
        return [
            FieldSource(field=to_camel_case(name), source=self.record.source_of(name))
            for name in sorted(names)
        ]

    @field_of(list[Attribution])
    async def attributions(self) -> object:
        """What providers require to be shown beside their text and pictures."""
        return await self.reader.attributions(self.record.id)

    @field
    def provider_ids(self) -> list[ProviderId]:
        """What providers call it."""
        return provider_ids(self.record.description.provider_ids)

    @field
    def candidates(self) -> list[Candidate]:
        """The matches that wait for a person to choose among them, with `identify`."""
        return [Candidate.of(it, self.reader) for it in self.record.candidates]

    @field
    def images(self, role: ImageRole | None = None, alternatives: bool = False) -> list[Image]:
        """The picture to show in each role, the poster first; with `alternatives`, all."""
        pictures = self.record.pictures if alternatives else self.record.shown_pictures().values()
        return [Image.of(it, self.reader) for it in pictures if role in (None, it.role)]

    @field
    def credits(
        self, info: Info, part: Part | None = None, person_id: strawberry.ID | None = None
    ) -> list[Credit]:
        """Who made it, in billing order."""
        wanted = person_id and from_id(person_id)
        credited = zip(self.record.description.credits, self.record.people, strict=True)
        chosen = [
            Credit(
                person_id=to_id(person),
                name=name or credit.name,
                part=Part(credit.part),
                role=credit.role,
                reader=self.reader,
            )
            for credit, (person, name) in credited
            if part in (None, credit.part) and wanted in (None, person)
        ]
        self.reader.charge(info, len(chosen))
        return chosen

    def _text(self, name: items.TextField, language: str | None) -> items.Text:
        return self.record.text(name, language or self.reader.caller.language)

    def _has(self, name: str) -> bool:
        return getattr(self.record.description, name) not in (None, (), {})
