"""Identifying artists and albums."""

import re
from collections.abc import Sequence

from shelflist_enricher import ladder
from shelflist_enricher.findings import Finding, found, known_ids, missed, reason_for, undecided
from shelflist_enricher.ladder import Hit
from shelflist_enricher.musicbrainz.entries import album_entry, artist_entry, displayed
from shelflist_enricher.musicbrainz.replies import (
    Artist,
    Artists,
    Release,
    ReleaseGroup,
    ReleaseGroups,
)
from shelflist_enricher.web.site import Site
from shelflist_events.enrichment import Clues
from shelflist_media.dates import year_of

MAX_SINGLE_TRACKS = 6

_LUCENE_SYNTAX = re.compile(r"""[+\-&|!(){}\[\]^"~*?:\\/]""")
_NOT_AN_ARTIST = frozenset({"unknown", "unknownartist", "various", "variousartists", "va"})


class MusicBrainz:
    def __init__(self, site: Site, coverart_url: str) -> None:
        self._site = site
        self._coverart_url = coverart_url

    async def find(self, clues: Clues) -> Finding:
        return await (self._find_album if clues.type == "album" else self._find_artist)(clues)

    async def _find_album(self, clues: Clues) -> Finding:
        ids, reason = known_ids(clues)
        if id_ := ids.get("musicbrainz_release"):
            parts = "artist-credits release-groups labels genres"
            release = await self._site.look_up(f"/release/{id_}", Release, inc=parts, fmt="json")
            if release:
                return self._album(release.release_group, release, reason)
        if id_ := ids.get("musicbrainz_release_group"):
            return await self._group(clues, id_, reason)
        if "musicbrainz_release" in ids:
            return missed(clues, "MusicBrainz has no release with this id")
        if not clues.creators:
            return missed(clues, "an album is not searched for without its artist")
        hits = album_survivors(await self._search_groups(clues.title, clues.creators[0]), clues)
        if len(hits) != 1:
            return undecided(clues, hits, "musicbrainz_release_group")
        return await self._group(clues, hits[0].id, reason_for(hits[0]))

    async def _group(self, clues: Clues, id_: str, reason: str) -> Finding:
        path = f"/release-group/{id_}"
        group = await self._site.look_up(path, ReleaseGroup, inc="artists genres", fmt="json")
        if not group:
            return missed(clues, "MusicBrainz has no release group with this id")
        return self._album(group, None, reason)

    def _album(self, group: ReleaseGroup, release: Release | None, reason: str) -> Finding:
        record = f"release.{release.id}" if release else f"release-group.{group.id}"
        return found(
            f"musicbrainz.{record}", album_entry(group, release, self._coverart_url), reason
        )

    async def _search_groups(self, title: str, artist: str) -> list[ReleaseGroup]:
        query = f"releasegroup:{phrase(ladder.search_text(title))} AND artist:{phrase(artist)}"
        page = await self._site.ask(
            "/release-group", ReleaseGroups, query=query, limit=100, fmt="json"
        )
        return page.release_groups

    async def _find_artist(self, clues: Clues) -> Finding:
        ids, reason = known_ids(clues)
        if not (id_ := ids.get("musicbrainz_artist")):
            hits = await self._artist_survivors(clues)
            if len(hits) != 1:
                return undecided(clues, hits, "musicbrainz_artist")
            id_, reason = hits[0].id, reason_for(hits[0])
        path = f"/artist/{id_}"
        artist = await self._site.look_up(path, Artist, inc="url-rels aliases genres", fmt="json")
        if not artist:
            return missed(clues, "MusicBrainz has no artist with this id")
        return found(f"musicbrainz.artist.{artist.id}", artist_entry(artist), reason)

    async def _artist_survivors(self, clues: Clues) -> list[Hit]:
        if ladder.normalised(clues.title) in _NOT_AN_ARTIST:
            return []
        query = f"artist:{phrase(clues.title)} OR alias:{phrase(clues.title)}"
        page = await self._site.ask("/artist", Artists, query=query, limit=100, fmt="json")
        hits = ladder.titled((_hit(it, it.names, None) for it in page.artists), clues.title)
        for album in clues.works:
            if len(hits) > 1:
                groups = await self._search_groups(album, clues.title)
                hits = by_album(hits, groups, album)
        return hits


def phrase(text: str) -> str:
    return '"' + _LUCENE_SYNTAX.sub(r"\\\g<0>", text) + '"'


def album_survivors(groups: Sequence[ReleaseGroup], clues: Clues) -> list[Hit]:
    theirs = [group for group in groups if _is_by(group, clues.creators)]
    hits = ladder.titled(
        (_hit(it, (it.title,), year_of(it.first_release_date or "")) for it in theirs), clues.title
    )
    hits = [hit.noting("artist", "match") for hit in hits]
    hits = ladder.dated(hits, clues.year) or hits  # A reissue carries its own year.
    if len(hits) > 1 and clues.track_count > MAX_SINGLE_TRACKS:
        singles = {group.id for group in groups if group.primary_type == "Single"}
        hits = ladder.preferring(hits, "length", lambda hit: hit.id not in singles)
    return hits


def by_album(artists: Sequence[Hit], groups: Sequence[ReleaseGroup], album: str) -> list[Hit]:
    """Of artists with one name, keep those who made an album that is in the library."""
    makers = {
        credit.artist.id
        for group in groups
        if ladder.same_name(group.title, album)
        for credit in group.artist_credit
    }
    return ladder.preferring(artists, "album", lambda hit: hit.id in makers)


def _hit(record: Artist | ReleaseGroup, names: tuple[str, ...], year: int | None) -> Hit:
    return Hit(
        record.id, names, year, {"note": record.disambiguation} if record.disambiguation else {}
    )


def _is_by(group: ReleaseGroup, creators: Sequence[str]) -> bool:
    names = [displayed(group.artist_credit)]
    for credit in group.artist_credit:
        names += credit.name or "", *credit.artist.names
    return any(ladder.same_name(theirs, ours) for theirs in names for ours in creators)
