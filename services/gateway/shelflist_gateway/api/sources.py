"""Where an item's values came from, and what providers call it."""

from collections.abc import Mapping

import strawberry

from shelflist_events import ledgers
from shelflist_gateway.api.fields import BigInt, about, field
from shelflist_gateway.api.records import Wrapper

_SOURCES = "`edit`, `nfo`, `liken`, `tags`, a provider's name, or `name` for the file's name."


@strawberry.type(description="A field's text in the language that was asked for, if there is any.")
class Text:
    value: str | None = about("The text.")
    source: str = about(_SOURCES)
    language: str | None = about("That of the translation; null for the item's main text.")


@strawberry.type(description="Where a field got its value.")
class FieldSource:
    field: str = about("The field's name.")
    source: str = about(_SOURCES)


@strawberry.type(description="A score.")
class Rating:
    source: str = about("Who gave it.")
    value: float = about("Out of ten.")
    votes: BigInt | None = about("How many people it stands for.")


@strawberry.type(description="A credit that a provider requires.")
class Attribution:
    source: str = about("As in `sources` and `Image.source`.")
    name: str = about("The provider's.")
    notice: str = about("The sentence to show.")
    url: str = about("The page to link to.")
    language: str | None = about("Of the text that it is for.")
    logo_url: str | None = about("The provider's own address of a logo that must be shown too.")


@strawberry.type(description="What a provider calls an item.")
class ProviderId:
    provider: str = about("Such as `tmdb` or `imdb`.")
    value: str = about("Such as `603`.")


@strawberry.type(description="A match that may be the right one.")
class Candidate(Wrapper[ledgers.Candidate]):
    title: str | None = about("As the provider has it.")
    year: int | None = about("As the provider has it.")

    @field
    def provider_ids(self) -> list[ProviderId]:
        """Pass these to `identify` to choose it."""
        return provider_ids(self.record.provider_ids)

    @field
    def evidence(self) -> list[str]:
        """How it compared, as in `runtime: 9 minutes off`."""
        return [f"{clue}: {finding}" for clue, finding in self.record.receipt.items()]


def provider_ids(ids: Mapping[str, str]) -> list[ProviderId]:
    return [ProviderId(provider=name, value=value) for name, value in sorted(ids.items())]
