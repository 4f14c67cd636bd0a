"""MusicBrainz's replies as entries. Pure."""

from collections.abc import Sequence

from shelflist_enricher.cleaning import name, well_formed
from shelflist_enricher.musicbrainz.replies import (
    Artist,
    ArtistCredit,
    Named,
    Release,
    ReleaseGroup,
)
from shelflist_events.answers import Entry, Link, Picture
from shelflist_events.items import Description
from shelflist_media.dates import read_date
from shelflist_media.descriptions import distinct_labels

MAX_GENRES = 5

_SITE = "https://musicbrainz.org"


def album_entry(group: ReleaseGroup, release: Release | None, coverart_url: str) -> Entry:
    year, date = read_date(group.first_release_date or "")
    paths = [f"release/{release.id}"] if release else []
    paths.append(f"release-group/{group.id}")
    covers = [f"{coverart_url}/{path}/front-{size}" for path in paths for size in (1200, 500)]
    labels = (
        info.label.name or "" for info in (release.label_info if release else ()) if info.label
    )
    # It credits nobody: tags and folders decide under whom the library files an album.
    description = Description(
        title=name((release or group).title),
        year=year,
        date=date,
        genres=_genres(group.genres or (release.genres if release else [])),
        studios=distinct_labels(label for label in labels if label != "[no label]"),
        artist_text=name(displayed((release or group).artist_credit)),
        provider_ids=well_formed(
            musicbrainz_release=release and release.id, musicbrainz_release_group=group.id
        ),
    )
    return Entry(
        description=description,
        pictures=[Picture("poster", "coverart", covers)],
        links=[Link(f"{_SITE}/{paths[0]}")],
    )


def artist_entry(artist: Artist) -> Entry:
    year, date = read_date((artist.life_span and artist.life_span.begin) or "")
    pages = (it.url.resource for it in artist.relations if it.type == "wikidata" and it.url)
    description = Description(
        title=name(artist.name),
        sort_title=name(artist.sort_name),
        year=year,
        date=date,
        genres=_genres(artist.genres),
        provider_ids=well_formed(
            musicbrainz_artist=artist.id, wikidata=next(pages, "").rpartition("/")[2]
        ),
    )
    return Entry(description=description, links=[Link(f"{_SITE}/artist/{artist.id}")])


def displayed(credits_: Sequence[ArtistCredit]) -> str:
    return "".join((it.name or it.artist.name) + (it.joinphrase or "") for it in credits_)


def _genres(genres: Sequence[Named]) -> tuple[str, ...]:
    by_votes = sorted(genres, key=lambda genre: -genre.count)
    return distinct_labels(genre.name or "" for genre in by_votes)[:MAX_GENRES]
