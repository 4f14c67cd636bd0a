"""The values that an item can be given."""

from typing import Any

import strawberry

from shelflist_gateway.api.enums import Part
from shelflist_gateway.api.fields import about


def _optional(description: str) -> Any:
    return about(description, default=strawberry.UNSET)


@strawberry.input(description="Someone's share in an item.")
class CreditInput:
    name: str = about("The person's.")
    part: Part = about("What they did.")
    role: str | None = about("The character played.", default=None)


@strawberry.input(description="A score.")
class RatingInput:
    source: str = about("Who gave it.")
    value: float = about("Out of ten.")
    votes: int | None = about("How many people it stands for.", default=None)


@strawberry.input(description="What a provider calls an item.")
class ProviderIdInput:
    provider: str = about("Such as `tmdb` or `imdb`.")
    value: str = about("Such as `603`.")


@strawberry.input(description="A field that is left out stays as it is, and null empties it.")
class ItemEdits:
    title: str | None = _optional("It cannot be emptied.")
    original_title: str | None = _optional("In its own language.")
    sort_title: str | None = _optional("What to sort it by.")
    tagline: str | None = _optional("One line.")
    plot: str | None = _optional("Plain text.")
    year: int | None = _optional("Of its release.")
    date: str | None = _optional("YYYY-MM-DD.")
    number: float | None = _optional("Of a season, episode, track or volume.")
    disc: int | None = _optional("Of a track.")
    runtime_minutes: int | None = _optional("Its stated length.")
    certification: str | None = _optional("Its age rating.")
    language: str | None = _optional("The one that it was made in.")
    genres: list[str] | None = _optional("All of them.")
    studios: list[str] | None = _optional("All of them.")
    ratings: list[RatingInput] | None = _optional("All of them.")
    credits: list[CreditInput] | None = _optional("All of each part that is named.")
    artist_text: str | None = _optional("A track's artists as they are displayed.")
    collection: str | None = _optional("The set or series that it is part of.")
