"""A person's word on what an item is. It is an edit, so it outranks an NFO and lasts."""

import re
from collections.abc import Mapping
from uuid import UUID

from shelflist_actions.items import get_item, label
from shelflist_events.edits import ItemEdited
from shelflist_events.items import Description, ItemType
from shelflist_media.provider_ids import valid_ids
from shelflist_runtime.context import Context
from shelflist_runtime.errors import UsageError

IDENTIFIED_AT: dict[ItemType, str] = {
    "movie": "tmdb", "show": "tmdb", "album": "musicbrainz", "artist": "musicbrainz",
    "book": "openlibrary", "author": "openlibrary", "comic_series": "wikidata",
}  # fmt: skip
# The ids that each type is identified by, with the shape that they have for that type.
_ACCEPTED: dict[ItemType, dict[str, str]] = {
    "movie": {"tmdb": ".+", "imdb": "tt.+"},
    "show": {"tmdb": ".+", "imdb": "tt.+", "tvdb": ".+"},
    "album": {"musicbrainz_release_group": ".+", "musicbrainz_release": ".+"},
    "artist": {"musicbrainz_artist": ".+"},
    "book": {"openlibrary": ".+[MW]", "isbn": ".+"},
    "author": {"openlibrary": ".+A"},
    "comic_series": {"wikidata": ".+"},
}


async def identify(context: Context, item_id: UUID, ids: Mapping[str, str]) -> None:
    """Say which record an item is, as in {"tmdb": "603"}. No ids takes an earlier choice back."""
    item = await get_item(context.catalog, item_id)
    if item.type not in _ACCEPTED:
        raise UsageError(
            f"The {label(item)} is not identified by itself. "
            "Name a movie, show, album, artist, book, author or comic series."
        )
    chosen = dict(_checked(item.type, provider, text) for provider, text in ids.items())
    await context.record(
        ItemEdited(
            library_id=item.library_id,
            item_id=item.id,
            values=Description(provider_ids=chosen),
            reverted=() if chosen else ("provider_ids",),
        )
    )


def _checked(kind: ItemType, provider: str, text: str) -> tuple[str, str]:
    shapes = _ACCEPTED[kind]
    for name, value in valid_ids([(provider, text)]).items():
        if name in shapes and re.fullmatch(shapes[name], value):
            return name, value
    raise UsageError(
        f"{provider[:40]}={text[:60]} is not an id for this {kind.replace('_', ' ')}. "
        f"Give one from: {', '.join(shapes)}."
    )
