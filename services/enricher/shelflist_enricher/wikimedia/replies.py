"""The parts of Wikidata's and Wikipedia's replies that are used."""

from typing import Annotated, Any

from msgspec import Meta, Struct

# Ids become parts of addresses and subjects.
ItemId = Annotated[str, Meta(pattern=r"^Q[1-9][0-9]{0,11}\Z")]


class Label(Struct):
    value: str


class Sitelink(Struct):
    title: str


class DataValue(Struct):
    value: Any = None


class Snak(Struct):
    datavalue: DataValue | None = None


class Statement(Struct):
    mainsnak: Snak
    rank: str = "normal"


class Entity(Struct):
    """Wikidata writes some empty maps as lists."""

    id: ItemId
    labels: dict[str, Label] | tuple[()] = ()
    sitelinks: dict[str, Sitelink] | tuple[()] = ()
    claims: dict[str, list[Statement]] | tuple[()] = ()

    def label(self, language: str) -> str | None:
        label = dict(self.labels).get(language)
        return label.value if label else None

    def article(self, edition: str) -> str | None:
        link = dict(self.sitelinks).get(f"{edition}wiki")
        return link.title if link else None

    def values(self, property_: str) -> list[dict[str, Any]]:
        """Return a property's items or times, preferred first, without the deprecated."""
        statements = [it for it in dict(self.claims).get(property_, ()) if it.rank != "deprecated"]
        statements.sort(key=lambda it: it.rank != "preferred")
        values = (it.mainsnak.datavalue.value for it in statements if it.mainsnak.datavalue)
        return [value for value in values if isinstance(value, dict)]


class Entities(Struct):
    entities: dict[str, Entity]


class MatchedText(Struct):
    text: str | None = None


class Result(Struct):
    id: ItemId
    label: str | None = None
    description: str | None = None
    match: MatchedText | None = None


class Results(Struct):
    search: list[Result]  # Required, since an error comes with status 200 and without it.


class Image(Struct):
    source: str
    width: int = 0
    height: int = 0


class Page(Struct):
    page: str | None = None


class Pages(Struct):
    desktop: Page | None = None


class Summary(Struct):
    type: str
    extract: str | None = None
    wikibase_item: str | None = None
    content_urls: Pages | None = None
    thumbnail: Image | None = None
    originalimage: Image | None = None
