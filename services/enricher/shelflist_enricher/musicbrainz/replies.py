"""The parts of MusicBrainz's replies that are used."""

from typing import Annotated

from msgspec import Meta, Struct

# Ids become parts of addresses and subjects.
Mbid = Annotated[str, Meta(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z")]


class Named(Struct):
    name: str | None = None
    count: int = 0  # Of the votes for a genre.


class Resource(Struct):
    resource: str = ""


class Relation(Struct):
    type: str | None = None
    url: Resource | None = None


class LifeSpan(Struct):
    begin: str | None = None


class Artist(Struct, rename="kebab"):
    id: Mbid
    name: str
    sort_name: str | None = None
    disambiguation: str | None = None
    life_span: LifeSpan | None = None
    aliases: list[Named] | None = None
    genres: list[Named] = []
    relations: list[Relation] = []

    @property
    def names(self) -> tuple[str, ...]:
        aliases = (alias.name for alias in self.aliases or ())
        return tuple(filter(None, (self.name, self.sort_name, *aliases)))


class ArtistCredit(Struct):
    artist: Artist
    name: str | None = None
    joinphrase: str | None = None


class ReleaseGroup(Struct, rename="kebab"):
    id: Mbid
    title: str
    disambiguation: str | None = None
    first_release_date: str | None = None
    primary_type: str | None = None
    artist_credit: list[ArtistCredit] = []
    genres: list[Named] = []


class LabelInfo(Struct):
    label: Named | None = None


class Release(Struct, rename="kebab"):
    id: Mbid
    title: str
    release_group: ReleaseGroup
    artist_credit: list[ArtistCredit] = []
    label_info: list[LabelInfo] = []
    genres: list[Named] = []


class Artists(Struct):
    artists: list[Artist]


class ReleaseGroups(Struct, rename="kebab"):
    release_groups: list[ReleaseGroup]
