"""Reading an item's layers in order: edit, NFO and `.liken`, tags, providers, the name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

NAME = "name"

_RANKS = {"edit": 0, "nfo": 1, "liken": 2, "tags": 3, NAME: 5}
_PROVIDER_RANK = 4
# An id typed into a folder's name is a person's word, and so outranks what a program matched.
_ID_RANKS = _RANKS | {NAME: 1.5}
_TRANSLATED = ("title", "tagline", "plot", "genres")
# Performers are credited together: a source that names the artist also rules out other guests.
_CREDIT_GROUP = {"guest": "artist"}

Fields = dict[str, Any]  # A Description's fields that are set.


class Layer(msgspec.Struct, frozen=True, gc=False, array_like=True):
    source: str
    description: Fields
    people: Sequence[UUID]
    language: str = ""
    cleared: Sequence[str] = ()
    path: str = ""  # Of the file that it came from.


class Merged(NamedTuple):
    description: Fields
    people: Sequence[UUID]
    sources: dict[str, str]
    translations: dict[str, Fields]


def merge(name: Layer, others: Sequence[Layer]) -> Merged:
    if not others:
        return Merged(name.description, name.people, {}, {})
    layers = [*(sorted(others, key=precedence) if len(others) > 1 else others), name]
    main = [layer for layer in layers if not layer.language]
    description, sources = _first_values(main)
    people: list[UUID] = []
    if "credits" in description:
        description["credits"], people = _credits(main)
    if "provider_ids" in description:
        description["provider_ids"] = _provider_ids(main)
    translated = [layer for layer in layers if layer.language]
    return Merged(description, people, sources, _translations(translated, description, sources))


def precedence(layer: Layer) -> tuple[object, ...]:
    """As in Kodi, the NFO that is named after the video comes before `movie.nfo`."""
    is_general = layer.path.rpartition("/")[2].lower() == "movie.nfo"
    rank = _RANKS.get(layer.source, _PROVIDER_RANK)
    return rank, layer.source, layer.language, is_general, layer.path


def _first_values(layers: Sequence[Layer]) -> tuple[Fields, dict[str, str]]:
    values: Fields = {}
    sources: dict[str, str] = {}
    for layer in reversed(layers):
        for name in layer.cleared:
            values.pop(name, None)
            sources[name] = layer.source
        values |= layer.description
        if layer.source != NAME:
            sources |= dict.fromkeys(layer.description, layer.source)
    return values, sources


def _credits(layers: Iterable[Layer]) -> tuple[list[Fields], list[UUID]]:
    """Take each part, such as the cast or the director, from the first source that has it."""
    chosen: dict[tuple[int, str], tuple[Fields, UUID]] = {}
    filled: set[str] = set()
    for layer in layers:
        groups = set()
        for credit, person in zip(layer.description.get("credits", ()), layer.people, strict=True):
            groups.add(group := _CREDIT_GROUP.get(credit["part"], credit["part"]))
            if group not in filled:
                chosen.setdefault((person.int, group), (credit, person))
        filled |= groups
    pairs = chosen.values()
    return [credit for credit, _person in pairs], [person for _credit, person in pairs]


def _provider_ids(layers: Sequence[Layer]) -> dict[str, str]:
    if layers[0].source == "edit" and "provider_ids" in layers[0].description:
        # A person said what it is, so the files' other ids may all be those of something else.
        layers = [it for it in layers if it.source == "edit" or it.source not in _RANKS]
    ids: dict[str, str] = {}
    for layer in sorted(layers, key=lambda layer: _ID_RANKS.get(layer.source, _PROVIDER_RANK)):
        ids = layer.description.get("provider_ids", {}) | ids
    return ids


def _translations(
    layers: Iterable[Layer], main: Fields, sources: Mapping[str, str]
) -> dict[str, Fields]:
    """A translation stands in for a provider's text or the name, never for a higher source."""
    translations: dict[str, Fields] = {}
    for layer in layers:
        for name in _TRANSLATED:
            outranked = _RANKS.get(sources.get(name, NAME), _PROVIDER_RANK) < _PROVIDER_RANK
            if (
                name in layer.description
                and not outranked
                and layer.description[name] != main.get(name)
            ):
                translated = {"value": layer.description[name], "source": layer.source}
                translations.setdefault(layer.language, {}).setdefault(name, translated)
    return translations
